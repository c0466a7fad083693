package totals

import (
	"bytes"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// Places returns how many decimal places to show some amounts with, so that they line up and lose no digit.
func Places(amounts ...table.Value) (places int) {
	for _, amount := range amounts {
		if _, fraction, _ := bytes.Cut(amount.Text, []byte(".")); len(fraction) > 0 {
			places = max(places, len(fraction), 2) // 12.5 is usually money
		}
	}
	return places
}

// Text writes an amount in full, with thousands marks and at least some decimal places.
func Text(amount table.Value, places int) string {
	if amount.Kind == table.Empty || bytes.ContainsAny(amount.Text, "eE") {
		return string(amount.Text)
	}
	whole, fraction, _ := strings.Cut(string(amount.Text), ".")
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	fraction += strings.Repeat("0", max(0, places-len(fraction)))
	return strings.TrimSuffix(whole+"."+fraction, ".")
}
