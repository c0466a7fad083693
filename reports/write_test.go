package reports

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/output"
)

var (
	pdfStream = regexp.MustCompile(`(?s)stream\n(.*?)\nendstream`)
	pdfString = regexp.MustCompile(`(?s)Td \(((?:\\.|[^\\)])*)\) Tj`)
)

// pdfText returns what a PDF draws, a piece to a line.
func pdfText(data []byte) string {
	var text strings.Builder
	unescape := strings.NewReplacer(`\\`, `\`, `\(`, "(", `\)`, ")", `\r`, "\r")
	for _, stream := range pdfStream.FindAllSubmatch(data, -1) {
		inflater, err := zlib.NewReader(bytes.NewReader(stream[1]))
		if err != nil {
			continue // not a page
		}
		for _, piece := range pdfString.FindAllSubmatch(must(io.ReadAll(inflater)), -1) {
			raw := []byte(unescape.Replace(string(piece[1])))
			units := make([]uint16, len(raw)/2)
			must(binary.Decode(raw, binary.BigEndian, units))
			text.WriteString(string(utf16.Decode(units)) + "\n")
		}
	}
	return text.String()
}

func TestWorkbookSheets(t *testing.T) {
	book := workbookOf(t, reportOf(ordinary(t), nil))
	const sheets = "Summary, Differences, Unpaired rows, Explained, Side by side, Columns"
	expect(t, strings.Join(book.GetSheetList(), ", "), sheets)
	expectIn(t, sheetText(book, "Summary"),
		"✗ DIFFER: 6 open differences, 1 explained",
		"Match rate|66.67% paired, 34.78% overall",
		"left|bonds-a.csv|5|1|1",
		"Reviewed by",
	)
	expectIn(t, sheetText(book, "Differences"), "|3|amount|value|7|8|1|DIVERGENT|FEE: the fee of 0.5|4|4|{")
	expectIn(t, sheetText(book, "Unpaired rows"), "|007|left|6|right|DIVERGENT|Bond|3|2027-05-31|B|{")
	expectIn(t, sheetText(book, "Explained"), "|ROLLED|moved to a business day|analyst|2027-01-04|2027-02-04|3|3\n")
	expectIn(t, sheetText(book, "Side by side"), "\n2|Beta|10|10.00|2027-02-28|2027-03-01\n")

	var fills []string
	for _, cell := range []string{"B3", "C3", "D3", "F3"} {
		fills = append(fills, fmt.Sprint(must(book.GetStyle(must(book.GetCellStyle("Side by side", cell)))).Fill.Color))
	}
	expect(t, strings.Join(fills, ""), fmt.Sprintf("[%s][%[1]s][][%s]", output.PaleRed, output.PaleGreen))
	if _, drawn := book.Pkg.Load("xl/charts/chart1.xml"); !drawn {
		t.Error("the workbook has no chart")
	}
}

func TestWorkbookShowsASpellingDifference(t *testing.T) {
	book := workbookOf(t, reportOf(fixtures["repeated and empty keys, strictly"](t), nil))
	for cell, want := range map[string]string{"F2": "1.0", "G2": "1"} {
		got := must(book.GetCellValue("Differences", cell))
		if got != want || must(book.GetCellType("Differences", cell)) != excelize.CellTypeInlineString {
			t.Errorf("%s is %q, want the text %q", cell, got, want)
		}
	}
}

func TestASourceFormatNeverRoundsADifferenceAway(t *testing.T) {
	for code, want := range map[string]bool{
		"#,##0.000": true,
		"0.0000":    true,
		"0.00":      false,
		"0":         false,
		"0.000,":    false,
		"0.000%":    false,
	} {
		if got := showsAll(code, numberCell("1.004").Value); got != want {
			t.Errorf("%s: got %t", code, got)
		}
	}
}

func TestFilteredReportSaysSo(t *testing.T) {
	r := ordinary(t)
	d := inFull(reportOf(r, []int{4, 1}))
	for _, format := range Formats {
		data := rendered(t, format, d)
		text := string(data)
		switch format {
		case output.PDF:
			text = pdfText(data)
		case output.XLSX:
			book := workbookOf(t, d)
			text = sheetText(book, "Summary") + sheetText(book, "Differences")
		case output.Parquet:
			text = fmt.Sprint(flatReaders[format](data))
		}
		ids := anID.FindAllString(text, -1)
		if !strings.Contains(text, "filtered") || fmt.Sprint(ids) != "[cca4c5ba016d16a5 9bb75f74b21e86b5]" {
			t.Errorf("%s lists %v, or does not say that it is filtered", format, ids)
		}
	}
	if got := resultOf(t, reportOf(r, []int{})); got.Result != "differ" || got.Open != 6 || len(got.Differences) != 0 {
		t.Errorf("a filter that matches nothing gave %+v", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	d := reportOf(awkward(t), nil)
	expectIn(t, string(rendered(t, output.CSV, d)), ",'=SUM(A1:A9),", ",'@name,", ",'-2+3,")
	expectIn(t, string(rendered(t, output.Markdown, d)),
		"a\\|b \\*c\\* \\[d\\](e) \\`f\\` \\_g\\_",
		`\</script\>\<img`,
		"two↵lines",
		`\<b\>=x\</b\>`,
	)
	expectIn(t, pdfText(rendered(t, output.PDF, d)),
		"[U+6771][U+4EAC] [U+1F600]",
		"red [U+001B][31m",
		"is written as its Unicode number",
	)
	for _, format := range []Format{
		output.Text, output.Markdown, output.JSON, output.JSONLines, output.HTML, output.JUnit,
	} {
		if text := string(rendered(t, format, d)); strings.ContainsAny(text, "\x1b\a\u009b") {
			t.Errorf("%s has a control character", format)
		}
	}
	book := workbookOf(t, d)
	formula := must(book.GetCellFormula("Differences", "E2"))
	if formula != "" || must(book.GetCellValue("Differences", "E2")) != awkwardTexts[0] {
		t.Errorf("E2 is not the text %s; its formula is %q", awkwardTexts[0], formula)
	}
}

func numbered(rows, columns int, text string) *Document {
	t := output.Table{Name: "Numbers"}
	for c := range columns {
		t.Columns = append(t.Columns, fmt.Sprintf("heading%d", c))
	}
	t.Rows = func(yield func([]output.Cell) error) error {
		for r := range rows {
			row := make([]output.Cell, columns)
			for c := range row {
				row[c] = output.TextCell(fmt.Sprintf("r%dc%d%s", r, c, text))
			}
			if err := yield(row); err != nil {
				return err
			}
		}
		return nil
	}
	return OfTable(t)
}

func TestPDFSaysWhatItLeavesOut(t *testing.T) {
	text := pdfText(rendered(t, output.PDF, inFull(numbered(fullRows+1, 1, ""))))
	expectIn(t, text, "Only the first 50,000 of 50,001 rows are listed.", "r49999c0\n")
	pages := strings.Count(text, "\nPage ")
	if headers := strings.Count(text, "heading0\n"); pages < 2 || headers != pages {
		t.Errorf("%d pages have %d headers", pages, headers)
	}
	expectIn(t, text, fmt.Sprintf("Page 2 of %d\n", pages))
	expectIn(t, pdfText(rendered(t, output.PDF, numbered(1, 1, strings.Repeat("東", 100)))), "1 long value is cut short.")
}

func TestPDFKeepsEveryColumnOfAWideTable(t *testing.T) {
	text := pdfText(rendered(t, output.PDF, numbered(2, 83, "")))
	for c := range 83 {
		expectIn(t, text, fmt.Sprintf("heading%d\n", c), fmt.Sprintf("r1c%d\n", c))
	}
}

func TestAnotherKindOfReport(t *testing.T) {
	d := numbered(1, 1, "")
	expect(t, string(rendered(t, output.Markdown, d)), "# Numbers\n\n| heading0 |\n|---|\n| r0c0 |\n")
	expectIn(t, string(rendered(t, output.JUnit, d)), `tests="1" failures="0"`, "r0c0")
	expect(t, strings.Join(workbookOf(t, d).GetSheetList(), ", "), "Numbers")

	d.Headline = Headline{Word: "NOT YET", Text: "3 of 10 days", Failed: true}
	d.Totals = []output.Total{{Name: "streak", Value: countCell(3000)}, {Name: "since", Value: dateCell(today)}}
	expectIn(t, string(rendered(t, output.JSON, d)), `"streak": 3000,`, `"since": "2027-01-04",`, `{"heading0": "r0c0"}`)
	expectIn(t, string(rendered(t, output.JUnit, d)), `<failure message="3 of 10 days">`)
	expectIn(t, pdfText(rendered(t, output.PDF, d)), "NOT YET: 3 of 10 days")
	expect(t, strings.Join(workbookOf(t, d).GetSheetList(), ", "), "Summary, Numbers")
}

var errFull = errors.New("the disk is full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestEveryFormatReportsAFailure(t *testing.T) {
	large := reportOf(many(t, 2*batch), nil)
	for _, format := range Formats {
		if err := Write(t.Context(), fullDisk{}, format, large); !errors.Is(err, errFull) {
			t.Errorf("%s on a full disk: %v", format, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		rows := numbered(10, 2, "").Data
		interrupted := output.Table{Columns: rows.Columns, Rows: func(yield func([]output.Cell) error) error {
			return rows.Rows(func(row []output.Cell) error { defer cancel(); return yield(row) })
		}}
		err := writeFile(ctx, "out/report", format, OfTable(interrupted), nil)
		if !errors.Is(err, context.Canceled) || len(must(os.ReadDir("out"))) > 0 {
			t.Errorf("%s, interrupted: got %v, and the files %v", format, err, must(os.ReadDir("out")))
		}
		cancel()
	}
}

func TestExport(t *testing.T) {
	r := ordinary(t)
	for _, extension := range Extensions() {
		if err := Export(t.Context(), r.Job, "Report"+strings.ToUpper(extension), reportOf(r, nil), nil); err != nil {
			t.Error(err)
		}
	}
	expectIn(t, string(must(os.ReadFile("Report.JUNIT.XML"))), "<testsuites")
	expectIn(t, string(must(os.ReadFile("Report.XML"))), "<rows")
	for path, want := range map[string]string{
		"./bonds-a.csv": "one of the inputs",
		"report.xslx":   `did you mean ".xlsx"?`,
		"csv":           "has no extension",
	} {
		expectIn(t, fmt.Sprint(Export(t.Context(), r.Job, path, reportOf(r, nil), nil)), want)
	}
	expectIn(t, string(must(os.ReadFile("bonds-a.csv"))), "1,Alpha,1.50")
	_, err := Formats.Named("jsno")
	expectIn(t, fmt.Sprint(err), `did you mean "json"?`)
	for _, format := range Formats {
		expect(t, string(must(Formats.Named(string(format)))), string(format))
	}
}
