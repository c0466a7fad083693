package delimited

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
)

// show returns a file's rows and then what lies outside them, or its error.
func show(text string, d Dialect) string {
	got, err := readTable(text, d, grid.Options{})
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, l := range got.lines {
		rows = append(rows, strings.Join(l.cells, "|"))
	}
	for _, line := range got.outside {
		rows = append(rows, fmt.Sprintf("%s@%d: %s", line.Name, line.Place.Line, strings.Join(line.Cells, "|")))
	}
	return strings.Join(rows, " / ")
}

var dialectCases = []struct{ why, text, want string }{
	{"escaped quotes", "a,b\n1,\"12\\\" pipe\"\n2,\"\\\"x\\\", \\\\y\"\n", `a|b / 1|12" pipe / 2|"x", \y`},
	{"only quotes are escaped", "a,b\n1,\"a \\\"b\\\"\"\n2,C:\\Users\n", `a|b / 1|a "b" / 2|C:\Users`},
	{"a path may end a quoted field", "a,b\n\"C:\\temp\\\",1\n", `a|b / C:\temp\|1`},
	{"JSON keeps its escapes", "a,b\n1,\"[\"\"x\\\"\"y\\n\"\"]\"\n", `a|b / 1|["x\"y\n"]`},
	{"PostgreSQL's dump", "a\tb\n1\t\\N\n2\tx\\ty\\\\\n3\t\"q\"\n", "a|b / 1| / 2|x\ty\\ / 3|\"q\""},
	{"MySQL's dump", "a,b\n1,x\\,y\n2,l\\\nm\n", "a|b / 1|x,y / 2|l\nm"},
	{"network paths", "a\tb\n1\t\\\\nas\\team\n", `a|b / 1|\\nas\team`},
	{"JSON between tabs", "a\tb\n1\t[\"x\\ny\"]\n2\t[\"q\\\"r\"]\n", `a|b / 1|["x\ny"] / 2|["q\"r"]`},
	{"quotes guard a backslash", "a\tb\n1\t\"CORP\\nancy\"\n", `a|b / 1|CORP\nancy`},
	{"paths between tabs", "a\tb\n1\tC:\\temp\\new\n", `a|b / 1|C:\temp\new`},
	{"literal quotes", "a\tb\tc\n1\t\"A\t3\n2\t\"B\"\t4\n3\t5\"\t5\n", `a|b|c / 1|"A|3 / 2|"B"|4 / 3|5"|5`},
	{"tabs with real quotes", "a\tb\n1\t\"x\ny\"\n2\t\"z\"\n", "a|b / 1|x\ny / 2|z"},
	{
		"undoubled quotes",
		"a,b,c\n1,\"12\" pipe\",x\n2,\"the \"Oak\", large\",y\n3,\"5\"\",\"z\"\n4,\"Big\" and \"Small\",w\n",
		`a|b|c / 1|12" pipe|x / 2|the "Oak", large|y / 3|5"|z / 4|"Big" and "Small"|w`,
	},
	{"a long separator", "a~|~b\n1~|~x|y\n~|~\n2~|~\"p~|~q\"\n", "a|b / 1|x|y / 2|p~|~q"},
	{"a doubled bar", "a||b||c\n1||||x\n", "a|b|c / 1||x"},
	{"a sign of the values", "rate %;v\n5%;1\n", "rate %|v / 5%|1"},
	{"a row that starts a page", "a,b\n\f1,Page 2\na,b\n3,4\n", "a|b / 1|Page 2 / 3|4"},
	{"a rare sign", "a^b\n1^x, y\n", "a|b / 1|x, y"},
	{"signs in one column", "name\nstd::map\nstd::set\n", "name / std::map / std::set"},
	{"NULs", "a,b\x00\x00\n1,2\x00\x00\x00\n\x00\x003,4\n\x1a\x00\x00", "a|b / 1|2 / 3|4"},
	{"a fence", "```csv\na,b\n1,2\n```\n", "a|b / 1|2 / title 1@1: ```csv / trailer 1@4: ```"},
	{"a NUL in a value", "a,b\n1,ash\x00elm\n", "a|b / 1|ash\x00elm"},
	{"one NUL is data", "a,b\n1,x\x00\n", "a|b / 1|x\x00"},
	{"the header's separator", "t,p,r,m\n1\t,A,x\t, ,\n2\t,B,y\t, ,\n", "t|p|r|m / 1\t|A|x\t|  / 2\t|B|y\t| "},
	{"every row ends with a separator", "a,b\n1,2,\n3,,\n", "a|b / 1|2 / 3|"},
	{"R's row names", "\"a\" \"b\"\n\"x\" 1 2\n\"y\" 3 4\n", "(unnamed)|a|b / x|1|2 / y|3|4"},
	{"and its numbers", "name,v\n1,ash,5\n2,elm,6\n", "(unnamed)|name|v / 1|ash|5 / 2|elm|6"},
	{"no header", "T1,2024-03-14,5.50\nT2,2024-03-15,6\n", "A|B|C / T1|2024-03-14|5.50 / T2|2024-03-15|6"},
	{"nor in a dump", "1\tash\n2\t\\N\n3\telm\n", "A|B / 1|ash / 2| / 3|elm"},
	{"files that were joined", "a,b\n1,2\n\ufeffa,b\n3,4\n", "a|b / 1|2 / 3|4"},
	{
		"pages",
		"Stock list, Page 1\n\nid,v,w\n1,2,3\n\fStock list, Page 2\n\nid,v,w\n4,5,6\n7\n\fid,v,w\n8,9,0\n",
		"id|v|w / 1|2|3 / 4|5|6 / 7|| / 8|9|0 / title 1@1: Stock list|Page 1 / page title 1@5: Stock list",
	},
	{
		"a disclaimer",
		"a,b\n1,2\n\nThis file is for your use, and is no advice.\n\"Downloaded 03/20/2024\"\n",
		"a|b / 1|2 / trailer 1@4: This file is for your use, and is no advice. / trailer 2@5: Downloaded 03/20/2024",
	},
	{"a count", "a|b|c\n1|2|3\nTRAILER|1\n", "a|b|c / 1|2|3 / trailer 1@3: TRAILER|1"},
	{"a sparse last row is data", "a,b\nx,2\n\nBank of New York Mellon\n", "a|b / x|2 / Bank of New York Mellon|"},
	{"so is a count that fills its row", "a,b\nx,2\n\nRecords,3\n", "a|b / x|2 / Records|3"},
	{"and the end of a cell", "a,b\n1,\"x\n\nsee the note below.\"\n", "a|b / 1|x\n\nsee the note below."},
	{
		"a summary",
		"Item,,Sum\nOpening,,1\nIn,,2\nOut,,3\n\ndate,text,v,w\n2024-01-02,x,1,2\n",
		"date|text|v|w / 2024-01-02|x|1|2 / title 1@1: Item||Sum / title 2@2: Opening||1 / title 3@3: In||2 / " +
			"title 4@4: Out||3",
	},
	{
		"a title of two cells",
		"Sales,March\nid,amount\n1,5\n",
		"id|amount / 1|5 / title 1@1: Sales|March / first row@2: id|amount",
	},
	{"a tiny file under a comma", "Sales, March, 2024\nid;v\n1;2,5\n", "id|v / 1|2,5 / title 1@1: Sales, March, 2024"},
	{
		"psql",
		" id | v  \n----+----\n  1 | a|\n  2 | b +\n    | c\n(2 rows)\n",
		"id|v / 1|a| / 2|b\nc / trailer 1@6: (2 rows)",
	},
	{"mysql", "+----+---+\n| id | v |\n+----+---+\n|  1 | - |\n+----+---+\n", "id|v / 1|-"},
	{"Markdown", "| id | v |\n|:--|--:|\n| 1 | a\\|b |\n| --- | --- |\n", "id|v / 1|a|b / ---|---"},
	{
		"SAP",
		"Stock list\n--------\n|id |v  |\n|-------|\n|1  |5- |\n--------\n|id |v  |\n|-------|\n|2  |6  |\n--------\n",
		"id|v / 1|5- / 2|6 / title 1@1: Stock list",
	},
	{
		"SQL*Plus",
		"\n\tID NAME\n---------- -----\n\t 1 a b\n\n\tID NAME\n---------- -----\n\t 2\n\n2 rows selected.\n",
		"ID|NAME / 1|a b / 2| / trailer 1@10: 2 rows selected.",
	},
	{"sqlcmd", "id,name\n--,----\n1,x\n\n(1 rows affected)\n", "id|name / 1|x / trailer 1@5: (1 rows affected)"},
	{"dashes for missing values", "id,v\n-,-\n1,2\n", "id|v / -|- / 1|2"},
	{"a drawing in a cell", "a,b\n1,\"x|y\n---|---\n\"\n", "a|b / 1|x|y\n---|---\n"},
}

