package xls

import (
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout-dev/tieout/sources/workbook/biff"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

func formulaExamples() []example {
	ofFirst := join(0x01, u{0, 0})
	return []example{
		{
			"a shared formula",
			sheetOf(formula(0, 8, 1.0, ofFirst), record(recordShrFmla, u{0, 1, 0, 0, 5}, 0x4c, u{0, 0xc001}),
				formula(1, 8, 1.0, ofFirst)),
			"A1=B1 A2=B2",
		},
		{
			"an array",
			sheetOf(formula(0, 0, 1.0, ofFirst), record(recordArray, u{0, 1, 0, 0, 0, 0, 9}, 0x65, u{0, 1, 0xc001, 0xc001}),
				formula(1, 0, 1.0, ofFirst)),
			"A1{=B1:B2} A2{=B1:B2}",
		},
		{
			"the function of an add-in",
			bookOf(formula(0, 0, 1.0, join(0x39, u{0, 1, 0}, seven, 0x42, 2, u{255}))).Stream(biff.Version8,
				record(recordSupBook, u{1, 0x3a01}), record(recordExternName, u{0, 0, 0}, 5, 0, "ISODD"),
				record(recordExternSheet, u{1, 0, 0xfffe, 0xfffe})),
			"A1=ISODD(7)",
		},
		{
			"names: one that looks like a later version's cell, a sheet's own, and one that is cut short",
			bookOf(formula(0, 0, 1.0, join(0x43, u{1, 0})), formula(1, 0, 1.0, join(0x59, u{0, 2, 0})),
				formula(2, 0, 1.0, join(0x43, u{3, 0}))).Stream(biff.Version8,
				record(recordBoundSheet, u{0, 0}, 0, 2, 1, 0, "T"),
				record(recordSupBook, u{1, 0x401}), record(recordExternSheet, u{1, 0, 0, 0}),
				record(recordName, u{0}, 0, 5, u{7, 0, 0, 0, 0}, 0, "TAX20", 0x3a, u{0, 4, 1}),
				record(recordName, u{0}, 0, 2, u{3, 0, 1, 0, 0}, 0, "fx", seven),
				record(recordName, u{0}, 0, 3, u{9, 0, 0, 0, 0}, 0, "cut", seven)),
			"A1=TAX20 where TAX20=T!$B$5 A2=T!fx where fx=7 A3unreadable formula that uses the name cut",
		},
		{"an unknown token", sheetOf(formula(0, 0, 1.0, join(0x18, 1))), "A1unreadable formula 1801"},
	}
}

func TestFormulas(t *testing.T) {
	for _, e := range formulaExamples() {
		book, err := Open(t.Context(), e.file, unicode.UTF8)
		if err != nil {
			t.Fatalf("%s: %v", e.name, err)
		}
		if got, err := booktest.Formulas(book); got != e.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", e.name, got, err, e.want)
		}
	}
}
