package xlsx

import (
	"testing"

	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

var formulaCases = []booktest.Case{
	{
		Why: "a shared formula is copied down and across",
		Text: `<row r="2"><c r="B2"><f t="shared" si="0" ref="B2:C3">A2*$A$1</f><v>1</v></c>` +
			`<c><f t="shared" si="0"/><v>1</v></c></row><row><c r="B3"><f t="shared" si="0"/><v>1</v></c></row>`,
		Want: "B2=A2*$A$1 C2=B2*$A$1 B3=A3*$A$1",
	},
	{
		Why: "an array is in all its cells, and no others",
		Text: `<row><c><f t="array" ref="A1:B2">D1:E2*2</f><v>1</v></c><c><v>1</v></c></row>` +
			`<row><c><f ca="1"/><v>1</v></c></row><row><c><v>1</v></c></row>`,
		Want: "A1{=D1:E2*2} B1{=D1:E2*2} A2{=D1:E2*2} B2{=D1:E2*2}",
	},
	{
		Why:  "a data table has its formula in attributes",
		Text: `<row><c><f t="dataTable" ref="A1:B1" dtr="1" r1="F9"/><v>1</v></c></row>`,
		Want: "A1{=TABLE(F9,)} B1{=TABLE(F9,)}",
	},
	{
		Why:  "one that shows nothing is still there, and a stored boolean is none",
		Text: `<row><c t="str"><f>_xlfn.CONCAT("")</f><v></v></c><c t="b"><f>TRUE()</f><v>1</v></c></row>`,
		Want: `A1=CONCAT("")`,
	},
	{
		Why:  "what cannot be told must not pass for a constant",
		Text: `<row><c><f t="shared" si="7"/><v>1</v></c><c><f>[2]Rates!A1</f><v>1</v></c></row>`,
		Want: "A1unreadable formula that is shared with no cell B1unreadable formula that links to no workbook: [2]Rates!A1",
	},
	{
		Why:  "the number of a link says nothing, and its path does",
		Text: `<row><c><f>[1]Rates!A1+'[1]Old rates'!A1+T[1]</f><v>1</v></c></row>`,
		Want: "A1=[fx.xlsx]Rates!A1+'[fx.xlsx]Old rates'!A1+T[1]",
	},
	{
		Why:  "a name brings what it stands for, and a sheet's own outranks the workbook's",
		Text: `<row><c><f>Gross*2&amp;"rate"</f><v>1</v></c><c><f>rate+Chart!rate</f><v>1</v></c></row>`,
		Want: `A1=Gross*2&"rate" where Gross=1+rate and rate=0.2 B1=rate+Chart!rate where rate=Data!$F$1 and rate=0.3`,
	},
	{
		Why:  "names may lead to each other, or to what cannot be told",
		Text: `<row><c><f>ring</f><v>1</v></c><c><f>far</f><v>1</v></c></row>`,
		Want: "A1=ring where ring=ring+1 B1unreadable formula that uses the name far",
	},
	{
		Why:  "an array may not be wider than a sheet",
		Text: `<row><c><f t="array" ref="A1:ZZZ1">1</f></c><c r="ZZZ1"><f t="array" ref="A1:ZZZ1">1</f></c></row>`,
		Want: "!more columns than the limit",
	},
}

func TestFormulas(t *testing.T) {
	booktest.Check(t, formulaCases, func(t *testing.T, rows string) (string, error) {
		t.Helper()
		const main = `<workbook><sheets><sheet name="Chart" state="hidden"/><sheet name="Data" r:id="r0"/></sheets>` +
			`<externalReferences><externalReference r:id="r1"/></externalReferences><definedNames>` +
			`<definedName name="gross">1+rate</definedName><definedName name="rate">0.2</definedName>` +
			`<definedName name="rate" localSheetId="0">0.3</definedName>` +
			`<definedName name="rate" localSheetId="1">Data!$F$1</definedName>` +
			`<definedName name="ring">ring+1</definedName><definedName name="far">[2]Rates!$A$1</definedName>` +
			`</definedNames></workbook>`
		links := relations("worksheet", "worksheets/sheet1.xml", "externalLink", "links/one.xml")
		file := bookOf(rows).with("xl/workbook.xml", main).with("xl/_rels/workbook.xml.rels", links)
		file = file.with("xl/links/_rels/one.xml.rels", relations("externalLinkPath", "fx.xlsx"))
		book, err := open(file.zipped(t))
		must(t, err)
		return booktest.Formulas(book)
	})
}
