package match

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestAmountsAddUpAsDecimalsDo(t *testing.T) {
	number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,18})?`)
	rapid.Check(t, func(t *rapid.T) {
		var sum Amount
		var want table.Sum
		for i, text := range rapid.SliceOfN(number, 1, 20).Draw(t, "numbers") {
			value := new(table.Parser).Value(&table.Reading{}, table.Cell{Bytes: []byte(text)})
			amount, ok := AmountOf(value)
			if asWritten, _ := parseAmount([]byte(text)); !ok || asWritten != amount {
				t.Fatalf("%s is read as %s, and as written as %s", text, amount, asWritten)
			}
			if i%2 == 0 {
				sum = sum.Plus(amount)
				want.Add(value)
			} else {
				sum = sum.Minus(amount)
				want.Subtract(value)
			}
		}
		if !sum.Value().Equal(want.Value()) {
			t.Fatalf("the sum is %s, want %s", sum, want.Value().Text)
		}
		var stored Amount
		if text, _ := sum.MarshalText(); stored.UnmarshalText(text) != nil || stored != sum {
			t.Fatalf("%s comes back as %s", sum, stored)
		}
	})
}

func TestWhatIsNoAmount(t *testing.T) {
	for _, text := range []string{"", "-", "1,5", "1.2.3", "1e5", "5 ", "1234567890123456", "0.0000000000000000001"} {
		if amount, ok := parseAmount([]byte(text)); ok {
			t.Errorf("%q is read as %s", text, amount)
		}
	}
}

func TestAmountsAreShownWithAllTheirDecimals(t *testing.T) {
	spelled := map[string]string{"5": "5.00", "-0.5": "-0.50", "1.2345": "1.2345", "0": "0.00", "100": "100.00"}
	for text, want := range spelled {
		amount, _ := parseAmount([]byte(text))
		if got := string(amount.Append(nil, cents)); got != want {
			t.Errorf("%s is shown as %s, want %s", text, got, want)
		}
	}
}