func TestDialects(t *testing.T) {
	for _, c := range dialectCases {
		if got := show(c.text, Dialect{}); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.why, got, c.want)
		}
	}
}

func TestEachDoubtNamesASettingThatWorks(t *testing.T) {
	for _, c := range []struct {
		text, advice string
		dialect      Dialect
		want         string
	}{
		{"a\tb\n1\tx\\ny\n", "f:2: \\n may be an escape", Dialect{Escapes: Yes}, "a|b / 1|x\ny"},
		{"a\tb\n1\tx\\ny\n", "--escapes=false", Dialect{Escapes: No}, `a|b / 1|x\ny`},
		{"a,b\n1,\"x\n2,y\n", "--quotes=false", Dialect{Quotes: No}, `a|b / 1|"x / 2|y`},
		{"a,b\nx,1,2\ny,3,4\n", "--row-names=true", Dialect{RowNames: Yes}, "(unnamed)|a|b / x|1|2 / y|3|4"},
	} {
		if got := show(c.text, Dialect{}); !strings.Contains(got, c.advice) {
			t.Errorf("%q: got %q, want %s", c.text, got, c.advice)
		}
		if got := show(c.text, c.dialect); got != c.want {
			t.Errorf("%q with %s: got %q", c.text, c.advice, got)
		}
	}
}

func TestLateEvidenceCountsAsEarlyEvidenceDoes(t *testing.T) {
	for _, c := range []struct{ separator, doubtful, evidence, want string }{
		{",", `1,"a\\b"`, `2,"5\" pipe"`, `1|a\b`},
		{"\t", "1\tx\\ty", "2\t\\N", "1|x\ty"},
		{"\t", "1\t\"x\"", "2\t\"y", `1|"x"`},
		{",", "1,x", "id,v", "1|x"},
	} {
		header := "id" + c.separator + "v\n"
		row := "0" + c.separator + strings.Repeat("x", 500) + "\n"
		filler := strings.Repeat(row, 3*table.BlockSize/len(row))
		early := show(header+c.doubtful+"\n"+c.evidence+"\n"+filler, Dialect{})
		late := show(header+c.doubtful+"\n"+filler+c.evidence+"\n", Dialect{})
		if want := "id|v / " + c.want + " / "; !strings.HasPrefix(early, want) || !strings.HasPrefix(late, want) ||
			len(early) != len(late) {
			t.Errorf("%q: got %.40q, and when it is late %.40q", c.evidence, early, late)
		}
	}
}
