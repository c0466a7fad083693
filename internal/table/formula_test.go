package table

import (
	"strconv"
	"testing"
)

func TestOneFormulaInOneFormatHasOneNumber(t *testing.T) {
	bare := []Format{General, FormatOf("0.00")}
	formula := func(n int) string { return "A[0]*1." + strconv.Itoa(n/len(bare)) }
	var all []Format
	for n := range 50_000 {
		all = append(all, bare[n%len(bare)].WithFormula(formula(n)))
	}
	for n, f := range all {
		if f.Formula() != formula(n) || f.Bare() != bare[n%len(bare)] || f.WithFormula(formula(n)) != f {
			t.Fatalf("%s in %s came back as %s in %s, or with another number", formula(n), bare[n%len(bare)], f.Formula(), f)
		}
	}
}
