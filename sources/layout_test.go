package sources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// laidOut returns a workbook whose sheet has the merged ranges, and hides the rows that start with ~.
// Its merges keep what lies under them.
func laidOut(text string, merged ...string) string {
	book := excelize.NewFile()
	rows := must(book.NewStreamWriter("Sheet1"))
	for i, line := range strings.Split(text, "\n") {
		line, hidden := strings.CutPrefix(line, "~")
		var cells []any
		for cell := range strings.SplitSeq(line, ",") {
			cells = append(cells, cell)
		}
		check(rows.SetRow(fmt.Sprint("A", i+1), cells, excelize.RowOpts{Hidden: hidden}))
	}
	for _, area := range merged {
		from, to, _ := strings.Cut(area, ":")
		check(rows.MergeCell(from, to))
	}
	check(rows.Flush())
	return must(book.WriteToBuffer()).String()
}

func TestHeadersOfSeveralRows(t *testing.T) {
	for _, c := range []struct{ why, text, setting, names, outside string }{
		{"a name in the upper row", "id,Old,,New,\n,dr,cr,dr,cr\nA,1,2,3,4", "", "id|Old dr|Old cr|New dr|New cr", ""},
		{"or in the lower", ",Old,,New,\nid,dr,cr,dr,cr\nA,1,2,3,4", "", "id|Old dr|Old cr|New dr|New cr", ""},
		{"or in both", "id,Old,Old,New,New\nid,dr,cr,dr,cr\nA,1,2,3,4", "", "id|Old dr|Old cr|New dr|New cr", ""},
		{"one group", "id,name,Sum,\n,,dr,cr\nA,x,1,2", "", "id|name|Sum dr|Sum cr", ""},
		{"years", "id,In,,Out,\n,2023,2024,2023,2024\nA,1,2,3,4", "", "id|In 2023|In 2024|Out 2023|Out 2024", ""},
		{"under a title", "Our report\nid,Sum,\n,dr,cr\nA,1,2", "", "id|Sum dr|Sum cr", "title 1: Our report"},
		{
			"three rows", "id,Plan,,,,Fact,\n,H1,,H2,,H1,\n,a,b,a,b,a,b\nA,1,2,3,4,5,6", "",
			"id|Plan H1 a|Plan H1 b|Plan H2 a|Plan H2 b|Fact H1 a|Fact H1 b", "",
		},
		{
			"a name that may stand apart keeps the upper row compared", ",Old,New,\nid,v,v,memo\nA,1,2,x", "",
			"id|Old v|New v|memo", "title 1: |Old|New / first row: id|old v|new v|memo",
		},
		{
			"a title names no column", "Report,,,Page one\nid,name,rate,rate\nA,x,1,2", "",
			"id|name|rate|rate", "title 1: Report|||Page one / first row: id|name|rate|rate",
		},
		{"a first row with gaps is data", "id,state,amount\n,open,late\nA,x,1", "", "id|state|amount", ""},
		{"as is one of repeated words", "a,a,b,b\nx,x,y,y\nx,z,z,y", "", "a|a|b|b", ""},
		{"as are missing values", "id,a,,b\n,NA,NA,NA\nA,1,2,3", "", "id|a|(unnamed)|b", ""},
		{"a setting finds what is in doubt", "id,mass\n,kg\nA,1", "header-rows=2", "id|mass kg", ""},
		{"and looks above", ",Plan,Fact\nid,v,w\nA,1,2", "header-rows=2", "id|Plan v|Fact w", ""},
		{"or keeps to one row", "id,Sum,\n,dr,cr\nA,1,2", "header-rows=1", "id|Sum|(unnamed)", ""},
	} {
		o := options()
		if c.setting != "" {
			o = options(c.setting)
		}
		for name, content := range map[string]string{"a.csv": c.text, "a.xlsx": laidOut(c.text)} {
			got, err := read(t, o, name, content)
			names, _, _ := strings.Cut(got, " / ")
			if outside, _ := account(t, o, name, content); names != c.names || outside != c.outside || err != nil {
				t.Errorf("%s, in %s: got %q under %q, error %v", c.why, name, got, outside, err)
			}
		}
	}
}

