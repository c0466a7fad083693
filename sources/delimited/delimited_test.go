package delimited

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

type line struct {
	number int
	cells  []string
}

// reading is all that a file gives. Its first line is the header.
type reading struct {
	lines   []line
	notes   []string
	outside []table.Outside
}

func readAll(text, separator string, layout grid.Options) (lines []line, notes []string, err error) {
	got, err := readTable(text, Dialect{Separator: separator}, layout)
	return got.lines, got.notes, err
}

// readTable reads a file on several goroutines.
func readTable(text string, d Dialect, layout grid.Options) (reading, error) {
	t, err := d.Open(context.Background(), &input.File{Name: "f", Bytes: []byte(text)}, layout)
	if err != nil {
		return reading{}, err
	}
	lines := []line{{0, t.Names()}}
	var mu sync.Mutex
	err = t.Scan(context.Background(), 4, func(_, _ int, block *table.Block) error {
		var splitter table.Splitter
		projection := t.Parts[0].ProjectAll()
		mu.Lock()
		defer mu.Unlock()
		for _, span := range block.Rows {
			row := line{number: block.Line + int(span.Line)}
			for _, cell := range splitter.Split(projection, block.Row(span)) {
				row.cells = append(row.cells, string(cell.Bytes))
			}
			lines = append(lines, row)
		}
		return nil
	})
	slices.SortFunc(lines, func(a, b line) int { return a.number - b.number })
	return reading{lines, note.Texts(t.AllNotes()), t.Outside}, err
}

