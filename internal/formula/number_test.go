package formula

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

// decimals draws numbers of all sizes, and many at the edges of machine integers and of rounding.
var decimals = rapid.Custom(func(t *rapid.T) string {
	digits := rapid.OneOf(
		rapid.StringMatching(`[0-9]{1,4}`),
		rapid.StringMatching(`[1-9][0-9]{5,12}5?`),
		rapid.StringMatching(`[1-9][0-9]{16,19}`),
		rapid.StringMatching(`[1-9][0-9]{20,45}`),
		rapid.StringMatching(`[1-5]0{0,22}`),
		rapid.StringMatching(`4?9{1,40}`),
		rapid.SampledFrom([]string{"9223372036854775807", "9223372036854775808", "4611686018427387904", "3037000500"}),
	).Draw(t, "digits")
	scale := rapid.IntRange(0, 22).Draw(t, "scale")
	sign := rapid.SampledFrom([]string{"", "-"}).Draw(t, "sign")
	return ratio(sign + digits + ".0e-" + strconv.Itoa(scale)).FloatString(scale)
})

func ratio(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func tenTo(n int) *big.Rat { return ratio("1e" + strconv.Itoa(n)) }

func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func neg(a *big.Rat) *big.Rat    { return new(big.Rat).Neg(a) }

func floorAt(x *big.Rat, places int) *big.Rat {
	x = mul(x, tenTo(places))
	return mul(new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())), tenTo(-places))
}

func truncAt(x *big.Rat, places int) *big.Rat {
	if x.Sign() < 0 {
		return neg(floorAt(neg(x), places))
	}
	return floorAt(x, places)
}

func roundAt(x *big.Rat, places int) *big.Rat {
	return truncAt(add(x, mul(big.NewRat(int64(x.Sign()), 2), tenTo(-places))), places)
}

// quo34 is nil for a division by zero.
func quo34(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		return nil
	}
	q := new(big.Rat).Quo(a, b)
	size := new(big.Rat).Abs(q)
	before := len(size.Num().String()) - len(size.Denom().String())
	if size.Cmp(tenTo(before)) >= 0 {
		before++
	}
	return roundAt(q, 34-before)
}

func TestNumbersAgreeWithMathBig(t *testing.T) {
	compiled := map[string]*Formula{}
	rapid.Check(t, func(t *rapid.T) {
		textA := decimals.Draw(t, "a")
		textB := decimals.Draw(t, "b")
		places := rapid.IntRange(-25, 25).Draw(t, "places")
		exponent := rapid.IntRange(-4, 6).Draw(t, "exponent")
		row := rowOf("a", textA, "b", textB, "p", strconv.Itoa(places), "n", strconv.Itoa(exponent))
		a, b := ratio(textA), ratio(textB)
		order := a.Cmp(b)
		bit := func(holds bool) *big.Rat {
			if holds {
				return ratio("1")
			}
			return ratio("0")
		}
		power := ratio("1")
		for range max(exponent, -exponent) {
			power = mul(power, a)
		}
		if exponent < 0 {
			power = quo34(ratio("1"), power)
		}
		sorted := [2]*big.Rat{b, a}
		if order < 0 {
			sorted = [2]*big.Rat{a, b}
		}
		want := map[string]*big.Rat{
			"a + b":                  add(a, b),
			"a - b":                  add(a, neg(b)),
			"a * b":                  mul(a, b),
			"a / b":                  quo34(a, b),
			"a % b":                  nil,
			"-a":                     neg(a),
			"+a":                     a,
			"a ^ n":                  power,
			"a ** n":                 power,
			"a * b * a - b":          add(mul(mul(a, b), a), neg(b)),
			"(" + textA + ") * 1":    a,
			"nil ?? a":               a,
			"a == b ? 1 : 0":         bit(order == 0),
			"a != b ? 1 : 0":         bit(order != 0),
			"a + 0 in [b] ? 1 : 0":   bit(order == 0),
			"a < b ? 1 : 0":          bit(order < 0),
			"a <= b ? 1 : 0":         bit(order <= 0),
			"a > b ? 1 : 0":          bit(order > 0),
			"a >= b ? 1 : 0":         bit(order >= 0),
			"a + b - b == a ? 1 : 0": bit(true),
			"round(a, p)":            roundAt(a, places),
			"round(a)":               roundAt(a, 0),
			"floor(a, p)":            floorAt(a, places),
			"ceil(a, p)":             neg(floorAt(neg(a), places)),
			"trunc(a, p)":            truncAt(a, places),
			"round(a * b, 2)":        roundAt(mul(a, b), 2),
			"abs(a)":                 new(big.Rat).Abs(a),
			"sign(a)":                big.NewRat(int64(a.Sign()), 1),
			"min(a, b)":              sorted[0],
			"max([a, b])":            sorted[1],
			"first(sort([a, b]))":    sorted[0],
			"sum(a, [b, a])":         add(add(a, b), a),
			"average(a, b, a)":       quo34(add(add(a, b), a), ratio("3")),
			"number(text(a))":        a,
			"fixed(a, p)":            roundAt(a, places),
		}
		if b.Sign() != 0 {
			want["a % b"] = add(a, neg(mul(b, truncAt(new(big.Rat).Quo(a, b), 0))))
			for _, p := range []int{0, 2, places} {
				want[fmt.Sprintf("round(a / b, %d)", p)] = roundAt(quo34(a, b), p)
			}
		}
		var e Evaluator
		for text, want := range want {
			if compiled[text] == nil {
				var err error
				if compiled[text], err = compileFor(text, row); err != nil {
					t.Fatal(err)
				}
			}
			got, _, err := e.Cell(compiled[text], row)
			if (err != nil) != (want == nil) || err == nil && ratio(string(got.Bytes)).Cmp(want) != 0 {
				t.Fatalf("%s = %s, %v; want %v", text, got.Bytes, err, want)
			}
			spelling := new(table.Parser).Value(new(table.Reading), got).Text
			if got.Type == table.TypeNumber && string(spelling) != string(got.Bytes) {
				t.Fatalf("%s = %s, which is spelt %s", text, got.Bytes, spelling)
			}
		}
		for _, f := range numberFunctions() {
			if !strings.Contains(fmt.Sprint(want), f.name()+"(") {
				t.Fatalf("%s is not tested", f.name())
			}
		}
	})
}
