package ods

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

var formulaCases = []booktest.Case{
	{
		Why:  "they read as in an .xlsx, in the first row too, and whatever they show",
		Text: row(one + `<table-cell formula="of:=IF([.A1]&gt;[$Rates.$A$1];{1;2|3;4};&quot;&quot;)"><p/></table-cell>`),
		Want: `B1=IF(A1>Rates!$A$1,{1,2;3,4},"")`,
	},
	{
		Why: "a repeat is the same text, and no copy",
		Text: sheet(`<table-row number-rows-repeated="2">` +
			`<table-cell formula="of:=[.D1]" value="1" number-columns-repeated="2"/></table-row>`),
		Want: "A1=D1 B1=D1 A2=D1 B2=D1",
	},
	{
		Why: "an array is in all its cells",
		Text: sheet(`<table-row><table-cell formula="of:=[.C1:.C2]" value="1" number-matrix-rows-spanned="2" ` +
			`number-matrix-columns-spanned="1"/></table-row><table-row number-rows-repeated="2">` + one + `</table-row>`),
		Want: "A1{=C1:C2} A2{=C1:C2}",
	},
	{
		Why: "names follow the rows, a sheet's own outranks the workbook's, and a moving one has a base",
		Text: document(
			`<table name="S"><table-row><table-cell formula="of:=rate*left+$T.rate+'T'.fee" value="1"/></table-row>` +
				`<named-expressions><named-range name="rate" cell-range-address="$S.$F$1:.$F$2"/></named-expressions></table>` +
				`<table name="T"><named-expressions><named-expression name="rate" expression="of:=0.3"/>` +
				`<named-expression name="fee" expression="of:=5"/></named-expressions></table>` +
				`<named-expressions><named-expression name="rate" expression="of:=0.2"/>` +
				`<named-range name="left" base-cell-address="$S.$B$1" cell-range-address="$S.A1"/></named-expressions>`,
		),
		Want: `A1=rate*left+$T.rate+'T'.fee where rate=S!$F$1:$F$2 and left=S!A1 from "$S.$B$1" and $T.rate=0.3 and fee=5`,
	},
}

func dumpFormulas(t *testing.T, text string) (string, error) {
	t.Helper()
	book, err := newBook(archive.Flat(strings.NewReader(text), int64(len(text))), 1<<20).open(t.Context())
	if err != nil {
		return "", err
	}
	return booktest.CheckedFormulas(t, book)
}

func TestFormulas(t *testing.T) { booktest.Check(t, formulaCases, dumpFormulas) }
