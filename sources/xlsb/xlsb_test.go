package xlsb

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
)

type u = []uint32

var (
	record = bifftest.XLSBRecord
	join   = bifftest.Bytes
	wide   = bifftest.Wide
	seven  = join(0x1e, uint16(7))
)

const (
	mainPart    = "xl/workbook.bin"
	stylesPart  = "xl/styles.bin"
	stringsPart = "xl/sharedStrings.bin"
	sheetPart   = "xl/worksheets/sheet1.bin"
)

// bookOf has one sheet, with a row of cells and then some records.
func bookOf(cells []any, records ...[]byte) bifftest.Book {
	return bifftest.Book{Sheets: []bifftest.Sheet{{Name: "S", Rows: [][]any{cells}, Records: slices.Concat(records...)}}}
}

func sheetOf(records ...[]byte) bifftest.Parts { return bookOf(nil, records...).Parts() }

func uncalculated(book bifftest.Book) bifftest.Book {
	book.Uncalculated = true
	return book
}

func with(parts bifftest.Parts, name string, content []byte) bifftest.Parts {
	parts[name] = content
	return parts
}

func row(index uint32) []byte { return record(brtRowHdr, index, [13]byte{}) }

func open(file []byte) (*Book, error) {
	return Open(context.Background(), bytes.NewReader(file), int64(len(file)))
}

// dump lists a workbook's cells, or gives the error.
func dump(file []byte) string {
	book, err := open(file)
	if err != nil {
		return err.Error()
	}
	text, err := bifftest.Dump(book)
	if err != nil {
		return err.Error()
	}
	return text
}

type example struct {
	name  string
	parts bifftest.Parts
	want  string
}

func soundExamples() []example {
	from1904 := bookOf([]any{bifftest.Styled{Value: 1, Code: "d/m/y"}})
	from1904.From1904 = true
	formula := func(result any) any { return bifftest.Formula{Tokens: seven, Result: result} }
	ofFirst := record(brtFmlaNum, u{0, 0}, 0.0, uint16(8), u{5}, 0x01, u{0, 4, 0})
	withNames := bifftest.Formula{Tokens: join(0x5a, uint16(0), u{0}, uint16(0), 0x43, u{1}, 0x05), Result: 0.0}
	return []example{
		{"every kind of cell", bifftest.Sample().Parts(), bifftest.SampleDump},
		{"the 1904 system", from1904.Parts(), "S: A1 date 1904-01-02 as d/m/y"},
		{
			"short cells, which follow their neighbour",
			bookOf([]any{nil, "a"}, record(brtShortBlank, u{0}), record(brtShortIsst, u{0, 0}), record(16, u{0}, 1.5)).Parts(),
			"S: B1 text a; D1 text a; E1 number 1.5",
		},
		{"text with fonts", sheetOf(record(brtCellRString, u{0, 0}, 1, wide("bold"), u{1, 0})), "S: A1 text bold"},
		{
			"formulas never calculated",
			uncalculated(bookOf([]any{formula(0.0), formula(""), formula(false), formula(7.0), formula("x")})).Parts(),
			"S: A1 text =7; B1 text =7; C1 text =7; D1 number 7; E1 text x",
		},
		{
			"a shared formula never calculated",
			uncalculated(bookOf(nil,
				ofFirst, record(brtShrFmla, u{0, 1, 0, 0, 7}, 0x4c, u{0}, uint16(0xc001), u{0}), row(1), ofFirst,
			)).Parts(),
			"S: A1 text =B1; A2 text =B2",
		},
		{
			"a formula with names",
			uncalculated(bookOf([]any{withNames})).Parts(
				record(brtSupSelf), record(brtExternSheet, u{1, 0, 0, 0}), record(brtName, [9]byte{}, wide("fx")),
			),
			"S: A1 text =S!$A$1*fx",
		},
	}
}

