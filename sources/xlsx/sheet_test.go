package xlsx

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

var sheets = []struct{ why, rows, want string }{
	{
		"missing references count on",
		`<row><c><v>1</v></c><c r="D1"/><c><v>2</v></c></row><row/><row><c><v>3</v></c></row>`,
		"A1 number 1; E1 number 2; A3 number 3",
	},
	{
		"a cell may give its row's number",
		`<row><c r="b7"><v>1</v></c></row><row><c><v>2</v></c></row>`,
		"B7 number 1; A8 number 2",
	},
	{
		"cells may come in any order, and a row in pieces",
		`<row r="2"><c r="C2"><v>3</v></c></row><row r="2"><c r="A2"><v>1</v></c></row>`,
		"A2 number 1; C2 number 3",
	},
	{
		"an empty cell has no format",
		`<row><c s="1"/><c s="4" t="s"><v>1</v></c><c t="s"><v/></c><c t="s"><v>0</v></c></row>`,
		"D1 text zero",
	},
	{"phonetic runs are not text", `<row><c t="s"><v> 2 </v></c></row>`, "A1 text 青空"},
	{
		"inline runs join",
		`<row><c t="inlineStr"><is><r><t>a</t></r><r><t> </t></r><r><t><![CDATA[<b]]></t></r></is></c></row>`,
		"A1 text a <b",
	},
	{
		"escapes",
		`<row><c t="str"><v>a_x000D__x005F_x0041__xD83D__xDE00__xD83D_x_</v></c></row>`,
		"A1 text a\r_x0041_😀_xD83D_x_",
	},
	{
		"booleans and errors",
		`<row><c t="b"><v>1</v></c><c t="b"><v>false</v></c><c t="e"><v>#N/A</v></c></row>`,
		"A1 boolean true; B1 boolean false; C1 error #N/A",
	},
	{
		"what is no number is kept as text",
		`<row><c><v>NaN</v></c><c s="1"><v>0x10</v></c></row>`,
		"A1 text NaN; B1 text 0x10 as mm-dd-yy",
	},
	{"an unknown style is general", `<row><c s="99"><v>1</v></c><c s=""><v>2</v></c></row>`, "A1 number 1; B1 number 2"},
	{"a formula gives its result", `<row><c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c></row>`, "A1 number 2"},
	{
		"a formula with no result is never blank",
		`<row><c><f>A2&amp;B2</f><v/></c><c t="str"><f>NOW()</f></c></row>`,
		"A1 text =A2&B2; B1 text =NOW()",
	},
	{
		"a shared formula with no result is moved to its cell",
		`<row><c><f t="shared" si="0">B1+$B$1</f><v>1</v></c></row><row><c r="B2"><f t="shared" si="0"/></c></row>`,
		"A1 number 1; B2 text =C2+$B$1",
	},
	{
		"ISO dates read as serials do",
		`<row><c t="d"><v>2024-03-15T00:00:00.000Z</v></c><c t="d"><v>2024-03-15T06:59:59.99999</v></c><c t="d">` +
			`<v>10:10:10.5</v></c><c t="d"><v>PT36H</v></c><c t="d"><v>soon</v></c></row>`,
		"A1 date 2024-03-15; B1 date 2024-03-15T07:00:00; C1 date 10:10:10.500; D1 date 36:00:00; E1 text soon",
	},
	{
		"alternative content counts once",
		`<mc:AlternateContent><mc:Choice><row><c><v>1</v></c></row></mc:Choice><mc:Fallback><row><c><v>2</v></c></row>` +
			`</mc:Fallback></mc:AlternateContent>`,
		"A1 number 2",
	},
	{
		"prefixes and layout do not matter",
		"<x:row r='1'>\n <x:c t='n'>\n <x:v>5</x:v><x:extLst><v>6</v></x:extLst></x:c></x:row>",
		"A1 number 5",
	},
}

func TestSheets(t *testing.T) {
	for _, c := range sheets {
		if got, err := dump(bookOf(c.rows).zipped(t)); got != c.want || err != nil {
			t.Errorf("%s:\n got %q, %v\nwant %q", c.why, got, err, c.want)
		}
	}
}

