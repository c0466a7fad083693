package demo

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// sale is one row of the pipeline: a proposal's advertising in one place and month.
type sale struct {
	proposal                            int
	location, period                    string
	client, agency, product, costCentre string
	insertions                          int
	gross, discount, net, commission    int // in hundredths
	status, invoice                     string
	created, due, exported              time.Time
}

var (
	clients = []string{
		"Aurora Têxtil S.A.", "Banco Horizonte", "Café Serra Alta", "Construtora Ipê Ltda.", "Drogaria Bem-Estar",
		"Editora Maré", "Faculdade Litoral", "Grupo Cerrado Agro", "Hotéis Atlântida", "Móveis Jacarandá",
		"Ótica Farol", "Rede Sabiá Supermercados", "Seguros Vereda", "Transportes Araucária", "Vinícola São Roque",
	}
	agencies  = []string{"Direct", "Direct", "Ponto & Vírgula", "Estúdio Nove", "Agência Bússola"}
	products  = []string{"Radio 30s", "Radio 15s", "Billboard", "Bus shelter", "Podcast read", "Homepage banner"}
	locations = []struct{ code, costCentre string }{
		{"SP", "1100"},
		{"RJ", "1200"},
		{"BH", "2100"},
		{"POA", "3100"},
		{"REC", "0450"},
	}
)

// writeReplica writes a legacy export and its replica. They differ for six reasons:
//
//  1. The replica cuts the commission to whole cents, where the legacy system rounds it.
//  2. The legacy system repeats a proposal's invoice on the rows not yet billed.
//  3. The replica reads due dates after October in the wrong time zone, a day early.
//  4. The replica loses the leading zero of a cost centre.
//  5. Billing went on between the two exports.
//  6. The replica leaves out cancelled proposals.
func writeReplica(folder string) error {
	random := rand.New(rand.NewPCG(2026, 9))
	var legacy, replica []sale
	for proposal := 10_400; len(legacy) < 3200; proposal += 1 + random.IntN(3) {
		cancelled := random.IntN(140) == 0
		for _, s := range newProposal(random, proposal) {
			old, copied := s, s
			old.exported = time.Date(2026, 9, 4, 1, 10, 3, 0, time.UTC)
			copied.exported = time.Date(2026, 9, 4, 9, 42, 17, 0, time.UTC)

			old.commission = (s.net*125 + 500) / 1000
			copied.commission = s.net * 125 / 1000
			if s.status == "SCHEDULED" {
				copied.invoice = ""
			}
			if s.due.Month() > time.October || s.due.Year() > 2026 {
				copied.due = s.due.AddDate(0, 0, -1)
			}
			if code, err := strconv.Atoi(s.costCentre); err == nil {
				copied.costCentre = strconv.Itoa(code)
			}
			if s.status == "PENDING" && random.IntN(2) == 0 {
				copied.status = "BILLED"
			}
			if cancelled {
				old.status = "CANCELLED"
			} else {
				replica = append(replica, copied)
			}
			legacy = append(legacy, old)
		}
	}
	random.Shuffle(len(replica), func(i, j int) { replica[i], replica[j] = replica[j], replica[i] })

	done := make(chan error)
	go func() { done <- writeSales(filepath.Join(folder, "legacy.xlsx"), legacy) }()
	return errors.Join(writeSales(filepath.Join(folder, "replica.xlsx"), replica), <-done)
}

func newProposal(random *rand.Rand, proposal int) []sale {
	start := time.Date(2026, time.June+time.Month(random.IntN(4)), 1, 0, 0, 0, 0, time.UTC)
	base := sale{
		proposal: proposal,
		client:   pick(random, clients),
		agency:   pick(random, agencies),
		product:  pick(random, products),
		discount: 500 * random.IntN(6),
		created:  start.AddDate(0, 0, -5-random.IntN(40)),
	}
	if start.Month() < time.September {
		base.invoice = fmt.Sprintf("NF-%06d", 3*proposal+51_000)
	}
	var sales []sale
	months := 2 + random.IntN(4)
	first := random.IntN(len(locations))
	for l := range 1 + random.IntN(3) {
		for m := range months {
			s := base
			month := start.AddDate(0, m, 0)
			location := locations[(first+l)%len(locations)]
			s.location, s.costCentre = location.code, location.costCentre
			s.period = month.Format("2006-01")
			s.insertions = 4 + random.IntN(90)
			s.gross = s.insertions * (4_500 + 35*random.IntN(900))
			s.net = s.gross - s.gross*s.discount/10_000
			s.due = month.AddDate(0, 1, 14)
			switch {
			case month.Year() > 2026 || month.Month() > time.August:
				s.status = "SCHEDULED"
			case month.Month() == time.August:
				s.status = "PENDING"
			default:
				s.status = pick(random, []string{"PAID", "PAID", "BILLED"})
			}
			sales = append(sales, s)
		}
	}
	return sales
}

func writeSales(path string, sales []sale) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := book.SetSheetName("Sheet1", "Pipeline"); err != nil {
		return err
	}
	styled := func(code string) func(any) excelize.Cell {
		id, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		err = errors.Join(err, styleErr)
		return func(value any) excelize.Cell { return excelize.Cell{StyleID: id, Value: value} }
	}
	money := styled("#,##0.00")
	percent := styled("0%")
	date := styled("dd/mm/yyyy")
	stamp := styled("dd/mm/yyyy hh:mm")
	sheet, sheetErr := book.NewStreamWriter("Pipeline")
	if err = errors.Join(err, sheetErr); err != nil {
		return err
	}
	header := []any{
		"proposal", "location", "period", "client", "agency", "product", "cost_centre", "insertions", "gross",
		"discount", "net", "commission", "status", "invoice", "created_on", "due_on", "exported_at",
	}
	if err := errors.Join(sheet.SetColWidth(1, len(header), 16), sheet.SetRow("A1", header)); err != nil {
		return err
	}
	cents := func(n int) excelize.Cell { return money(float64(n) / 100) }
	for i, s := range sales {
		row := []any{
			s.proposal, s.location, s.period, s.client, s.agency, s.product, s.costCentre, s.insertions,
			cents(s.gross), percent(float64(s.discount) / 10_000), cents(s.net), cents(s.commission),
			s.status, s.invoice, date(s.created), date(s.due), stamp(s.exported),
		}
		if err := sheet.SetRow("A"+strconv.Itoa(i+2), row); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.SaveAs(path)
}
