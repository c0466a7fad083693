package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
)

type book struct{ name, account string }

type currency struct {
	code    string
	perEuro int // in hundredths
}

// These agree with the example's reference tables, but for a book that those lack.
var (
	books      = []book{{"RATES-1", "004110"}, {"RATES-2", "004110"}, {"CREDIT-1", "004120"}, {"EQ-1", "004200"}}
	newBook    = book{"EQ-2", "004200"}
	currencies = []currency{{"EUR", 100}, {"EUR", 100}, {"USD", 125}, {"GBP", 80}, {"CHF", 96}}
)

// writeTrades writes a platform's trades and a ledger. The ledger does not know
// the holiday, books some contras with the wrong sign, and posts a few trades twice.
func writeTrades(folder string) error {
	random := rand.New(rand.NewPCG(2026, 12))
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	var platform, ledger []string
	total := 0
	for i := range 2000 {
		id := fmt.Sprint("T-", 20_001+i)
		traded := day(2026, 12, pick(random, []int{14, 15, 16, 17, 18, 18, 21, 21, 22, 22, 22, 23}))
		in := pick(random, books)
		money := pick(random, currencies)
		quantity := 100 * (1 + random.IntN(400))
		cents := 2000 + random.IntN(12_000)
		status := "DONE"
		switch {
		case i%25 == 6:
			status = "CANCELLED"
		case oneIn(12):
			status = "QUOTE"
		case oneIn(400):
			in = newBook
		}
		const trade = `{"trade_id": %q, "trade_date": %q, "status": %q, "book": %q, "currency": %q, ` +
			`"quantity": %d, "price": %d.%02d}`
		date := traded.Format(time.DateOnly)
		line := fmt.Sprintf(trade, id, date, status, in.name, money.code, quantity, cents/100, cents%100)
		platform = append(platform, line)

		settles := traded.AddDate(0, 0, 2)
		if traded.Weekday() >= time.Thursday {
			settles = settles.AddDate(0, 0, 2)
		}
		post := func(entry string, euroCents int) {
			fields := []string{id, entry, in.account, settles.Format("1/2/2006"), accounting(euroCents)}
			ledger = append(ledger, strings.Join(fields, ","))
			total += euroCents
		}
		amount := (200*quantity*cents + money.perEuro) / (2 * money.perEuro)
		if status != "QUOTE" {
			post("TRADE", amount)
		}
		switch {
		case status == "CANCELLED" && oneIn(6):
			post("CONTRA", amount)
		case status == "CANCELLED":
			post("CONTRA", -amount)
		case status == "DONE" && oneIn(300):
			post("TRADE", amount)
		}
	}
	const heading = "General ledger: trading,,,,\n,,,,\nTrade ID,Entry,Account,Value Date,Amount EUR\n"
	return writeFiles(folder, map[string]string{
		"platform.jsonl": strings.Join(platform, "\n"),
		"ledger.csv":     heading + strings.Join(ledger, "\n") + "\nTotal,,,," + accounting(total),
	})
}

// accounting writes an amount for CSV as a ledger prints it.
func accounting(cents int) string {
	format := `"%s.%02d"`
	if cents < 0 {
		format, cents = `"(%s.%02d)"`, -cents
	}
	return fmt.Sprintf(format, words.Number(cents/100), cents%100)
}
