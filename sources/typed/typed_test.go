package typed

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestFloatIsShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := float64(rapid.Int64Range(1, 1e17).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 8).Draw(t, "decimals"))
		for _, f := range []float64{f, -f, math.Nextafter(f, 0)} {
			if got, _ := Float(nil, f, 64); string(got) != strconv.FormatFloat(f, 'f', -1, 64) {
				t.Fatalf("%v was written as %s", f, got)
			}
		}
	})
}

func TestScaledIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := strconv.FormatInt(rapid.Int64().Draw(t, "digits"), 10)
		scale := rapid.IntRange(-5, 25).Draw(t, "scale")
		want, _ := new(big.Rat).SetString(digits + "e" + strconv.Itoa(-scale))
		if got, _ := Scaled([]byte("x"+digits), 1, scale); string(got) != "x"+want.FloatString(max(0, scale)) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