func TestReading(t *testing.T) {
	for _, c := range []struct {
		why, text, separator string
		layout               grid.Options
		want, note           string
	}{
		{why: "all kinds of line end, mixed", text: "a,b\r1,2\r\n3,4\n5,6", want: "a|b / 1|2 / 3|4 / 5|6"},
		{why: "semicolons beat the decimal commas", text: "a;b\n1,5;2,5\n3,5;4\n", want: "a|b / 1,5|2,5 / 3,5|4"},
		{why: "commas beat the pipes in values", text: "id,tags\n1,a|b|c\n2,d|e|f\n", want: "id|tags / 1|a|b|c / 2|d|e|f"},
		{why: "a sep line is obeyed", text: "\ufeffsep=:\na:b\n1:2", want: "a|b / 1|2"},
		{why: "any character can be named", text: "a§b\n\"1§\"§¦2\n", separator: "§", want: "a|b / 1§|¦2"},
		{why: "one column may hold semicolons", text: "name\nx;y\nz\nw\n", want: "name / x;y / z / w"},
		{why: "quotes may follow a space", text: "a, b\n1, \"x, \"\"y\"\"\" \n", want: `a|b / 1|x, "y"`},
		{
			why:  "a quote inside a field is text",
			text: "a,b\n5\" pipe,\"Big\" Joe\n3,4\n",
			want: `a|b / 5" pipe|"Big" Joe / 3|4`,
		},
		{why: "blank rows of any kind", text: "a,b\n\n , \n\"\",\"\"\n\u00a0,\n1,2\n,,,,\n\x1a", want: "a|b / 1|2"},
		{
			why:  "a short row is padded",
			text: "a,b,c\n1\n1,2,3\n",
			want: "a|b|c / 1|| / 1|2|3",
			note: "1 row has fewer fields",
		},
		{why: "empty fields past the header are harmless", text: "a,b\n1,2,,\n", want: "a|b / 1|2"},
		{why: "unnamed empty columns are skipped", text: ",a,,b,\n,1,,2,\n", want: "a|b / 1|2"},
		{why: "an unnamed filled one is not", text: ",a,b\n0,x,y\n1,z,w\n", want: "(unnamed)|a|b / 0|x|y / 1|z|w"},
		{
			why:  "a header with gaps is not a title",
			text: ",a,,b\nx,y,z,w\np,q,r,s\n",
			want: "(unnamed)|a|(unnamed)|b / x|y|z|w / p|q|r|s",
		},
		{
			why:  "titles are skipped and named",
			text: "Report,,\nBy,ops,\n,,\na,b,c\nx,y,z\n",
			want: "a|b|c / x|y|z",
			note: `2 title rows above the header: "Report" and "By ops"`,
		},
		{
			why:  "a title's comma does not hide semicolons",
			text: "Sales, 2024\na;b\nx;1\ny;2\n",
			want: "a|b / x|1 / y|2",
			note: "Sales, 2024",
		},
		{
			why:  "columns may be years",
			text: "Sales\nregion,2023,2024\nx,1,2\n",
			want: "region|2023|2024 / x|1|2",
			note: "Sales",
		},
		{why: "a row of group names", text: "Who,,Sums\nid,name,net\n1,x,2\n", want: "id|name|net / 1|x|2", note: "Who Sums"},
		{
			why:  "a title as wide as the header",
			text: "Positions, as of Jan 5, 2024\n\nid,net,ccy\n1,2,E\n",
			want: "id|net|ccy / 1|2|E",
			note: "Positions",
		},
		{why: "or a caption", text: "Date:,2024-01-05\nid,net\n1,2\n", want: "id|net / 1|2", note: "Date:"},
		{
			why:  "rows above a late remark are not titles",
			text: "a,b,\nx,y,\nz,w,\n\np,q,r\n",
			want: "a|b|(unnamed) / x|y| / z|w| / p|q|r",
		},
		{why: "nor are names above a late semicolon", text: "name\nann\nbob\nx;y\n", want: "name / ann / bob / x;y"},
		{
			why:    "a value that is the key's name makes no header",
			text:   "code,label\n1,x\n2,id\n",
			layout: grid.Options{Expect: []string{"id"}},
			want:   "code|label / 1|x / 2|id",
		},
		{
			why:    "a footer may span lines",
			text:   "a,b\nx,1\n\"No\r\n\"\"advice\"\"\nhere\",\n",
			layout: grid.Options{SkipFooter: 1},
			want:   "a|b / x|1",
			note:   "advice",
		},
		{why: "comment lines", text: "# Source: a, b\nid,v\n1,2\n", want: "id|v / 1|2", note: "# Source"},
		{
			why:    "the key shows where the header is",
			text:   "By,ops\nid,v\n1,2\n",
			layout: grid.Options{Expect: []string{"ID"}},
			want:   "id|v / 1|2",
			note:   "By ops",
		},
		{
			why:    "or the user does",
			text:   "x,y\n\na,b\n1,2\n",
			layout: grid.Options{HeaderRow: 3},
			want:   "a|b / 1|2",
			note:   `header_row left out 1 row: "x,y"`,
		},
		{
			why:  "a totals row is data, pointed out",
			text: "a,b\nx,1\nTotal,1\n",
			want: "a|b / x|1 / Total|1",
			note: "--skip-footer",
		},
		{
			why:    "until it is skipped",
			text:   "a,b\nx,1\nTotal,1\n\nend,of,file\n",
			layout: grid.Options{SkipFooter: 2},
			want:   "a|b / x|1",
			note:   `skip_footer left out 2 rows: "Total,1", "end,of,file"`,
		},
		{
			why:    "without a header, columns start at the first filled",
			text:   ",1\n,2,,3,\n",
			layout: grid.Options{NoHeader: true},
			want:   "A|B|C / 1|| / 2||3",
		},
		{why: "a header alone is a table", text: "a,b", want: "a|b"},
	} {
		lines, notes, err := readAll(c.text, c.separator, c.layout)
		var rows []string
		for _, l := range lines {
			rows = append(rows, strings.Join(l.cells, "|"))
		}
		got := strings.Join(rows, " / ")
		note := strings.Join(notes, "\n")
		if err != nil || got != c.want || !strings.Contains(note, c.note) || c.note == "" && note != "" {
			t.Errorf("%s: got %q, notes %q, error %v", c.why, got, note, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	long := "a,b\n" + strings.Repeat("1,\"x\ny\"\n", 100_000)
	for _, c := range [][2]string{
		{"", "f: the file is empty"},
		{" \n,,\n", "f: the file is empty"},
		{"a,b\n1,\"open\n2,x\n", "f:2: a quote opens"},
		{"a,b\n1,\"open\n2,\"x\"\n", "f:2: a quote opens"},
		{"a,b\nx,1,250\ny,2\nz,3\n", "f:2: this row has 3 fields and the header has 2"},
		{"a,b,\n1,2,\nx,1,250,\n", "f:3: this row has 4 fields"},
		{"name\nann\nbob\nSmith, John\nDoe, Jane\n", "f:4: this row has 2 fields"},
		{"name\nann\nSmith, John\nDoe, Jane\n", "f:3: this row has 2 fields"},
		{"name\nann,5\nbob,6\n", "f:2: this row has 2 fields"},
		{"id,name\nA,x\nB,y\nC,z,w\nD,q,5\n", "f:4: this row has 3 fields"},
		{"id,net\n1,5\n\nccy,rate,by\nEUR,1.1,ecb\nUSD,1,fed\n", "f:4: a second table starts here"},
		{"amount\n1,5\n2,5\n", "f:2: this row has 2 fields"},
		{"a,b\n1,\n2,\nx,3,\n", "f:4: this row has 3 fields and the others have 2"},
		{"a,b\nx,,\n1,2\n3,4,\n", "f:3: this row has 2 fields and the others have 3"},
		{"id,net\n1,1,250\n2,2,500\n", "f:2: this row has 3 fields"},
		{"caf\xe9,b\n", "f:1: this is not UTF-8"},
		{"a\x00,\x00b\x00", "--encoding"},
		{long + "1,\xe9\n" + long, "f:200002: this is not UTF-8"},
		{long + "1,2,3\n" + long + "4,5,6,7\n", "f:200002: this row has 3 fields"},
		{"a\n" + strings.Repeat("x", table.MaxCellBytes+1), "f:2: a cell is larger than the limit"},
		{"a,b\n" + strings.Repeat(",", table.MaxColumns), "f:2: there are more columns than the limit"},
		{strings.Repeat("c,", table.MaxColumns+1), "more columns than the limit"},
	} {
		if _, _, err := readAll(c[0], "", grid.Options{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.30q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestRowsAcrossBlocks(t *testing.T) {
	// Most line ends are inside quotes, so most guesses at a block's start are wrong.
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := []byte("id,text" + end)
		want := []line{{0, []string{"id", "text"}}}
		number := 2
		for i := range 9000 {
			breaks := i % 9
			if i == 4000 {
				breaks = table.BlockSize / 4
			}
			cell := strings.Repeat(fmt.Sprint(i, `,"é"`, end), breaks) + "."
			text = fmt.Appendf(text, `%d,"%s"%s`, i, strings.ReplaceAll(cell, `"`, `""`), end)
			want = append(want, line{number, []string{fmt.Sprint(i), cell}})
			number = number + breaks + 1
		}
		if got, _, err := readAll(string(text), "", grid.Options{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %d rows of %d, error %v", end, len(got), len(want), err)
		}
	}
}
