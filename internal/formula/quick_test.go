package formula

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestQuickArithmeticAgreesWithFullEvaluation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	odd := []string{"", "0", "-0.00", "007", "1e3", "1.5E-2", " 2", "2027-01-31", "x", ".5", "5.", "1,5", "1.500", "0.005"}
	cell := func() string {
		if r.IntN(6) == 0 {
			return odd[r.IntN(len(odd))]
		}
		return fmt.Sprintf("%d.%0*d", (r.Int64N(2e12)-1e12)>>r.IntN(41), 1+r.IntN(9), r.IntN(10)*r.IntN(1000))
	}
	readings := []*table.Reading{
		nil, nil, {}, {Text: true}, {Nulls: table.NullsOf([]string{"0"})},
		{Spelling: table.Spelling{Decimal: table.DecimalComma}},
	}
	for _, text := range []string{
		"a + b", "a - b", "-a", "a * b * a", "a / b", "a % b", "a ** 3", "round(a * b, 2)", "round(a / b, 2)",
		"round(a)", "round(a, -2) + 0.10", "round(a * 1.005, 3) - b / 4",
	} {
		quick, err := compileFor(text, rowOf("a", "", "b", ""))
		if err != nil || quick.root.quick == nil {
			t.Fatalf("%s is not quick: %v", text, err)
		}
		full, _ := compileFor(text, rowOf("a", "", "b", ""))
		full.root.quick = nil
		for range 3000 {
			row := rowOf("a", cell(), "b", cell())
			row.readings = map[string]*table.Reading{"a": readings[r.IntN(len(readings))]}
			got, _, gotErr := new(Evaluator).Cell(quick, row)
			want, _, wantErr := new(Evaluator).Cell(full, row)
			if !got.Identical(want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
				t.Fatalf("%s of %q and %q: %s (%v), want %s (%v)",
					text, row.cells[0].Bytes, row.cells[1].Bytes, got.Bytes, gotErr, want.Bytes, wantErr)
			}
		}
	}
}
