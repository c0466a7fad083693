package mapping

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func drawColumns(t *rapid.T) (columns []*Column) {
	words := rapid.SampledFrom([]string{"coupon", "cpn", "cupon", "Rate", "rt", "rate", "1", "12", "é", "_", "_", "-"})
	for range 8 {
		name := strings.Join(rapid.SliceOfN(words, 0, 6).Draw(t, "name"), "")
		c := newColumn(name)
		first := rapid.SampledFrom([]int{0, 2, 500, 9000}).Draw(t, "first value")
		values := rapid.SampledFrom([]int{1, 3, 40, 900}).Draw(t, "values")
		for i := range rapid.SampledFrom([]int{0, 5, 1000}).Draw(t, "rows") {
			text := []byte(strconv.Itoa(first + i%values))
			c.add(table.Cell{Bytes: text}, table.Value{Kind: table.Number, Text: text})
		}
		c.total()
		columns = append(columns, c)
	}
	return columns
}

func TestNoPlausibleMatchIsSkipped(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		from, to := drawColumns(rt), drawColumns(rt)
		var want []Match
		for _, a := range from {
			for _, b := range to {
				m := Match{From: a.Name, To: b.Name, Values: a.overlap(b), Names: likeness(&a.name, &b.name), from: a, to: b}
				if m.plausible() {
					want = append(want, m)
				}
			}
		}
		if got, err := plausibleMatches(t.Context(), from, to); err != nil || !slices.Equal(got, want) {
			rt.Fatalf("got %v and %v, want %v", got, err, want)
		}
	})
}