func TestARowOfManyPlainCells(t *testing.T) {
	var row, want strings.Builder
	for column := range 500 {
		fmt.Fprintf(&row, `<c r="%s1"><v>%d</v></c>`, table.Letters(column), column)
		fmt.Fprintf(&want, `<c><v>%d</v></c>`, column)
	}
	read := func(cells string) string { return fmt.Sprint(dump(bookOf("<row>" + cells + "</row>").zipped(t))) }
	if got := read(row.String()); got != read(want.String()) || !strings.Contains(got, "499") {
		t.Errorf("got %s", got)
	}
}

// Single quotes keep a cell from the short cut.
func TestPlainCellsReadAsOthersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := "<row>"
		for column := range 150 {
			pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "part") }
			row += `<c r="` + table.Letters(
				column*20,
			) + pick(
				`1"`,
				`1"`,
				`12"`,
				`"`,
			) + pick(
				"",
				` s="1"`,
				` s="99"`,
				` s=""`,
			) + pick(
				`/>`,
				`><v>45366.25</v></c>`,
				`><v>-1234567890.125</v></c>`,
				`><v>1.50</v></c>`,
				`><v>4.3499999999999996</v></c>`,
				`><v></v></c>`,
				`><v> 7</v></c>`,
				` t="s"><v>2</v></c>`,
				` t="b"><v>1</v></c>`,
				` t="e"><v>#N/A</v></c>`,
				` t="str"><v> a&amp;b</v></c>`,
				`><f>1</f><v>1</v></c>`,
				`><v>`+strings.Repeat("1", 130)+`</v></c>`,
				`><v>1</v><v>2</v></c>`,
			)
		}
		row += "</row>"
		read := func(rows string) string { return fmt.Sprint(dump(bookOf(rows).zipped(t))) }
		got := read(row)
		want := read(strings.ReplaceAll(row, `"`, "'"))
		if got != want || !strings.HasSuffix(got, "<nil>") {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestWorkbooksWrittenByExcelize(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		f := excelize.NewFile()
		must(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		row := []any{" a & <b>\n", 42, 0.30000000000000004, true, time.Date(2024, 3, 15, 7, 0, 0, 0, time.UTC), nil, 0.125}
		must(t, f.SetSheetRow("Sheet1", "B3", &row))
		style, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("0.0%")})
		must(t, err)
		must(t, f.SetCellStyle("Sheet1", "G3", "H3", style))
		must(t, f.SetCellFormula("Sheet1", "A4", "SUM(C3:D3)"))
		runs := []excelize.RichTextRun{{Text: "bo", Font: &excelize.Font{Bold: true}}, {Text: "th"}}
		must(t, f.SetCellRichText("Sheet1", "XFD4", runs))
		file, err := f.WriteToBuffer()
		must(t, err)
		const want = "B3 text  a & <b>\n; C3 number 42; D3 number 0.3; E3 boolean true; " +
			"F3 date 2024-03-15T07:00:00 as m/d/yy h:mm; " +
			"H3 number 0.125 as 0.0%; A4 text =SUM(C3:D3); XFD4 text both"
		if got, err := dump(file.Bytes()); got != want || err != nil {
			t.Errorf("1904 dates %v:\n got %q, %v\nwant %q", from1904, got, err, want)
		}
	}
}

var spelling = map[table.Type]*regexp.Regexp{
	table.TypeNumber: regexp.MustCompile(`^(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$`),
	table.TypeDate:   regexp.MustCompile(`^(\d{4}-\d\d-\d\d(T\d.*)?|\d{2,}:[0-5]\d:[0-5]\d(\.\d{3})?)$`),
	table.TypeBool:   regexp.MustCompile(`^(true|false)$`),
}

