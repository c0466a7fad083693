package spreadsheetml

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

const testStyles = `<Styles><Style ss:ID="Default"><NumberFormat/></Style>
<Style ss:ID="d"><NumberFormat ss:Format="Short Date"/></Style>
<Style ss:ID="t"><NumberFormat ss:Format="[h]:mm"/></Style>
<Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style><Style ss:ID="child" ss:Parent="p"/></Styles>`

func document(content string) string { return "<Workbook>" + testStyles + content + "</Workbook>" }
func sheet(rows string) string       { return document("<Worksheet><Table>" + rows + "</Table></Worksheet>") }
func row(cells string) string        { return sheet("<Row>" + cells + "</Row>") }

func cell(attributes, kind, data string) string {
	return "<Cell " + attributes + `><Data ss:Type="` + kind + `">` + data + "</Data></Cell>"
}

var (
	one  = cell("", "Number", "1")
	zero = cell(`ss:Formula="=1-1"`, "Number", "0")
)

var cases = []booktest.Case{
	{Why: "types", Text: row(cell(`ss:StyleID="child"`, "Number", " 12345.678900000001 ") + cell("", "Boolean", "1") +
		cell("", "Error", "#N/A") + cell("", "Number", "n/a") + cell("", "String", "<B>a</B> b&#10;c")),
		Want: "A1=12345.6789:number:0.00% B1=true:boolean C1=#N/A:error D1=n/a:text E1=a b\nc:text"},
	{Why: "dates and times read as from a serial", Text: row(cell("", "DateTime", "2024-03-14T00:00:00.000") +
		cell(`ss:StyleID="d"`, "Number", "45365") + cell("", "DateTime", "1899-12-31T09:30:00.000") +
		cell(`ss:StyleID="t"`, "DateTime", "1900-01-01T12:00:00.000")),
		Want: "A1=2024-03-14:date B1=2024-03-14:date:mm-dd-yy C1=09:30:00:date D1=36:00:00:date:[h]:mm"},
	{Why: "indexes, spans and merges move what follows", Text: sheet(`<Column ss:Index="4" ss:StyleID="p"/>` +
		`<Row ss:Index="3" ss:Span="1" ss:Hidden="1"/>` +
		`<Row>` + cell(`ss:Index="2" ss:MergeAcross="1" ss:MergeDown="2"`, "String", "a") + one + `</Row>`),
		Want: "B5=a:text D5=1:number:0.00% merged:B5:C7 hidden:3-4"},
	{Why: "a negative number is no date", Text: row(cell(`ss:StyleID="d"`, "DateTime", "1899-12-29T19:12:00.000")),
		Want: "A1=-1.2:number:mm-dd-yy"},
	{Why: "a comment is no data", Text: row(`<Cell><Comment><Data>no</Data></Comment>` +
		`</Cell>` + one), Want: "B1=1:number"},
	{
		Why:  "a program's formula is its text",
		Text: row(zero + `<Cell ss:Formula="=SUM(RC[-1]:R[2]C,R1C1,&quot;RC&quot;)"/>`),
		Want: `A1==1-1:text B1==SUM(A1:B3,$A$1,"RC"):text`,
	},
	{
		Why:  "a spreadsheet's 0 is a result",
		Text: document(`<ExcelWorkbook/><Worksheet><Table><Row>` + zero + `</Row></Table></Worksheet>`),
		Want: "A1=0:number",
	},
	{
		Why: "sheets",
		Text: document(`<Worksheet ss:Name="a"/><Worksheet ss:Name="b"><Table><Row>` + one + `</Row><Row>` + one +
			`</Row></Table><WorksheetOptions><Visible>SheetVeryHidden</Visible></WorksheetOptions></Worksheet>`),
		Want: "[a] hidden [b] A1=1:number A2=1:number",
	},
	{
		Why:  "a second table would go unread",
		Text: document(`<Worksheet><Table/><Table><Row>` + one + `</Row></Table></Worksheet>`),
		Want: "!two tables",
	},
	{Why: "rows out of order", Text: sheet(`<Row ss:Index="2"/><Row ss:Index="1"/>`), Want: "!row 1 comes after row 2"},
	{Why: "two values in a place", Text: row(one + cell(`ss:Index="1"`, "Number", "2")), Want: "!stored twice"},
	{Why: "too many columns", Text: row(cell(`ss:Index="20001"`, "Number", "2")), Want: "!more columns"},
	{Why: "another encoding", Text: row(cell("", "String", "\xe9")), Want: "!--encoding"},
	{Why: "cut short", Text: strings.TrimSuffix(row(one), "</Workbook>"), Want: "!ends before"},
}

func dump(t *testing.T, text string) (string, error) {
	book, err := Open(t.Context(), strings.NewReader(text), int64(len(text)))
	if err != nil {
		return "", err
	}
	return booktest.Dump(t, book)
}

func TestCells(t *testing.T) { booktest.Check(t, cases, dump) }

func FuzzSpreadsheetML(f *testing.F) {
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
