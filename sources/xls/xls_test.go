package xls

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
	"github.com/tieout-dev/tieout/sources/xlsx"
)

type u = []uint16

var (
	record = bifftest.XLSRecord
	join   = bifftest.Bytes
	seven  = join(0x1e, u{7})
)

// bookOf has one sheet of the given records.
func bookOf(records ...[]byte) bifftest.Book {
	return bifftest.Book{Sheets: []bifftest.Sheet{{Name: "S", Records: slices.Concat(records...)}}}
}

func sheetOf(records ...[]byte) []byte { return bookOf(records...).Stream(biff.Version8) }

func rowOf(cells ...any) bifftest.Book {
	return bifftest.Book{Sheets: []bifftest.Sheet{{Name: "S", Rows: [][]any{cells}}}}
}

// bare is a sheet with no workbook around it, as simple exporters write.
func bare(version uint16, records ...[]byte) []byte {
	return join(record(recordBOF, u{version, 0x10, 0, 0}), slices.Concat(records...), record(recordEOF))
}

func formula(row, flags uint16, result any, tokens []byte) []byte {
	return record(recordFormula, u{row, 0, 0}, result, u{flags, 0, 0, uint16(len(tokens))}, tokens)
}

// dump lists a workbook's cells, or gives the error.
func dump(file []byte) string {
	book, err := Open(context.Background(), file, unicode.UTF8)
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
	name string
	file []byte
	want string
}

func soundExamples() []example {
	from1904 := rowOf(bifftest.Styled{Value: 1, Code: "d/m/y"})
	from1904.From1904 = true
	uncalculated := rowOf(
		bifftest.Formula{Tokens: seven, Result: 0.0}, bifftest.Formula{Tokens: seven, Result: ""},
		bifftest.Formula{Tokens: seven, Result: false}, bifftest.Formula{Tokens: seven, Result: 7.0},
	)
	uncalculated.Uncalculated = true
	ofFirst := join(0x01, u{0, 0})
	number := func(row, column uint16, f float64) []byte { return record(recordNumber, u{row, column, 0}, f) }
	shared := func(n uint16) []byte { return record(recordLabelSST, u{0, n, 0, n, 0}) }
	return []example{
		{"every kind of cell", bifftest.Sample().XLS(), bifftest.SampleDump},
		{"Excel 95", bifftest.Container("Book", bifftest.Sample().Stream(biff.Version5)), bifftest.SampleDump},
		{"no container", bifftest.Sample().Stream(biff.Version8), bifftest.SampleDump},
		{"the 1904 system", from1904.XLS(), "S: A1 date 1904-01-02 as d/m/y"},
		{"a code page", rowOf("\xc4\xe0").Stream(biff.Version5, record(recordCodePage, u{1251})), "S: A1 text Да"},
		{
			"a sheet alone",
			bare(0, record(recordLabel, u{0, 0, 0, 2}, "id"), number(1, 0, 5)),
			"Sheet1: A1 text id; A2 number 5",
		},
		{
			"neighbours in one record",
			sheetOf(record(recordMulRK, u{0, 1, 0}, int32(4<<2|2), u{0}, int32(125<<2|3), u{2})),
			"S: B1 number 4; C1 number 1.25",
		},
		{
			"cells written column by column",
			sheetOf(number(1, 1, 4), number(0, 1, 2), number(1, 0, 3), number(0, 0, 1)),
			"S: A1 number 1; B1 number 2; A2 number 3; B2 number 4",
		},
		{
			"a chart's copies of numbers are no cells",
			sheetOf(number(0, 0, 1), bare(0x600, number(0, 0, 9)), number(0, 1, 2)),
			"S: A1 number 1; B1 number 2",
		},
		{
			"strings split within text, a pair and fonts, changing width, and miscounted",
			bookOf(shared(0), shared(1), shared(2)).Stream(biff.Version8,
				record(recordSST, uint32(1), uint32(1), u{5}, 0, "a\xe9"),
				record(recordContinue, 1, u{0xd83d}),
				record(recordContinue, 1, u{0xde00}),
				record(recordContinue, 0, "z", u{1}, 0x0c, u{1}, uint32(3), "r", u{0}),
				record(recordContinue, u{0}, "xxx", u{2}, 0),
				record(recordContinue, 0, "ok"),
			),
			"S: A1 text aé😀z; B1 text r; C1 text ok",
		},
		{
			"a text result after its shared formula, and split",
			sheetOf(
				formula(0, 8, u{0, 0, 0, 0xffff}, ofFirst), record(recordShrFmla, u{0, 0, 0, 0, 3}, seven),
				record(recordString, u{2}, 0, "a"), record(recordContinue, 1, u{'青'}),
			),
			"S: A1 text a青",
		},
		{"formulas never calculated", uncalculated.XLS(), "S: A1 text =7; B1 text =7; C1 text =7; D1 number 7"},
		{
			"0 is no result of a formula that gives text",
			bare(0x600, formula(0, 0, 0.0, join(seven, seven, 0x08)), formula(1, 0, 0.0, join(seven, seven, 0x04))),
			"Sheet1: A1 text =7&7; A2 number 0",
		},
		{"a formula from xlwt", bare(0x600, formula(0, 0, u{3, 0, 0, 0xffff}, seven)), "Sheet1: A1 text =7"},
		{
			"a shared formula in a sheet that was never calculated",
			sheetOf(
				record(recordUncalced, u{0}), formula(0, 8, 0.0, ofFirst),
				record(recordShrFmla, u{0, 1, 0, 0, 5}, 0x4c, u{0, 0xc001}), formula(1, 8, 0.0, ofFirst),
			),
			"S: A1 text =B1; A2 text =B2",
		},
		{
			"a formula with names",
			bookOf(formula(0, 2, 0.0, join(0x5a, u{0, 0, 0}, 0x43, uint32(1), 0x05))).Stream(biff.Version8,
				record(recordSupBook, u{1, 0x401}), record(recordExternSheet, u{1, 0, 0, 0}),
				record(recordName, 0, 0, 0, 2, [10]byte{}, 0, "fx"),
			),
			"S: A1 text =S!$A$1*fx",
		},
	}
}

