package xlsx

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

const oneRow = `<row><c t="s"><v>0</v></c><c s="1"><v>45366</v></c></row>`

func TestFormsOfWorkbook(t *testing.T) {
	const usual = "A1 text zero; B1 date 2024-03-15 as mm-dd-yy"
	plain := bookOf(oneRow)
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) parts {
		encoded := parts{}
		for name, content := range plain {
			encoded[name], _ = unicode.UTF16(order, mark).NewEncoder().String(content)
		}
		return encoded
	}
	strict := parts{}
	for name, content := range plain {
		strict[name] = strings.ReplaceAll(content, relationKind, "http://purl.oclc.org/ooxml/officeDocument/relationships/")
	}
	for _, c := range []struct {
		why   string
		parts parts
		want  string
	}{
		{"strict", strict, usual},
		{"UTF-16", utf16(unicode.LittleEndian, unicode.UseBOM), usual},
		{"UTF-16 without a mark", utf16(unicode.BigEndian, unicode.IgnoreBOM), usual},
		{"parts have any name", parts{
			"_rels/.rels":   relations("officeDocument", "/Book/Main.xml"),
			`book\main.xml`: plain["xl/workbook.xml"],
			"book/_rels/MAIN.xml.rels": relations(
				"worksheet", `..\my%20data.xml`,
				"styles", "/looks",
				"sharedStrings", "./words.xml",
			),
			"my data.xml":    plain[sheetPart],
			"looks":          plain["xl/styles.xml"],
			"book/words.xml": plain["xl/sharedStrings.xml"],
			sheetPart:        "<worksheet/>",
		}, usual},
		{
			"no styles or strings",
			bookOf(`<row><c s="1"><v>7</v></c></row>`).with("xl/styles.xml", "").with("xl/sharedStrings.xml", ""),
			"A1 number 7",
		},
		{"a built-in format can be redefined, and general is general in any case", plain.with("xl/styles.xml",
			`<styleSheet><numFmts><numFmt numFmtId="14" formatCode="GENERAL"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>`+
				`</cellXfs></styleSheet>`),
			"A1 text zero; B1 number 45366"},
	} {
		if got, err := dump(c.parts.zipped(t)); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.why, got, err)
		}
	}
}

func TestSheetsAreWorksheetsInTabOrder(t *testing.T) {
	book, err := open(bookOf(oneRow).
		with("xl/workbook.xml", `<workbook><sheets><sheet name="Chart" r:id="r2"/><sheet name="Old" `+
			`state="veryHidden" r:id="r1"/><sheet name="P&amp;L" r:id="r0"/></sheets></workbook>`).
		with("xl/_rels/workbook.xml.rels", relations("worksheet", "worksheets/sheet1.xml", "worksheet", "blank.xml",
			"chartsheet", "chart.xml")).
		with("xl/blank.xml", `<worksheet><sheetData><row><c s="1"/><c t="str"><v> </v></c></row></sheetData></worksheet>`).
		zipped(t))
	must(t, err)
	var got []string
	for _, sheet := range book.Sheets() {
		filled, err := workbook.Filled(book, sheet)
		must(t, err)
		got = append(got, fmt.Sprintf("%s hidden=%v filled=%v", sheet.Name, sheet.Hidden, filled))
	}
	if want := "[Old hidden=true filled=false P&L hidden=false filled=true]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestRefusals(t *testing.T) {
	plain := bookOf(oneRow)
	whole := plain.zipped(t)
	// The stated size of a part lies 22 bytes before its name in the zip's directory.
	bomb := bytes.Clone(whole)
	binary.LittleEndian.PutUint32(bomb[bytes.LastIndex(bomb, []byte(sheetPart))-22:], 1<<31)
	longText := plain.with("xl/sharedStrings.xml", "<sst><si><t>"+strings.Repeat("x", 1<<20)+"</t></si></sst>")
	for _, c := range []struct {
		why  string
		file []byte
		want string
	}{
		{"cut short", whole[:len(whole)-30], "truncated"},
		{"a changed digit", bytes.Replace(whole, []byte("45366"), []byte("45367"), 1), "checksum"},
		{"a changed string", bytes.Replace(whole, []byte("zero"), []byte("hero"), 1), "checksum"},
		{"text under a workbook's name", []byte("id,name\n"), "not a workbook"},
		{"some other zip", parts{"a.csv": "id"}.zipped(t), "holds no workbook"},
		{"a text document", plain.with("xl/workbook.xml", "<document/>").zipped(t), "holds no workbook"},
		{"no sheets", plain.with("xl/workbook.xml", "<workbook/>").zipped(t), "no worksheet"},
		{
			"a lost sheet",
			plain.with(sheetPart, "").zipped(t),
			`sheet "Data": the workbook is damaged: its part /xl/worksheets/sheet1.xml is missing`,
		},
		{"two versions of a sheet", plain.with(strings.ToUpper(sheetPart), "<worksheet/>").zipped(t), "two parts named"},
		{
			"an unfinished sheet",
			plain.with(sheetPart, "<worksheet><sheetData>"+oneRow).zipped(t),
			"after row 1, the XML is malformed",
		},
		{"a broken cell", bookOf(`<row r="4"><c r="B4"><v>1</c></row>`).zipped(t), "cell B4: the workbook is damaged"},
		{
			"a string out of range",
			bookOf(`<row r="2"><c r="C2" t="s"><v>3</v></c></row>`).zipped(t),
			`sheet "Data": cell C2: the workbook is damaged: it refers to shared string 3, but there are 3`,
		},
		{
			"a cell with two values",
			bookOf(`<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>`).zipped(t),
			"stored twice",
		},
		{
			"a column past the limit",
			bookOf(`<row><c r="ZZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`).zipped(t),
			"more columns than the limit",
		},
		{"a part that unpacks too far", bomb, "unpacks to more than"},
	} {
		if _, err := dump(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.why, err, c.want)
		}
	}
	book, err := open(longText.with(sheetPart, bookOf(strings.Repeat(oneRow, 400))[sheetPart]).zipped(t))
	must(t, err)
	_, err = book.Read(t.Context(), book.Sheets()[0], nil, func(int, []table.Cell) error { return nil })
	if !errors.Is(err, table.ErrUnpacksTooFar) {
		t.Errorf("one long string in every row: got %v", err)
	}
}

func TestProgressAndStopping(t *testing.T) {
	const rows = 50_000
	book, err := open(bookOf(strings.Repeat(oneRow, rows)).zipped(t))
	must(t, err)
	var progress table.Progress
	last := 0
	_, err = book.Read(t.Context(), book.Sheets()[0], &progress, func(number int, _ []table.Cell) error {
		last = number
		return nil
	})
	must(t, err)
	if done, expected := progress.Bytes(); done != expected || done < rows || last != rows {
		t.Errorf("%d of %d bytes, and %d rows", done, expected, last)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = book.Read(ctx, book.Sheets()[0], nil, func(number int, _ []table.Cell) error {
		cancel()
		last = number
		return nil
	})
	if !errors.Is(err, context.Canceled) || last == rows {
		t.Errorf("cancelled: got %v after %d rows", err, last)
	}
}
