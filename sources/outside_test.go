package sources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/sources"
)

// account returns what a file holds outside its table, and its notes.
func account(t *testing.T, o sources.Options, name, content string) (outside, notes string) {
	opened := must(open(t, o, name, content))
	defer func() { check(opened.Close()) }()
	var items []string
	for _, item := range opened.Outside {
		text := strings.Join(item.Cells, "|")
		if item.Skipped {
			continue // only checks see it
		}
		if item.Unread {
			text = "unread"
		}
		items = append(items, item.Name+": "+text)
	}
	return strings.Join(items, " / "), strings.Join(note.Texts(opened.Notes), "\n")
}

func TestLinesAboveTheTable(t *testing.T) {
	const rows = "id,v,w\n1,5,6\n2,7,8"
	long := strings.Repeat("long ", 100) + "title"
	for _, c := range []struct{ why, text, want string }{
		{"a clean table", rows, ""},
		{"a title is whole", long + "\n\n" + rows, "title 1: " + long},
		{"a small table", "account,cash\nA,1.5\n\n" + rows, "title 1: account|cash / title 2: A|1.5"},
		{"an upper header", ",Actual,Budget\nID,V,W\n1,5,6", "title 1: |Actual|Budget / first row: id|v|w"},
		{
			"places count from the table",
			"Our report\n,,,Sums\n,id,v,w\n,1,5,6\n,2,7,8",
			"title 1: Our report / title 2: ||Sums / first row: id|v|w",
		},
		{"a first row with a code", "k1,10,20\nk2,5,5", "first row: k1|10|20"},
		{"with numbers", "ann,\"1.5\",20\nbob,5,5", `first row: ann|1.5|20`},
		{"with a date it is no header", "ann,02/01/2024\nbob,5/1/2024", ""},
		{"with a missing value", "ann,N/A,7\nbob,1,2", "first row: ann|N/A|7"},
		{"with a word that recurs", "ann,Rome\nbob,rome", "first row: ann|Rome"},
		{"with nothing below", "ann,10,20", "first row: ann|10|20"},
		{"years are headings", "region,2023,2024\nnorth,1500,2000\nsouth,1,2", ""},
		{"so are numbers beside a name", "id,10,20\n1,5,6", ""},
		{"and dates above amounts", "region,2024-01-31,2024-02-29\nnorth,1.5,2.5", ""},
		{"a repeated header is no data", "a,b\nx,y\na,b\nz,w", ""},
		{"a title may be the one name", "name\nSmith, John\nDoe, Jane", "title 1: name / first row: Smith|John"},
	} {
		sheet := workbook("S", strings.ReplaceAll(c.text, `"`, ""))
		for name, content := range map[string]string{"a.csv": c.text, "a.xlsx": sheet} {
			if got, _ := account(t, options(), name, content); got != c.want {
				t.Errorf("%s, in %s: got %q, want %q", c.why, name, got, c.want)
			}
		}
	}
}

func TestReportsReadAlikeAsTextAndSheets(t *testing.T) {
	const rows = "id|v|w / 1|5|6 / 2|7|8"
	for _, c := range []struct{ why, text, rows, outside string }{
		{
			"a disclaimer", "id,v,w\n1,5,6\n2,7,8\n\nFigures may change.\nAsh Bank plc", rows,
			"trailer 1: Figures may change. / trailer 2: Ash Bank plc",
		},
		{"a count", "id,v,w\n1,5,6\n2,7,8\n\nRecords:,2", rows, "trailer 1: Records:|2"},
		{"totals are data", "id,v,w\n1,5,6\n2,7,8\n\nTotal,12\n(3 rows)", rows + " / Total|12|", "trailer 1: (3 rows)"},
		{"so is a sparse row", "id,v,w\n1,5,6\n2,7,8\n\nAsh Bank plc", rows + " / Ash Bank plc||", ""},
		{
			"pages", "Stock list\n\nid,v,w\n1,5,6\n\nPage 1 of 2\nStock list\n\nid,v,w\n2,7,8", rows,
			"title 1: Stock list / page title 1: Stock list",
		},
		{
			"a summary as wide as the table", "fund,opening,closing\nMain,1,2\n\nid,date,amount\n1,5,6",
			"id|date|amount / 1|5|6",
			"title 1: fund|opening|closing / title 2: Main|1|2",
		},
		{"no header", "ash,2024-01-02,5.25\nelm,2024-01-03,6", "A|B|C / ash|2024-01-02|5.25 / elm|2024-01-03|6", ""},
	} {
		for name, content := range map[string]string{"a.csv": c.text, "a.xlsx": workbook("S", c.text)} {
			got, err := read(t, options(), name, content)
			if outside, _ := account(t, options(), name, content); got != c.rows || outside != c.outside || err != nil {
				t.Errorf("%s, in %s: got %q and %q, error %v", c.why, name, got, outside, err)
			}
		}
	}
}

