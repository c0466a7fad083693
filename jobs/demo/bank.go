package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

var (
	payers = []string{
		"Ashgrove Dental", "Brambling Inns", "Corvid Print", "Dunmore Garages", "Eastfield School", "Foxglove Florists",
		"Greyling Marine", "Hollis Bakeries", "Ironbridge Tools", "Juniper Clinics", "Kestrel Couriers", "Larkspur Hotels",
	}
	payees = []string{
		"Marlow Packaging", "Nimbus Telecom", "Oakhaven Timber", "Pennant Freight", "Quarry Lane Fuels", "Redfern Cleaning",
		"Saltmarsh Insurance", "Thistle Stationery",
	}
)

// cashLine is a line of the statement or of the cash book.
type cashLine struct {
	day             time.Time
	text, reference string
	cents           int
}

// cashMonth is one account's December, as the bank and the books have it.
type cashMonth struct {
	random       *rand.Rand
	bank, ledger []cashLine
	number       int // the last of an invoice, cheque or slip
}

// writeBank writes a bank statement and a cash book, which share no key.
func writeBank(folder string) error {
	m := &cashMonth{random: rand.New(rand.NewPCG(2026, 31)), number: 40_200}
	for _, date := range []int{1, 2, 3, 4, 7, 8, 9, 10, 11, 14, 15, 16, 17, 18, 21, 22, 23, 28, 29} {
		m.ordinaryDay(date)
	}
	m.leftOver()
	const opening = 4_821_507
	return writeFiles(folder, map[string]string{
		"statement.csv": withBalances("Date,Details,Paid out,Paid in,Balance", opening, m.bank, func(line cashLine) string {
			amounts := "," + inCents(line.cents)
			if line.cents < 0 {
				amounts = inCents(-line.cents) + ","
			}
			return line.day.Format("02/01/2006") + "," + strings.ToUpper(line.text) + "," + amounts
		}),
		"ledger.csv": withBalances(
			"Posted,Name,Reference,Amount,Running total",
			opening,
			m.ledger,
			func(line cashLine) string {
				return strings.Join([]string{line.day.Format(time.DateOnly), line.text, line.reference, inCents(line.cents)}, ",")
			},
		),
	})
}

// cleared adds a line of the statement, on the first day from some date on that the bank is open.
func (m *cashMonth) cleared(date int, text string, cents int) {
	on := day(2026, 12, date)
	for on.Weekday() == time.Saturday || on.Weekday() == time.Sunday || on.Day() == 25 {
		on = on.AddDate(0, 0, 1)
	}
	m.bank = append(m.bank, cashLine{day: on, text: text, cents: cents})
}

// booked adds a line of the cash book under a new number, which it returns.
func (m *cashMonth) booked(date int, name, series string, cents int) int {
	m.number += 1 + m.random.IntN(5)
	m.ledger = append(m.ledger, cashLine{day(2026, 12, date), name, fmt.Sprint(series, "-", m.number), cents})
	return m.number
}

func (m *cashMonth) ordinaryDay(date int) {
	amount := func() int { return 4000 + m.random.IntN(380_000) }
	for range 2 + m.random.IntN(3) {
		name, cents := pick(m.random, payers), amount()
		invoice := m.booked(date, name, "INV", cents)
		// The bank cuts a name short, and only some customers quote the invoice.
		text := "credit " + strings.TrimSpace(name[:12])
		if m.random.IntN(3) > 0 {
			text += fmt.Sprintf(" ref %08d", invoice)
		}
		m.cleared(date+m.random.IntN(2), text, cents)
	}
	for range 1 + m.random.IntN(3) {
		name, cents := pick(m.random, payees), -amount()
		m.booked(date, name, "PAY", cents)
		m.cleared(date+m.random.IntN(2), "payment to "+name, cents)
	}
	switch date % 7 {
	case 2:
		cents := -amount()
		m.cleared(date+5, fmt.Sprint("cheque ", m.booked(date, pick(m.random, payees), "CHQ", cents)), cents)
	case 3:
		// One transfer settles several invoices.
		name, cents := pick(m.random, payers), 0
		for range 3 {
			part := amount()
			m.booked(date, name, "INV", part)
			cents += part
		}
		m.cleared(date+1, "credit "+name, cents)
	}
}

// leftOver adds what takes an analyst.
func (m *cashMonth) leftOver() {
	// Two takings of one amount, of which only one has reached the bank.
	m.booked(29, "Counter takings", "SLIP", 75_000)
	m.booked(30, "Counter takings", "SLIP", 75_000)
	m.cleared(30, "branch deposit", 75_000)
	// A parent company pays for its subsidiaries.
	m.booked(15, "Wren Joinery", "INV", 128_440)
	m.booked(16, "Yarrow Kitchens", "INV", 301_275)
	m.booked(16, "Vale Flooring", "INV", 96_005)
	m.cleared(17, "credit Northgate Group", 128_440+301_275+96_005)
	// A bank abroad takes a fee on the way.
	m.cleared(22, fmt.Sprint("wire Zeeland Bouw ", m.booked(21, "Zeeland Bouw", "INV", 1_240_000)), 1_238_500)
	for _, date := range []int{4, 11, 18, 31} {
		m.cleared(date, "service charge", -1250)
	}
	m.booked(30, "Oakhaven Timber", "CHQ", -218_460)
}

func withBalances(header string, balance int, lines []cashLine, cells func(cashLine) string) string {
	slices.SortStableFunc(lines, func(a, b cashLine) int { return a.day.Compare(b.day) })
	rows := []string{header}
	for _, line := range lines {
		balance += line.cents
		rows = append(rows, cells(line)+","+inCents(balance))
	}
	return strings.Join(rows, "\n")
}

func inCents(cents int) string { return fmt.Sprintf("%.2f", float64(cents)/100) }
