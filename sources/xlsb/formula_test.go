package xlsb

import (
	"testing"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

func formulaExamples() []example {
	ofFirst := record(brtFmlaNum, u{0, 0}, 1.0, uint16(8), u{5}, 0x01, u{0, 4, 0})
	shared := record(brtShrFmla, u{0, 1, 0, 0, 7}, 0x4c, u{0}, uint16(0xc001), u{0})
	array := record(brtArrFmla, u{0, 1, 0, 0}, 0, u{7}, 0x44, u{0}, uint16(0xc001), u{0})
	return []example{
		{"every kind of result", bifftest.Sample().Parts(), "A6=7 B6=7 C6=7 D6=7 E6=7"},
		{"a shared formula", sheetOf(ofFirst, shared, row(1), ofFirst), "A1=B1 A2=B2"},
		{
			"a name",
			bookOf([]any{bifftest.Formula{Tokens: join(0x43, u{1}), Result: 7.0}}).Parts(
				record(brtName, [5]byte{}, int32(-1), wide("fx"), u{3}, seven, u{0})),
			"A1=fx where fx=7",
		},
		{"an array", sheetOf(ofFirst, array, row(1), ofFirst), "A1{=B1} A2{=B1}"},
	}
}

func TestFormulas(t *testing.T) {
	for _, e := range formulaExamples() {
		book, err := open(e.parts.Zipped(zip.Store))
		if err != nil {
			t.Fatalf("%s: %v", e.name, err)
		}
		if got, err := booktest.Formulas(book); got != e.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", e.name, got, err, e.want)
		}
	}
}