func TestSoundWorkbooks(t *testing.T) {
	for _, e := range soundExamples() {
		if got := dump(e.file); got != e.want {
			t.Errorf("%s:\n got %s\nwant %s", e.name, got, e.want)
		}
	}
}

// LibreOffice saved these from one sheet.
func TestCellsAreThoseOfXLSX(t *testing.T) {
	old, errOld := os.ReadFile("testdata/twin.xls")
	twin, errTwin := os.ReadFile("testdata/twin.xlsx")
	book, err := xlsx.Open(bytes.NewReader(twin), int64(len(twin)))
	if err := errors.Join(errOld, errTwin, err); err != nil {
		t.Fatal(err)
	}
	want, err := bifftest.Dump(book)
	if got := dump(old); got != want || err != nil {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

func TestEncodingAppliesOnlyWithoutACodePage(t *testing.T) {
	for want, globals := range map[string][]byte{"S: A1 text Д": nil, "S: A1 text Ä": record(recordCodePage, u{1252})} {
		book, err := Open(t.Context(), rowOf("\xc4").Stream(biff.Version5, globals), charmap.Windows1251)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := bifftest.Dump(book); got != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

// patched returns a copy of a file with a number written over it.
func patched(file []byte, at int, n uint32) []byte {
	file = slices.Clone(file)
	binary.LittleEndian.PutUint32(file[at:], n)
	return file
}

func refusedExamples() []example {
	sound := rowOf(1).XLS()
	const contents, sectors = 512 * 9, 512 * 10 // after the header and a stream of eight sectors
	stream := rowOf(1).Stream(biff.Version8)
	two := bifftest.Book{Sheets: []bifftest.Sheet{{Name: "A"}, {Name: "B"}}}.Stream(biff.Version8)
	first := bytes.Index(two, []byte{recordBoundSheet, 0}) + 4
	return []example{
		{"a password", bookOf().Stream(biff.Version8, record(recordFilePass, u{1})), "is encrypted"},
		{"an .xlsx with a password", bifftest.Container("EncryptedPackage", nil), "is encrypted"},
		{"Word", bifftest.Container("WordDocument", nil), "a Word document"},
		{"any other OLE file", bifftest.Container("Contents", nil), "holds no workbook"},
		{"Excel 4", record(recordBOF4, u{0, 0x10, 0}), "Excel 2, 3 or 4"},
		{"cells of Excel 2", bare(0, record(recordNumber2, [7]byte{}, 1.0)), "Excel 2, 3 or 4"},
		{"no code page", rowOf("\xe9").Stream(biff.Version5), `sheet "S": cell A1: the workbook does not say what encoding`},
		{"only charts", bifftest.Book{}.XLS(), "no worksheet"},
		{"half a file", sound[:len(sound)/2], "cut short"},
		{"a sheet with no end", stream[:len(stream)-4], "cut short"},
		{"a stream longer than its file", patched(sound, contents+128+120, 1<<31), "list of contents"},
		{"a count that overflows", patched(sound, 72, 0xddbb76ed), "list of contents"},
		{"contents that go round", patched(sound, sectors+4*8, 8), "list of contents"},
		{"an entry inside itself", patched(sound, contents+128+76, 1), "list of contents"},
		{"two sheets in one place", patched(two, first+13, binary.LittleEndian.Uint32(two[first:])), "in one place"},
		{"a sheet past the end", patched(two, first, 1<<30), "not where the workbook says"},
		{
			"a missing string",
			sheetOf(record(recordLabelSST, u{1, 1, 0, 9, 0})),
			"cell B2: the workbook is damaged: it refers",
		},
		{"half a number", sheetOf(record(recordNumber, u{0, 0, 0, 0})), "cut short"},
		{"half a text", sheetOf(record(recordLabel, u{0, 0, 0, 9}, 0, "abc")), "cut short"},
		{"a far column", sheetOf(record(recordNumber, u{0, 30000, 0}, 1.0)), "more columns than the limit"},
	}
}

func TestRefusals(t *testing.T) {
	for _, e := range refusedExamples() {
		if got := dump(e.file); !strings.Contains(got, e.want) {
			t.Errorf("%s:\n got %s\nwant %s", e.name, got, e.want)
		}
	}
}

func TestAnEndlessListOfContentsIsRefused(t *testing.T) {
	// The stream is made of empty entries, and its sectors are chained on to the list.
	const length = 2000
	entry := join([68]byte{}, []int32{-1, -1, -1}, [48]byte{})
	file := bifftest.Container("Workbook", bytes.Repeat(entry, 4*length))
	if got := dump(patched(file, 512*(length+2)+4*length, 0)); !strings.Contains(got, "list of contents") {
		t.Error(got)
	}
}

func TestSharedStringsCannotBlowUp(t *testing.T) {
	row := slices.Repeat([]any{strings.Repeat("x", 8000)}, 250)
	file := bifftest.Book{Sheets: []bifftest.Sheet{{Name: "S", Rows: slices.Repeat([][]any{row}, 150)}}}.XLS()
	book, err := Open(t.Context(), file, unicode.UTF8)
	if err == nil {
		_, err = book.Read(t.Context(), book.Sheets()[0], nil, func(int, []table.Cell) error { return nil })
	}
	if !errors.Is(err, table.ErrUnpacksTooFar) {
		t.Error(err)
	}
}

func TestReadingCountsProgressAndStopsWhenAsked(t *testing.T) {
	book, err := Open(t.Context(), bifftest.Sample().XLS(), unicode.UTF8)
	if err != nil {
		t.Fatal(err)
	}
	var progress table.Progress
	ctx, cancel := context.WithCancel(t.Context())
	_, err = book.Read(ctx, book.Sheets()[0], &progress, func(int, []table.Cell) error {
		cancel()
		return nil
	})
	if done, expected := progress.Bytes(); !errors.Is(err, context.Canceled) || done == 0 || done >= expected {
		t.Errorf("%v after %d of %d", err, done, expected)
	}
}

// FuzzXLS has seeds both in a container and without one, where changes reach the records more often.
func FuzzXLS(f *testing.F) {
	for _, e := range slices.Concat(soundExamples(), refusedExamples(), formulaExamples()) {
		f.Add(e.file)
	}
	small, err := os.ReadFile("testdata/twin.xls") // Its short streams are stored in the other way.
	if err != nil {
		f.Fatal(err)
	}
	f.Add(small)
	f.Fuzz(func(t *testing.T, file []byte) {
		book, err := Open(t.Context(), file, unicode.UTF8)
		if err != nil {
			return
		}
		if err := bifftest.CheckPromises(book); err != nil {
			t.Fatal(err)
		}
	})
}
