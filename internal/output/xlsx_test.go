package output

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/internal/table"
)

func opened(t *testing.T, data []byte) *excelize.File {
	book := checked(excelize.OpenReader(bytes.NewReader(data)))
	t.Cleanup(func() { _ = book.Close() })
	return book
}

func TestWorkbookCells(t *testing.T) {
	percent := read("0.25", table.TypeNumber)
	percent.Format = table.FormatOf("0%")
	plain := func(text string) Cell { return read(text, table.Untyped) }
	tests := []struct {
		why        string
		cell       Cell
		shown, raw string // raw is empty for text
	}{
		{"money keeps its places", plain("-1.50"), "-1.50", "-1.5"},
		{
			"fifteen digits are exact, and not shown with an exponent",
			plain("123456789012345"),
			"123456789012345",
			"123456789012345",
		},
		{"a sixteenth digit would be lost", plain("1234567890.123456"), "1234567890.123456", ""},
		{"leading zeros are not significant", plain("0.000000000000000012"), "0.000000000000000012", "1.2E-17"},
		{"a code is not a number", plain("007"), "007", ""},
		{"a workbook's text stays text", read("12", table.TypeText), "12", ""},
		{"a workbook's format is kept", percent, "25%", "0.25"},
		{"a date is a date", plain("2027-01-31"), "2027-01-31", "46418"},
		{
			"a time is never cut down to the second before",
			plain("2027-01-31 08:00:00"),
			"2027-01-31 08:00:00",
			"46418.3333333334",
		},
		{"Excel has no offsets", plain("2027-01-31T08:00:00+01:00"), "2027-01-31T08:00:00+01:00", ""},
		{"Excel has no microseconds", plain("2027-01-31T08:00:00.000001"), "2027-01-31T08:00:00.000001", ""},
		{"Excel has no early dates", plain("1899-12-31"), "1899-12-31", ""},
		{"elapsed time passes a day", read("36:00:00", table.TypeDate), "36:00:00", "1.5"},
		{"a ratio is not a time", plain("1:30"), "1:30", ""},
		{"a boolean is one", read("true", table.TypeBool), "TRUE", "1"},
		{"a formula stays text", plain("=1+1"), "=1+1", ""},
		{"XML forbids most control characters", plain("a\x01\tb"), "a␁\tb", ""},
		{"Excel would decode this", plain("_x0041_"), "_x0041_", ""},
	}
	var cells []Cell
	for _, test := range tests {
		cells = append(cells, test.cell)
	}
	book := opened(t, written(t, XLSX, oneColumn(cells...), Options{}))
	for i, test := range tests {
		name := cellName(1, i+2, false)
		shown := checked(book.GetCellValue("Data", name))
		raw := ""
		if checked(book.GetCellType("Data", name)) != excelize.CellTypeInlineString {
			raw = checked(book.GetCellValue("Data", name, excelize.Options{RawCellValue: true}))
		}
		if shown != test.shown || raw != test.raw {
			t.Errorf("%s: got %q stored as %q, want %q stored as %q", test.why, shown, raw, test.shown, test.raw)
		}
	}
	if panes := checked(book.GetPanes("Data")); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v", panes)
	}
	got := fmt.Sprint(book.GetDefinedName())
	want := fmt.Sprintf("'Data'!$A$1:$A$%d", len(tests)+1)
	if !strings.Contains(got, want) {
		t.Errorf("no filter covers %s: %s", want, got)
	}
}

func TestLongTextIsKeptWhole(t *testing.T) {
	fits := strings.Repeat("é", excelize.TotalCellChars)
	long := strings.Repeat("😀", 40_000)
	book := opened(t, written(t, XLSX, oneColumn(TextCell(fits), TextCell(long)), Options{}))
	rows := checked(book.GetRows("Data"))
	if rows[1][0] != fits || !strings.Contains(rows[2][0], `row 1 of the sheet "Long text"`) {
		t.Errorf("got %.90q and %.90q", rows[1][0], rows[2][0])
	}
	if got := strings.Join(checked(book.GetRows("Long text"))[0], ""); got != long {
		t.Errorf("the pieces make %d bytes, want %d", len(got), len(long))
	}
}

