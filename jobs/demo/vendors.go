package demo

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"time"
)

// bond is one vendor's view of a bond.
type bond struct {
	isin, issuer, currency, rating string
	coupon, price                  float64
	frequency                      int
	maturity, updated              time.Time // no maturity for a perpetual
}

var (
	issuers = []string{
		"Alder Grid plc", "Brisa Portos S.A.", "Corvid Telecom AG", "Dünenwind Energie GmbH", "Ember & Oak Foods",
		"Fjellkraft ASA", "Garonne Aéro SE", "Halcyon Water Ltd", "Iberlago Autopistas", "Juniper Health Inc.",
	}
	ratings     = []string{"AAA", "AA+", "AA", "A+", "A", "BBB+", "BBB", "BB+"}
	frequencies = map[int]string{1: "A", 2: "S", 3: "T", 4: "Q", 12: "M"}
)

// writeVendors writes three feeds of the same bonds, with the faults that vendors have.
func writeVendors(folder string) error {
	random := rand.New(rand.NewPCG(2026, 11))
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	var alpha, beta, gamma []string
	actions := []string{"isin,date,from,to"}
	for i := range 600 {
		grade := random.IntN(len(ratings) - 1)
		truth := bond{
			isin:      fmt.Sprintf("XS%010d", 2_410_000_000+i*7919),
			issuer:    pick(random, issuers),
			currency:  pick(random, []string{"EUR", "EUR", "USD", "GBP"}),
			rating:    ratings[grade],
			coupon:    float64(4+random.IntN(56)) / 8,
			price:     float64(8500+random.IntN(2500)) / 100,
			frequency: pick(random, []int{1, 1, 2, 2, 4, 12}),
			updated:   day(2026, 11, 20),
		}
		if !oneIn(25) {
			truth.maturity = day(2028+random.IntN(20), 1+random.IntN(12), 15)
		}
		a, b, g := truth, truth, truth
		if oneIn(20) {
			b.price += float64(random.IntN(60)-61) / 100
			b.updated = day(2026, 11, 19)
		}
		if oneIn(25) {
			a.rating, b.rating = ratings[grade+1], ratings[grade+1]
			if !oneIn(5) {
				actions = append(actions, fmt.Sprintf("%s,2026-11-18,%s,%s", truth.isin, g.rating, a.rating))
			}
		}
		if oneIn(60) {
			a.coupon *= 100
		}
		if oneIn(30) {
			b.issuer = strings.ToUpper(b.issuer)
		}
		if oneIn(200) {
			a.frequency = 3
		}
		alpha = append(alpha, a.xml())
		gamma = append(gamma, g.json("LIVE"))
		if !oneIn(80) {
			beta = append(beta, b.csv())
		}
		if oneIn(50) {
			g.isin = "TMP" + g.isin[3:]
			gamma = append(gamma, g.json("DRAFT"))
		}
	}
	const (
		xmlHeading = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<feed>\n"
		csvHeading = "ISIN;Issuer;Currency;Coupon;Frequency;Maturity;Rating;Price;Updated At\n"
	)
	return writeFiles(folder, map[string]string{
		"alpha.xml":          xmlHeading + strings.Join(alpha, "\n") + "\n</feed>",
		"beta.csv":           csvHeading + strings.Join(beta, "\n"),
		"gamma.json":         "[\n" + strings.Join(gamma, ",\n") + "\n]",
		"rating-actions.csv": strings.Join(actions, "\n"),
	})
}

func (b bond) matures(layout, perpetual string) string {
	if b.maturity.IsZero() {
		return perpetual
	}
	return b.maturity.Format(layout)
}

func (b bond) xml() string {
	const element = `  <instrument ISIN_CD="%s"><ISSUER><NAME>%s</NAME></ISSUER><CCY>%s</CCY><CPN>%.4f</CPN>` +
		`<FREQ>%d</FREQ><MTY>%s</MTY><RTG>%s</RTG><PX>%.2f</PX><ASOF>%s</ASOF></instrument>`
	return fmt.Sprintf(element, b.isin, html.EscapeString(b.issuer), b.currency, b.coupon,
		b.frequency, b.matures(time.DateOnly, ""), b.rating, b.price, b.updated.Format(time.DateOnly))
}

func (b bond) csv() string {
	comma := func(format string, n float64) string { return strings.Replace(fmt.Sprintf(format, n), ".", ",", 1) }
	return strings.Join([]string{
		b.isin,
		b.issuer,
		b.currency,
		comma("%g", b.coupon),
		frequencies[b.frequency],
		b.matures("02.01.2006", ""),
		b.rating,
		comma("%.2f", b.price),
		b.updated.Format("02.01.2006"),
	}, ";")
}

func (b bond) json(status string) string {
	const object = `  {"id": %q, "status": %q, "issuer": %q, ` +
		`"terms": {"currency": %q, "coupon_bp": %g, "frequency": %q, "maturity": %q}, ` +
		`"rating": %q, "price": %.2f, "updated_at": %q}`
	return fmt.Sprintf(object, b.isin, status, b.issuer,
		b.currency, 100*b.coupon, frequencies[b.frequency], b.matures(time.DateOnly, "2999-12-31"),
		b.rating, b.price, b.updated.Format(time.DateOnly))
}
