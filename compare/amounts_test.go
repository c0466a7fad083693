package compare

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestWhichColumnsAreAmounts(t *testing.T) {
	sixDigits := strings.Repeat("100100 204500 ", 10)
	for _, c := range []struct {
		name, cells string
		want        bool
	}{
		{"cost_centre", "4100 4200", false},
		{"CustomerID", "1 22", false},
		{"Invoice #", "1 22", false},
		{"id_cliente", "1 22", false},
		{"account", "1 22", false},
		{"tax_rate", "0.2", false},
		{"rate_usd", "1.08", false},
		{"Margin %", "4.5", false},
		{"unknown", sixDigits, false},
		{"salary", sixDigits, true},
		{"unknown", "1000 2000", true},
		{"account_balance", "1 22", true},
		{"account_change", "1.50 22", true},
		{"number_of_trades", "1 22", true},
		{"fees", "1 tbc tbc", true},
		{"unknown", "1 tbc tbc", false},
	} {
		var l looks
		for text := range strings.FieldsSeq(c.cells) {
			cell := table.Cell{Bytes: []byte(text)}
			value := new(table.Parser).Value(&table.Reading{}, cell)
			l.see(cell, value, value.Kind == table.Number, 1)
		}
		named := meaningOfName(c.name)
		if got := named != noAmount && l.areAmounts(named); got != c.want {
			t.Errorf("%s with %s: got %v", c.name, c.cells, got)
		}
	}
}