func TestRowsContinueOnAnotherSheet(t *testing.T) {
	var out bytes.Buffer
	err := WriteWorkbook(t.Context(), &out, "", func(b *Workbook) error {
		b.sheetRows = 2
		return b.AddTable(t.Context(), oneColumn(untyped("1", "2", "3", "4")...), 0)
	})
	book := opened(t, checked(&out, err).Bytes())
	got := fmt.Sprint(book.GetSheetList(), checked(book.GetRows("Data")), checked(book.GetRows("Data (2)")))
	if want := "[Data Data (2)] [[a] [1] [2]] [[a] [3] [4]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALateNumberStillWidensItsColumn(t *testing.T) {
	const long = "123456789012345"
	cells := untyped(append(slices.Repeat([]string{"1"}, lookAhead+1), long)...)
	book := opened(t, written(t, XLSX, oneColumn(cells...), Options{}))
	width, area := checked(book.GetColWidth("Data", "A")), checked(book.GetSheetDimension("Data"))
	if int(width) <= len(long) || area != "A1:"+cellName(1, len(cells)+1, false) {
		t.Errorf("the column is %v wide, and the sheet covers %s", width, area)
	}
}

func TestColumnsContinueOnAnotherSheet(t *testing.T) {
	names := append(slices.Repeat([]string{""}, excelize.MaxColumns), "last")
	book := opened(t, written(t, XLSX, TableOf("Data", names, [][]Cell{untyped(names...)}), Options{}))
	if got := fmt.Sprint(checked(book.GetRows("Data (2)"))); got != "[[last] [last]]" {
		t.Errorf("got %s", got)
	}
}

func TestAnyNameMakesASheet(t *testing.T) {
	for name, want := range map[string]string{
		"":                      "rows",
		"'a/b[1]'":              "a b 1",
		"history":               "history rows",
		strings.Repeat("😀", 20): strings.Repeat("😀", 15),
	} {
		if got := opened(t, written(t, XLSX, TableOf(name, nil, nil), Options{})).GetSheetName(0); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

// noise returns cells that take so many bytes even when they are compressed.
func noise(size int) (cells []Cell) {
	source := rand.NewChaCha8([32]byte{})
	random := make([]byte, 10_000)
	for range size/len(random) + 1 {
		_, _ = source.Read(random)
		cells = append(cells, TextCell(hex.EncodeToString(random)))
	}
	return cells
}

func TestASheetOfManyPiecesIsWhole(t *testing.T) {
	cells := noise(mostHeld + pieceSize)
	data := written(t, XLSX, oneColumn(cells...), Options{})
	// This reader tests the checksum.
	parts := checked(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	rest := checked(fs.ReadFile(parts, "xl/worksheets/sheet1.xml"))
	for i, cell := range cells {
		var found bool
		if _, rest, found = bytes.Cut(rest, cell.Text); !found {
			t.Fatalf("row %d is missing, or out of order", i)
		}
	}
}

func TestNoTemporaryFileOutlivesACancellation(t *testing.T) {
	held := scratchtest.Confine(t)
	ctx, cancel := context.WithCancel(t.Context())
	err := WriteWorkbook(ctx, io.Discard, "", func(b *Workbook) error {
		defer cancel()
		err := b.AddTable(ctx, oneColumn(noise(mostHeld+(mostCompressors+1)*pieceSize)...), 0)
		if len(held()) == 0 {
			t.Error("the sheet was too small to need a temporary file")
		}
		return err
	})
	if left := held(); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

// BenchmarkWideTable writes 69,783 rows of 83 columns: text, numbers and dates by turns.
func BenchmarkWideTable(b *testing.B) {
	const rows, columns, variety = 69_783, 83, 9973
	var texts []string
	for n := range variety {
		texts = append(
			texts,
			fmt.Sprint("Client ", n*7919%variety),
			fmt.Sprintf("%d.%02d", n*31, n%100),
			fmt.Sprintf("2027-%02d-%02d", n%12+1, n%28+1),
		)
	}
	cells := untyped(texts...)
	row := make([]Cell, columns)
	from := Table{
		Columns: distinct(slices.Repeat([]string{"column"}, columns)),
		Rows: func(yield func([]Cell) error) error {
			for r := range rows {
				for c := range row {
					row[c] = cells[(r*(c+1)+c)%variety*3+c%3]
				}
				if err := yield(row); err != nil {
					return err
				}
			}
			return nil
		},
	}
	for _, format := range TableFormats {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := WriteTable(b.Context(), io.Discard, format, from, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
