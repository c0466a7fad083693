package reconcile_test

import (
	"archive/zip"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
)

func init() {
	const sheet = grid | hasFormulas
	for name, f := range map[string]struct {
		reader, extension string
		markup            markup
		save              func(text string, w io.Writer)
	}{
		"OpenDocument":      {"ods", "ods", openDocument, saveAsContent},
		"flat OpenDocument": {"fods", "fods", openDocument, saveAsText},
		"SpreadsheetML":     {"spreadsheetml", "xls", spreadsheetML, saveAsText},
	} {
		write := func(twoSheets bool) func(*feed, string) {
			return inFile(func(feed *feed, w io.Writer) { f.save(f.markup.spell(feed, twoSheets), w) })
		}
		formats[name] = format{reader: f.reader, extension: f.extension, holds: sheet, write: write(false)}
		formats[name+", two sheets"] = format{extension: f.extension, holds: sheet | hasOtherSheet, write: write(true)}
	}
	formats["HTML"] = format{reader: "html", extension: "xls", holds: grid, write: inFile(asPage)}
}

// markup has the patterns by which a format spells each part of a workbook.
type markup struct{ book, sheet, hiddenSheet, row, text, number, formula string }

var (
	openDocument = markup{
		book: `<document mimetype="application/vnd.oasis.opendocument.spreadsheet">` +
			`<styles><style name="h" family="table"><table-properties display="false"/></style></styles>` +
			`<body><spreadsheet>%s</spreadsheet></body></document>`,
		sheet:       `<table name="%s">%s</table>`,
		hiddenSheet: `<table name="%s" style-name="h">%s</table>`,
		row:         `<table-row>%s</table-row>`,
		text:        `<table-cell value-type="string"><p>%s</p></table-cell>`,
		number:      `<table-cell value-type="float" value="%s"/>`,
		formula:     `<table-cell formula="of:=%s" value-type="float" value="0"/>`,
	}
	spreadsheetML = markup{
		book:  `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">%s</Workbook>`,
		sheet: `<Worksheet Name="%s"><Table>%s</Table></Worksheet>`,
		hiddenSheet: `<Worksheet Name="%s"><Table>%s</Table>` +
			`<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>`,
		row:     `<Row>%s</Row>`,
		text:    `<Cell><Data Type="String">%s</Data></Cell>`,
		number:  `<Cell><Data Type="Number">%s</Data></Cell>`,
		formula: `<Cell Formula="=%s"><Data Type="Number">0</Data></Cell>`,
	}
)

func (m markup) spell(f *feed, twoSheets bool) string {
	last := map[int]string{len(f.above): fmt.Sprintf(m.text, "gross")}
	for i := range f.rows {
		last[len(f.above)+1+i] = fmt.Sprintf(m.formula, f.formulas[i])
	}
	sheets := fmt.Sprintf(m.sheet, "Sheet1", m.rows(f.lines(), last))
	if twoSheets {
		sheets += fmt.Sprintf(m.hiddenSheet, "More", m.rows(f.otherSheet, nil))
	}
	return fmt.Sprintf(m.book, sheets)
}

// rows spells lines, some of which get one more cell.
func (m markup) rows(lines [][]string, last map[int]string) string {
	var rows strings.Builder
	for y, line := range lines {
		var cells strings.Builder
		for x, text := range line {
			pattern := m.text
			if _, err := strconv.ParseFloat(text, 64); err == nil && x == amountColumn {
				pattern = m.number
			}
			fmt.Fprintf(&cells, pattern, html.EscapeString(text))
		}
		fmt.Fprintf(&rows, m.row, cells.String()+last[y])
	}
	return rows.String()
}

func saveAsText(text string, w io.Writer) { must(io.WriteString(w, text)) }

func saveAsContent(text string, w io.Writer) {
	archive := zip.NewWriter(w)
	saveAsText("application/vnd.oasis.opendocument.spreadsheet", must(archive.Create("mimetype")))
	saveAsText(text, must(archive.Create("content.xml")))
	check(archive.Close())
}

// asPage has what is above the header in a table that places the one with the rows, and the trailer as a paragraph.
func asPage(f *feed, w io.Writer) {
	page := markup{row: "<tr>%s", text: "<td>%s", number: "<td align=right>%s"}
	rows := page.rows(append([][]string{f.header}, f.rows...), nil)
	fmt.Fprintf(w, "<html><table>%s<tr><td><table>%s</table></table><p>%s",
		page.rows(f.above, nil), rows, strings.Join(f.trailer, " "))
}