func TestSoundWorkbooks(t *testing.T) {
	long := strings.Repeat("é", 300_000)
	longer := example{
		"a record longer than any buffer",
		bookOf([]any{bifftest.Inline(long)}).Parts(),
		"S: A1 text " + long,
	}
	for _, e := range append(soundExamples(), longer) {
		if got := dump(e.parts.Zipped(zip.Deflate)); got != e.want {
			t.Errorf("%s:\n got %.1000s\nwant %.1000s", e.name, got, e.want)
		}
	}
}

func refusedExamples() []example {
	return []example{
		{"only charts", bifftest.Book{}.Parts(), "no worksheet"},
		{"a sheet with no end", with(sheetOf(), sheetPart, row(4)), "cut short after row 5"},
		{"half a record", with(sheetOf(), sheetPart, row(4)[:9]), "cut short"},
		{"a cell in no row", with(sheetOf(), sheetPart, record(brtCellRk, u{0, 0, 2})), "in no row"},
		{"half a string", with(sheetOf(), stringsPart, record(brtSSTItem, 0, u{9})), "cut short"},
		{"rows out of order", sheetOf(row(5), row(2)), "a row after row 6 is numbered 3"},
		{
			"a missing string",
			sheetOf(record(brtCellIsst, u{1, 0, 9})),
			`sheet "S": cell B1: the workbook is damaged: it refers`,
		},
		{"half a number", sheetOf(record(brtCellReal, u{0, 0, 0})), "cut short"},
		{"a far column", sheetOf(record(brtCellRk, u{1 << 31, 0, 2})), "more columns than the limit"},
		{"a huge record", sheetOf(join(brtCellSt, 0xff, 0xff, 0xff, 0x7f)), "larger than the limit"},
	}
}

func TestRefusals(t *testing.T) {
	for _, e := range refusedExamples() {
		if got := dump(e.parts.Zipped(zip.Store)); !strings.Contains(got, e.want) {
			t.Errorf("%s:\n got %s\nwant %s", e.name, got, e.want)
		}
	}
}

func TestAChangedByteFailsTheChecksum(t *testing.T) {
	file := bookOf([]any{1.5}).Parts().Zipped(zip.Store)
	if got := dump(bytes.Replace(file, join(1.5), join(2.5), 1)); !strings.Contains(got, "checksum") {
		t.Error(got)
	}
}

func TestSharedStringsCannotBlowUp(t *testing.T) {
	book := bookOf(slices.Repeat([]any{"x"}, 1000))
	parts := with(book.Parts(), stringsPart, record(brtSSTItem, 0, wide(strings.Repeat("x", 300_000))))
	if got := dump(parts.Zipped(zip.Deflate)); !strings.Contains(got, table.ErrUnpacksTooFar.Error()) {
		t.Errorf("%.200s", got)
	}
}

func TestReadingCountsProgressAndStopsWhenAsked(t *testing.T) {
	book, err := open(bifftest.Sample().XLSB())
	if err != nil {
		t.Fatal(err)
	}
	var progress table.Progress
	ctx, cancel := context.WithCancel(t.Context())
	_, err = book.Read(ctx, book.Sheets()[0], &progress, func(int, []table.Cell) error {
		cancel()
		return nil
	})
	if done, _ := progress.Bytes(); !errors.Is(err, context.Canceled) || done == 0 {
		t.Errorf("%v after %d", err, done)
	}
}

// FuzzXLSB changes the binary parts, and then puts them in a sound zip file.
func FuzzXLSB(f *testing.F) {
	for _, e := range slices.Concat(soundExamples(), refusedExamples(), formulaExamples()) {
		f.Add(e.parts[mainPart], e.parts[stylesPart], e.parts[stringsPart], e.parts[sheetPart])
	}
	const linksPart = "xl/_rels/workbook.bin.rels"
	links := sheetOf()[linksPart]
	f.Fuzz(func(t *testing.T, main, styles, shared, sheet []byte) {
		parts := bifftest.Parts{linksPart: links, mainPart: main, stylesPart: styles, stringsPart: shared, sheetPart: sheet}
		book, err := open(parts.Zipped(zip.Store))
		if err != nil {
			return
		}
		if err := bifftest.CheckPromises(book); err != nil {
			t.Fatal(err)
		}
	})
}