func TestAHeaderOfTwoRowsOnEachPage(t *testing.T) {
	const header = "id,Sum,\n,dr,cr\n"
	const text = header + "A,1,2\n" + header + "B,3,4"
	for name, content := range map[string]string{"a.csv": text, "a.xlsx": laidOut(text, "A1:A2", "A4:A5")} {
		if got, err := read(t, options(), name, content); got != "id|Sum dr|Sum cr / A|1|2 / B|3|4" || err != nil {
			t.Errorf("%s: got %q, error %v", name, got, err)
		}
	}
}

func TestSheetsLaidOutForPeople(t *testing.T) {
	const framed = "Our title\n\n,id,v,,memo\nx,A,1\n,,2,,late\n,Total,3"
	for _, c := range []struct {
		why, book  string
		settings   []string
		want, note string
	}{
		{"down", laidOut("f,v\nA,1\n,2\n,3", "A2:A3"), nil, "f|v / A|1 / A|2 / |3", "each of its rows: A2:A3"},
		{"across", laidOut("f,v,w\nA,1,\nB,2,3", "B2:C2"), nil, "f|v|w / A|1| / B|2|3", ""},
		{"both", laidOut("f,v,w\nA,x,\nB,,", "B2:C3"), nil, "f|v|w / A|x| / B|x|", "B2:C3"},
		{"a number", laidOut("f,v\nA,10\nB,", "B2:B3"), nil, "f|v / A|10 / B|10", "more than once: B2:B3"},
		{"a tall record is one", laidOut("f,v\nA,1\n,\nB,2", "A2:A3", "B2:B3"), nil, "f|v / A|1 / B|2", ""},
		{"a title", laidOut("Our title\n\nf,v\nA,1", "A1:B2"), nil, "f|v / A|1", `"Our title"`},
		{"a huge range", laidOut("f,v\nA,1\nB,x", "B3:XFD1048576"), nil, "f|v / A|1 / B|x", ""},
		{"a value below", laidOut("f,v\nA,1\nB,2", "A2:A3"), nil, "f|v / A|1 / B|2", "its own place: A3"},
		{"a value beside", laidOut("f,v\nA,1\nB,2", "A3:B3"), nil, "f|v / A|1 / B|2", "its own place: B3"},
		{"a header", laidOut("id,name\n,first\nA,x", "A1:A2"), nil, "id|name first / A|x", "rows 1 to 2 are the header"},
		{"hidden rows", laidOut("f,v\nA,1\n~B,2\n~\n~C,3"), nil, "f|v / A|1 / B|2 / C|3", "like any other: 3, 5"},
		{"a range", laidOut(framed), []string{"range=B3:C5"}, "id|v / A|1 / |2", `2 rows: "Our title", ",Total,3"`},
		{"open below", laidOut(framed), []string{"range=b3:c"}, "id|v / A|1 / |2 / Total|3", `E3 "memo", A4 "x", E5`},
		{"columns", laidOut(framed, "B4:B5"), []string{"range=B:C"}, "id|v / A|1 / A|2 / Total|3", "B4:B5"},
	} {
		o := options(c.settings...)
		got, err := read(t, o, "a.xlsx", c.book)
		_, notes := account(t, o, "a.xlsx", c.book)
		if got != c.want || err != nil || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %q, error %v, with the notes %q", c.why, got, err, notes)
		}
	}
	_, err := read(t, options("range=H1:K9"), "a.xlsx", laidOut(framed))
	if err == nil || !strings.Contains(err.Error(), "has nothing in H1:K9") {
		t.Errorf("an empty range: %v", err)
	}
}
