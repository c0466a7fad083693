package delimited

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// FuzzDelimited reads text as a whole file, and as the rows of a table in every style.
func FuzzDelimited(f *testing.F) {
	for _, seed := range []string{
		"1,2,3\n", "\"a\"\"\",\"b\nc\",\r\n,,x", " a , b\n",
		strings.Repeat("long field ", 9) + ",\"q\"," + strings.Repeat("z", 70),
		strings.Repeat(`"a ""b"", c",`, 9) + "\"\"\n",
	} {
		f.Add(seed, uint8(0))
	}
	for i, c := range dialectCases {
		f.Add(c.text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		separator := []string{",", "\t", "|", " ", "~|~", "||", "§", ";"}[choice%8]
		d := Dialect{Quotes: Choice(choice / 8 % 3), Escapes: Choice(choice / 24 % 3)}
		layout := grid.Options{NoHeader: choice >= 216, SkipFooter: int(choice / 144)}
		if got, err := readTable(text, d, layout); err == nil {
			for _, row := range got.lines {
				if len(row.cells) != len(got.lines[0].cells) || !utf8.ValidString(strings.Join(row.cells, " ")) {
					t.Fatalf("the row %q is under the header %q", row.cells, got.lines[0].cells)
				}
			}
		}
		d.Separator = separator
		checkShortCuts(t, text, d)
		checkAgainstEncodingCSV(t, text)
	})
}

// checkShortCuts holds the scanner and the splitter to the reader, which takes a byte at a time.
func checkShortCuts(t *testing.T, text string, d Dialect) {
	r := &rows{Dialect: d, file: &input.File{}, text: []byte(text), shape: shape{width: 3}}
	r.style = r.findStyle
	var rewritten, plain table.Block
	end, err := r.rewrite(0, len(text), &rewritten)
	plainEnd, done := r.cut(0, len(text), &plain)
	if done && (err != nil || end != plainEnd) {
		t.Fatalf("the scanner reached %v, and the reader %v, with the error %v", plainEnd, end, err)
	}
	for range 2 {
		var again table.Block
		if end, _ := r.cutOnce(0, len(text), &again); end != plainEnd || !slices.Equal(again.Rows, plain.Rows) {
			t.Fatalf("a later pass found %v, and the first %v", again.Rows, plain.Rows)
		}
	}
	if err != nil {
		return
	}
	s, _ := r.style()
	var want [][]string
	reader := newReader(r.text, s, r.width)
	scan := newScanner(r.text, d.Separator, 0)
	for at := 0; at < len(text); {
		row, _ := reader.row(at)
		if done {
			if scanned, err := scan.row(at); scanned != row {
				t.Fatalf("the scanner found %+v, with the error %v, and the reader %+v", scanned, err, row)
			}
		}
		if cells := reader.cells(); slices.ContainsFunc(cells, isFilled) {
			want = append(want, texts(cells))
		}
		at = row.next
	}
	checkSplitting(t, &rewritten, d.Separator, want)
	if done {
		checkSplitting(t, &plain, d.Separator, want)
	}
}

func checkSplitting(t *testing.T, block *table.Block, separator string, want [][]string) {
	if len(block.Rows) != len(want) {
		t.Fatalf("%d rows in %q, want %q", len(block.Rows), block.Data, want)
	}
	var splitter table.Splitter
	for i, span := range block.Rows {
		row := block.Row(span)
		part := table.Part{Separator: separator}
		for field := range want[i] {
			part.Fields = append(part.Fields, field)
		}
		last := len(want[i]) - 1
		if !slices.Equal(texts(splitter.Fields(separator, row)), want[i]) ||
			!slices.Equal(texts(splitter.Split(part.ProjectAll(), row)), want[i]) ||
			texts(splitter.Split(part.Project([]int{0}), row))[0] != want[i][0] ||
			texts(splitter.Split(part.Project([]int{last}), row))[0] != want[i][last] {
			t.Fatalf("%q does not split into %q", row, want[i])
		}
	}
}

func texts(cells []table.Cell) []string {
	all := make([]string, len(cells))
	for i, cell := range cells {
		all[i] = string(cell.Bytes)
	}
	return all
}

// checkAgainstEncodingCSV holds the reader to encoding/csv wherever that accepts the text.
func checkAgainstEncodingCSV(t *testing.T, text string) {
	reference := csv.NewReader(strings.NewReader(text))
	reference.FieldsPerRecord = -1
	records, err := reference.ReadAll()
	bareCR := strings.Count(text, "\r") != strings.Count(text, "\r\n")
	if err != nil || bareCR || strings.ContainsAny(text, "\x00\f") || strings.Count(text, ",") >= table.MaxColumns {
		return
	}
	reader := newReader([]byte(text), style{separator: ",", quotes: true}, 3)
	var got [][]string
	for at := 0; at < len(text); {
		row, err := reader.row(at)
		if err != nil {
			t.Fatal(err)
		}
		if row.end > at {
			cells := texts(reader.cells())
			for i, cell := range cells {
				cells[i] = strings.ReplaceAll(cell, "\r\n", "\n")
			}
			got = append(got, cells)
		}
		at = row.next
	}
	if !slices.EqualFunc(got, records, slices.Equal) {
		t.Fatalf("got %q, want %q", got, records)
	}
}