// FuzzSheet checks that any sheet is refused, or gives cells in the plain spelling of their types.
func FuzzSheet(f *testing.F) {
	for _, c := range sheets {
		f.Add(c.rows)
	}
	for _, c := range formulaCases {
		f.Add(c.Text)
	}
	f.Add(
		`<row><c s="1"><v>45366.25</v></c><c s="2"><v>0.5</v></c><c s="3"><v>1.5</v></c><c>` +
			`<v>-1.2345678901234567E-5</v></c></row>`,
	)
	f.Add(
		`<row hidden="1"><c r="A1"/><c r="B1" s="1"><v>45366</v></c><c r="C1" s="4" t="s"><v>2</v></c><c r="D1" s="2"/>` +
			`<c r="AB1" t="b"><v>1</v></c><c r="F1" t="e"><v>#N/A</v></c><c r="G1" t="d"><v>2024-01-05</v></c></row>` +
			`</sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells><sheetData>`,
	)
	book, err := open(bookOf("").zipped(f))
	must(f, err)
	_, shared, err := book.Prepare(f.Context(), book.Sheets()[0], nil, book.readStrings)
	must(f, err)
	read := func(t *testing.T, rows string, formulas bool) (string, error) {
		var all strings.Builder
		check := func(number int, cells []table.Cell) error {
			if last := cells[len(cells)-1]; len(last.Bytes) == 0 && !last.Format.HasFormula() {
				t.Fatal("a row ends with an empty cell")
			}
			for column, cell := range cells {
				if cell.Bytes != nil {
					fmt.Fprintf(&all, "%d %d %s %d %q\n", number, column, cell.Type, cell.Format, cell.Bytes)
				}
				if err := booktest.CheckFormula(number, cell, formulas); err != nil {
					t.Fatal(err)
				}
				pattern := spelling[cell.Type]
				if !utf8.Valid(cell.Bytes) || pattern != nil && !pattern.Match(cell.Bytes) ||
					(len(cell.Bytes) == 0 && !cell.Format.HasFormula()) != (cell.Type == table.Untyped) {
					t.Fatalf("%s cell %q", cell.Type, cell.Bytes)
				}
			}
			return nil
		}
		// The short cut for plain cells needs a whole window of text ahead.
		padding := strings.Repeat(" ", len(plainWindow{}))
		s := xmlscan.New(strings.NewReader("<worksheet><sheetData>" + rows + padding + "</sheetData></worksheet>"))
		if s.Next() != xmlscan.Start {
			return "", s.Err()
		}
		r := &sheetReader{Rows: workbook.Rows{Deliver: check, Limit: book.Limit}, book: book, strings: shared, column: -1}
		r.Formulas = formulas
		err := r.read(s)
		return all.String(), err
	}
	f.Fuzz(func(t *testing.T, rows string) {
		_, _ = read(t, rows, true) // Any error will do.
		short, shortErr := read(t, rows, false)
		if strings.Contains(rows, "<![CDATA[") {
			return // what looks like a cell there is a value
		}
		// A second space means nothing, and keeps every cell from the short cut.
		general, generalErr := read(t, strings.ReplaceAll(rows, `<c r="`, `<c  r="`), false)
		if (shortErr == nil) != (generalErr == nil) || shortErr == nil && short != general {
			t.Fatalf("the short cut gives %q, %v; the general path %q, %v", short, shortErr, general, generalErr)
		}
	})
}

func TestPlaceholdersAreNoResults(t *testing.T) {
	book := bookOf(`<row><c><f>A2*2</f><v>0</v></c><c s="1"><f>B2</f><v>0.0</v></c><c t="str"><f>C2</f><v></v></c>` +
		`<c t="b"><f>D2</f><v>0</v></c><c><f>E2</f><v>0.5</v></c><c><v>0</v></c><c t="s"><f>G2</f><v>0</v></c></row>`)
	const main = `<workbook><sheets><sheet name="Data" r:id="r0"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`
	const want = "A1 text =A2*2; B1 text =B2 as mm-dd-yy; C1 text =C2; D1 text =D2; " +
		"E1 number 0.5; F1 number 0; G1 text zero"
	if got, err := dump(book.with("xl/workbook.xml", main).zipped(t)); got != want || err != nil {
		t.Errorf("got %q, error %v", got, err)
	}
	if got, err := dump(book.zipped(t)); !strings.HasPrefix(got, "A1 number 0;") || err != nil {
		t.Errorf("a calculated 0: got %q, error %v", got, err)
	}
}
