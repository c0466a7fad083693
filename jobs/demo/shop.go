package demo

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// shop makes up the tables of the example of a migration.
type shop struct {
	random *rand.Rand
	tables []*shopTable
}

const shopCustomers, shopProducts, shopOrders = 400, 120, 1500

func shopTables() []*shopTable {
	s := &shop{random: rand.New(rand.NewPCG(2026, 10))}
	s.addCountries()
	s.addCustomers()
	s.addProducts()
	s.addOrders()
	s.add("promotions", "code", "code TEXT", "discount NUMERIC")
	cards := s.add("gift_cards", "card", "card TEXT", "balance NUMERIC")
	for n := range 35 {
		cards.add(fmt.Sprintf("GC-%04d", 100+7*n), s.amount(100))
	}
	return s.tables
}

func (s *shop) add(name, key string, columns ...string) *shopTable {
	t := &shopTable{name: name, key: key, columns: columns}
	s.tables = append(s.tables, t)
	return t
}

func (t *shopTable) add(values ...any) { t.rows = append(t.rows, values) }

func (s *shop) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *shop) amount(most int) float64 { return float64(100+s.random.IntN(100*most)) / 100 }

// moment is one of the first 240 days of 2026, so the clocks have changed.
func (s *shop) moment() time.Time {
	return day(2026, 1, 1).Add(time.Duration(s.random.IntN(240*24*60*60)) * time.Second)
}

var shopCountries = []struct {
	code, name string
	tax        float64
}{
	{"AT", "Austria", 0.2},
	{"BE", "Belgium", 0.21},
	{"DE", "Germany", 0.19},
	{"FR", "France", 0.2},
	{"NL", "Netherlands", 0.21},
}

func (s *shop) addCountries() {
	countries := s.add("countries", "code", "code TEXT", "name TEXT")
	rates := s.add("tax_rates", "country, class", "country TEXT", "class TEXT", "rate NUMERIC")
	for _, c := range shopCountries {
		countries.add(c.code, c.name)
		rates.add(c.code, "standard", c.tax)
		rates.add(c.code, "exempt", 0)
	}
}

func (s *shop) addCustomers() {
	t := s.add("customers", "customer_id",
		"customer_id INTEGER", "name TEXT", "country TEXT", "active INTEGER", "preferences TEXT", "created_at TEXT")
	for n := range shopCustomers {
		preferences := document{"language": pick(s.random, []string{"de", "fr", "nl"}), "letters": s.random.IntN(3)}
		country := pick(s.random, shopCountries).code
		t.add(1000+n, clients[(n+1)%len(clients)], country, !s.oneIn(8), preferences, s.moment())
	}
}

func sku(n int) string { return fmt.Sprintf("P-%04d", 10+3*n) }

func (s *shop) addProducts() {
	t := s.add("products", "sku", "sku TEXT", "price NUMERIC", "discontinued INTEGER", "attributes TEXT")
	for n := range shopProducts {
		colour := pick(s.random, []string{"red", "grey", "blue"})
		attributes := document{"colour": colour, "grams": 50 * (1 + s.random.IntN(40))}
		t.add(sku(n), s.amount(80), s.oneIn(10), attributes)
	}
}

func (s *shop) addOrders() {
	orders := s.add("orders", "order_id",
		"order_id INTEGER", "customer_id INTEGER", "placed_at TEXT", "paid INTEGER", "total NUMERIC")
	lines := s.add("order_lines", "order_id, line", "order_id INTEGER", "line INTEGER", "sku TEXT", "quantity INTEGER")
	payments := s.add("payments", "payment_id",
		"payment_id INTEGER", "order_id INTEGER", "amount NUMERIC", "received_at TEXT", "refunded INTEGER")
	shipments := s.add("shipments", "tracking", "tracking TEXT", "order_id INTEGER", "shipped_at TEXT")
	for n := range shopOrders {
		id, placed := 50_000+n, s.moment()
		total, paid := s.amount(400), !s.oneIn(6)
		orders.add(id, 1000+s.random.IntN(shopCustomers), placed, paid, total)
		for line := range 1 + s.random.IntN(4) {
			lines.add(id, line+1, sku(s.random.IntN(shopProducts)), 1+s.random.IntN(5))
		}
		if paid {
			payments.add(len(payments.rows)+1, id, total, placed.Add(7*time.Minute), s.oneIn(25))
			shipments.add(fmt.Sprintf("JJD%08d", 13*id), id, placed.Add(26*time.Hour))
		}
	}
}