func TestWhatIsNotReadIsAccountedFor(t *testing.T) {
	const rows = "id,v\n1,5"
	const framed = "Our title\n" + rows + "\n4,9999\nTotal,5"
	many := rows
	for n := range 25 {
		many += fmt.Sprintf("\nx,%d", n)
	}
	book := workbook("Data", rows, "(Old)", rows, "Blank", "")
	archive := zipped("a.csv", rows, "README", "hi", ".b.csv", rows, ".keep", "", ".DS_Store", "x", "__MACOSX/._a", "x")
	layout := []string{"layout=id:1-2", "layout=v:5-5"}
	for _, c := range []struct {
		name, content string
		settings      []string
		outside, note string
	}{
		{"a.xlsx", book, nil, "sheet Old: unread", `read sheet "Data" and not "Old";`},
		{"a.xlsx", book, []string{"sheet=Data"}, "", `sheet "Data" was chosen, which leaves out "Old"`},
		{"a.zip", archive, nil, "member README: unread / member .b.csv: unread", `not "README" and ".b.csv";`},
		{"a.zip", archive, []string{"member=*.csv"}, "", `which leaves out "README" and ".b.csv"`},
		{"a.csv", framed, []string{"header-row=2"}, "", `header_row left out 1 row: "Our title"`},
		{"a.xlsx", workbook("S", framed), []string{"header-row=2"}, "", `header_row left out 1 row: "Our title"`},
		{"a.xlsx", workbook("S", framed), []string{"skip-footer=2"}, "title 1: Our title", `2 rows: "4,9999", "Total,5"`},
		{"a.csv", many, []string{"skip-footer=25"}, "", `"x,18", "x,19" and 5 more`},
		{"a.csv", "k1,10\nk2,5", nil, "first row: k1|10", `"k1,10" looks like data`},
		{"a.csv", "k1,10\nk2,5", []string{"header-row=1"}, "", ""},
		{"a.dat", "id  v in USD\n01  5", layout, "title 1: in USD", `"in USD"`},
		{"a.dat", "01  5\n02xy6", layout, "", `a.dat:2: the layout leaves out positions 3-4, which hold text such as "xy"`},
		{"a.dat", "TOP\n01  5", append(layout, "header-row=1"), "", `header_row left out 1 row: "TOP"`},
		{"a.dat", "01  5\n02  6\nEND", append(layout, "skip-footer=2"), "", `left out 2 rows: "02  6", "END"`},
	} {
		outside, notes := account(t, options(c.settings...), c.name, c.content)
		if outside != c.outside || !strings.Contains(notes, c.note) {
			t.Errorf("%s %q: got %q, with the notes %q", c.name, c.settings, outside, notes)
		}
	}
}

func TestFoldersAreColumns(t *testing.T) {
	const one, two = "id\n1", "id\n2"
	for _, c := range []struct {
		why      string
		files    []string
		settings []string
		want     string
	}{
		{"a file's own folder is not", []string{"run=1/a.csv", one}, nil, "id / 1"},
		{"nor one that all share", []string{"run=1/c=x/a.csv", one, "run=1/c=y/a.csv", two}, nil, "id|c / 1|x / 2|y"},
		{
			"in any format",
			[]string{"c=x/a.json", `[{"id":1}]`, "c=y/d=z/a.xlsx", workbook("S", two), "c=w/a.gz", gzipped("id;v\n3")},
			nil,
			"id|c|d|v / 1|x|| / 2|y|z| / 3|w||",
		},
		{
			"escapes and nulls",
			[]string{"a%20b=%22x%2Cy%22/a.csv", one, "a%20b=__HIVE_DEFAULT_PARTITION__/a.csv", two, "a%20b=5%/a.csv", two},
			nil,
			`id|a b / 1|"x,y" / 2| / 2|5%`,
		},
		{"a column that the file has", []string{"id=1/a.csv", "id\n1.0", "id=2/a.csv", two}, nil, "id / 1.0 / 2"},
		{"and that disagrees", []string{"id=1/a.csv", one, "id=3/a.csv", two}, nil, "id|id (folder) / 1| / 2|3"},
		{"in a zip", []string{"a.zip", zipped("c=x/a.csv", one)}, nil, "id|c / 1|x"},
		{
			"below what the user spelled out",
			[]string{"a.zip", zipped("run=1/c=x/a.csv", one)},
			[]string{"member=run=1/*/a.csv"},
			"id|c / 1|x",
		},
	} {
		if got, err := read(t, options(c.settings...), c.files...); got != c.want || err != nil {
			t.Errorf("%s: got %q, error %v", c.why, got, err)
		}
	}
}
