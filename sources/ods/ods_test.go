package ods

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

// The reader goes by local names, so these documents do without prefixes.
const testStyles = `<styles>
<number-style name="P"><number decimal-places="2" min-integer-digits="1" grouping="true"/></number-style>
<number-style name="N"><text-properties color="#FF0000"/><text>-</text>
<number decimal-places="0" min-integer-digits="1"/>
 <map condition="value()&gt;=0" apply-style-name="P"/></number-style>
<date-style name="D"><day style="long"/><text>.</text><month textual="true"/><text> de </text><year/></date-style>
<time-style name="T" truncate-on-overflow="false"><hours/><text>:</text><minutes style="long"/></time-style>
<percentage-style name="C"><number decimal-places="1" min-integer-digits="1"/><text>%</text></percentage-style>
<number-style name="Z"><number decimal-places="0" min-integer-digits="5">
<embedded-text position="2">-</embedded-text></number></number-style>
<number-style name="F"><fraction min-integer-digits="0" min-numerator-digits="1" denominator-value="8"/></number-style>
<style name="n" family="table-cell" data-style-name="N"/><style name="d" family="table-cell" data-style-name="D"/>
<style name="t" family="table-cell" data-style-name="T"/><style name="c" family="table-cell" data-style-name="C"/>
<style name="z" family="table-cell" data-style-name="Z"/><style name="f" family="table-cell" data-style-name="F"/>
<style name="child" family="table-cell" parent-style-name="c"/>
<style name="ring" family="table-cell" parent-style-name="ring"/>
<style name="unseen" family="table"><table-properties display="false"/></style></styles>`

func document(tables string) string {
	return "<document>" + testStyles + "<body><spreadsheet>" + tables + "</spreadsheet></body></document>"
}

func sheet(rows string) string { return document("<table>" + rows + "</table>") }
func row(cells string) string  { return sheet("<table-row>" + cells + "</table-row>") }

const one = `<table-cell value-type="float" value="1"/>`

var cases = []booktest.Case{
	{Why: "values come from attributes, not from what is shown", Text: row(
		`<table-cell value-type="currency" value="1250.50" style-name="n"><p>1,251</p></table-cell>` +
			`<table-cell value-type="percentage" value="0.30000000000000004" style-name="child"/>` +
			`<table-cell value-type="boolean" boolean-value="true" style-name="ring"><p>WAHR</p></table-cell>` +
			`<table-cell value-type="float" value="x" style-name="z"/><table-cell value="1.5" style-name="f"/>`),
		Want: "A1=1250.5:number:#,##0.00;[Red]-0 B1=0.3:number:0.0% C1=true:boolean D1=x:text:000-00 E1=1.5:number:# ?/8"},
	{
		Why: "dates and times read as from a serial",
		Text: row(
			`<table-cell value-type="date" date-value="2024-03-14T00:00:00"/>` +
				`<table-cell value-type="float" value="45365" style-name="d"/>` +
				`<table-cell value-type="time" time-value="PT36H05M00.5S" style-name="t"/>` +
				`<table-cell value-type="time" time-value="-PT12H"/>` +
				`<table-cell value-type="date" date-value="1899-12-31T12:00:00" style-name="t"/>`,
		),
		Want: `A1=2024-03-14:date B1=2024-03-14:date:dd.mmm" de "yy ` +
			`C1=36:05:00.500:date:[h]:mm D1=-0.5:number E1=36:00:00:date:[h]:mm`,
	},
	{Why: "text keeps its spaces and lines, and not its comment", Text: row(
		`<table-cell value-type="string"><annotation><p>no</p></annotation><p>a <s c="2"/><span>b</span>` +
			`<tab/>c</p><p/><p>d<line-break/>e</p></table-cell>`,
	),
		Want: "A1=a   b\tc\n\nd\ne:text"},
	{Why: "a formula without a result is its text", Text: row(
		`<table-cell formula="of:=SUM([.A2:.$B$3];[$'a.b'.C1];&quot;;[.A1]&quot;)"/>` +
			`<table-cell formula="of:=1-1" value-type="float" value="0"/>` +
			`<table-cell formula="of:=1-1" value-type="float" value="0"><p>0</p></table-cell>` +
			`<table-cell formula="of:=T(1)"><p/></table-cell>` +
			`<table-cell formula="of:=1/0" value-type="string" string-value="" x:value-type="error">` +
			`<p>#DIV/0!</p></table-cell>`,
	),
		Want: `A1==SUM(A2:$B$3,'a.b'!C1,";[.A1]"):text B1==1-1:text C1=0:number E1=#DIV/0!:error`},
	{
		Why:  "a boolean without a format",
		Text: row(`<table-cell formula="of:=TRUE()" value-type="float" value="1"><p>TRUE</p></table-cell>`),
		Want: "A1=true:boolean",
	},
	{Why: "Excel's empty result", Text: row(`<table-cell formula="of:=T(1)" value-type="string" string-value=""/>` + one),
		Want: "B1=1:number"},
	{Why: "empty repeats cost nothing", Text: sheet(
		`<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="99999999999"/></table-row>` +
			`<table-row><table-cell number-columns-repeated="26"/>` + one + `</table-row>`),
		Want: "AA1000001=1:number"},
	{Why: "filled repeats take the style of each column", Text: sheet(
		`<table-column/><table-column default-cell-style-name="c"/><table-row-group>` +
			`<table-row number-rows-repeated="2" visibility="filter">` +
			`<table-cell value-type="float" value="1" number-columns-repeated="2"/></table-row></table-row-group>`,
	),
		Want: "A1=1:number B1=1:number:0.0% A2=1:number B2=1:number:0.0% hidden:1-2"},
	{Why: "a covered cell keeps its place", Text: row(
		`<table-cell number-columns-spanned="2" number-rows-spanned="3"><p>a</p></table-cell><covered-table-cell/>` + one),
		Want: "A1=a:text C1=1:number merged:A1:B3"},
	{Why: "sheets", Text: document(`<table name="a"/><table name="'file:///x.ods'#b"/>` +
		`<table name="c" style-name="unseen"><table-row>` + one + `</table-row><table-row>` + one + `</table-row></table>`),
		Want: "[a] hidden [c] A1=1:number A2=1:number"},
	{
		Why:  "too many rows",
		Text: sheet(`<table-row number-rows-repeated="400000000">` + one + `</table-row>`),
		Want: "!unpacks",
	},
	{
		Why:  "too many columns",
		Text: row(`<table-cell value="1" number-columns-repeated="20001"/>`),
		Want: "!more columns",
	},
	{
		Why:  "too many spaces",
		Text: row(`<table-cell><p><s c="99999999"/></p></table-cell>`),
		Want: "!cell A1: a cell is larger",
	},
	{Why: "a count that is none", Text: row(`<table-cell number-columns-repeated="-1"/>`), Want: "!damaged"},
	{Why: "cut short", Text: strings.TrimSuffix(row(one), "</document>"), Want: "!ends before"},
	{Why: "a letter", Text: "<document><body><text/></body></document>", Want: "!OpenDocument text"},
}

func dump(t *testing.T, text string) (string, error) {
	const limit = 1 << 20
	book, err := newBook(archive.Flat(strings.NewReader(text), int64(len(text))), limit).open(t.Context())
	if err != nil {
		return "", err
	}
	return booktest.Dump(t, book)
}

func TestCells(t *testing.T) { booktest.Check(t, cases, dump) }

func FuzzODS(f *testing.F) {
	for _, c := range slices.Concat(cases, formulaCases) {
		f.Add(c.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = dumpFormulas(t, text) // Any error will do.
		if got, _ := dump(t, text); !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}
