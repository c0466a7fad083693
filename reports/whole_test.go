package reports

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// folders writes each table's texts, but for empty ones, into a folder for each source, and compares those.
func folders(t testing.TB, options compare.Options, tables map[string][]string) *tableset.Set {
	t.Helper()
	t.Chdir(t.TempDir())
	var arguments []job.Argument
	for name, texts := range tables {
		for i, text := range texts {
			folder := []string{"old", "new", "other"}[i]
			if i == len(arguments) {
				arguments = append(arguments, must(job.Argument{Path: folder}, os.Mkdir(folder, 0o777)))
			}
			if text != "" {
				must(text, os.WriteFile(filepath.Join(folder, name+".csv"), []byte(text), 0o666))
			}
		}
	}
	j := must(job.FromFiles(arguments))
	j.Compare = options
	session := &review.Session{Author: "analyst", Today: today}
	t.Cleanup(session.Close)
	return must(tableset.Open(t.Context(), session, reconcile.Request{Job: j, AsOf: today, Totals: true}, nil))
}

// mixed has a table with each result, and two keys.
func mixed(t testing.TB) *tableset.Set {
	return folders(t, compare.Options{}, map[string][]string{
		"orders": {"id,amount,desk\n1,5,A\n2,7,B\n3,1,A\n", "id,amount,desk\n1,6,A\n2,17,B\n"},
		"rates":  {"code,rate\nEUR,1.1\nUSD,1\n", "code,rate\nEUR,3.1\nUSD,1\n"},
		"same":   {"id,fee\n1,2.50\n", "id,fee\n1,2.50\n"},
		"unused": {"id,fee\n", "id,fee\n"},
		"gone":   {"id,fee\n1,2\n", ""},
		"broken": {"id,fee\n1,2\n", "id,fee\n1,\"2\n"},
	})
}

// partly has three sources, of which the first lacks a table.
func partly(t testing.TB) *tableset.Set {
	return folders(t, byID, map[string][]string{
		"all":  {"id,v\n1,1\n", "id,v\n1,1\n", "id,v\n1,2\n"},
		"some": {"", "id,v\n1,30\n", "id,v\n1,40\n"},
	})
}

// crowd has so many tables, of which the first few differ. Each has the same note.
func crowd(t testing.TB, tables, differing int) *tableset.Set {
	texts := map[string][]string{}
	for i := range tables {
		amount := "5"
		if i < differing {
			amount = "6"
		}
		texts[fmt.Sprintf("table_%c%c", 'a'+i/26, 'a'+i%26)] = []string{
			"id,amount,x\n1,5,a\n2,7\n3,1,a\n4,1,a\n", "id,amount,x\n1," + amount + ",a\n2,7,\n3,1,a\n4,1,a\n",
		}
	}
	return folders(t, byID, texts)
}

var sets = map[string]func(testing.TB) *tableset.Set{
	"mixed": mixed, "partly": partly,
	"crowd": func(t testing.TB) *tableset.Set { return crowd(t, mostParts+5, mostParts+1) },
}

func reportOfSet(t testing.TB, s *tableset.Set, layout job.Layout) *Document {
	return must(OfSet(t.Context(), s, layout))
}

func idsOf(s *tableset.Set) (ids []string) {
	for r := range s.Reviews() {
		for i := range r.Result.Differences {
			ids = append(ids, r.Result.Inspect().ID(&r.Result.Differences[i]))
		}
	}
	return ids
}

func TestResultOfManyTablesFitsThePublishedSchema(t *testing.T) {
	schema := publishedSchema(t)
	for name, fixture := range sets {
		t.Run(name, func(t *testing.T) {
			s := fixture(t)
			for _, layout := range []job.Layout{{}, {Verdicts: []string{suppress.NoProof}}} {
				if err := schema.Validate(parse(rendered(t, output.JSON, reportOfSet(t, s, layout)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestEachTableHasTheResultThatItHasAlone(t *testing.T) {
	s := mixed(t)
	text := rendered(t, output.JSON, reportOfSet(t, s, job.Layout{}))
	var got struct{ Tables []map[string]any }
	must(text, json.Unmarshal(text, &got))
	for i, table := range s.Tables {
		want := map[string]any{"result": "error", "message": fmt.Sprint(table.Err)}
		if table.Err == nil {
			clear(want)
			must(want, json.Unmarshal(rendered(t, output.JSON, reportOf(table.Review, nil)), &want))
		}
		want["name"] = table.Name
		if table.MissingFrom != nil {
			want["missing_from"] = table.MissingFrom
		}
		expect(t, fmt.Sprint(got.Tables[i]), fmt.Sprint(want))
	}
	expectIn(t, string(text),
		"{\n  \"schema\": 1,\n  \"result\": \"error\",",
		`"uncompared_tables": 2,`,
		`"values": {"left": "present", "right": "missing"}, "missing_from": ["right"]`,
	)
}

func TestEveryFormatHasEveryDifferenceAndErrorOfManyTables(t *testing.T) {
	for name, fixture := range sets {
		t.Run(name, func(t *testing.T) {
			s := fixture(t)
			wanted := idsOf(s)
			for _, table := range s.Tables {
				if table.Err != nil {
					wanted = append(wanted, "broken.csv")
				}
			}
			d := reportOfSet(t, s, job.Layout{})
			for _, format := range Formats {
				data := rendered(t, format, d)
				text := string(data)
				switch format {
				case output.PDF:
					text = pdfText(data)
				case output.Parquet:
					text = fmt.Sprint(flatReaders[format](data))
				case output.XLSX:
					book := workbookOf(t, d)
					for _, sheet := range book.GetSheetList() {
						text += sheetText(book, sheet)
					}
				}
				t.Run(string(format), func(t *testing.T) { expectIn(t, text, wanted...) })
			}
		})
	}
}

func TestValuesStayWithTheirSourceWhereOneLacksTheTable(t *testing.T) {
	var got []string
	for _, row := range flatReaders[output.CSV](rendered(t, output.CSV, reportOfSet(t, partly(t), job.Layout{}))) {
		for _, name := range []string{"table", "kind", "key", "values.source1", "values.source3", "missing_from"} {
			got = append(got, row[name])
		}
	}
	expect(t, strings.Join(got, ","), "all,value,1,1,2,,some,table,,,present,source1,some,value,1,,40,")
}

func TestJUnitOfManyTables(t *testing.T) {
	expectIn(t, string(rendered(t, output.JUnit, reportOfSet(t, mixed(t), job.Layout{}))),
		`failures="4" errors="1"`,
		"<testcase classname=\"broken\" name=\"the table can be compared\">\n      <error ",
		"<testcase classname=\"gone\" name=\"the table is in every source\">\n      <failure ",
		`<testcase classname="unused" name="every row is in every source"/>`,
	)
	empty := folders(t, byID, map[string][]string{"a": {"id,v\n", "id,v\n"}, "b": {"id,w\n", "id,w\n"}})
	expectIn(t, string(rendered(t, output.JUnit, reportOfSet(t, empty, job.Layout{}))), `failures="1"`)
}

func summaryOfSet(t testing.TB, s *tableset.Set, width int) string {
	var out strings.Builder
	text := must(&out, SetSummary(t.Context(), &out, s, width, false)).String()
	for line := range strings.Lines(text) {
		if ansi.StringWidth(line) > width {
			t.Errorf("%q is wider than %d", line, width)
		}
	}
	return text
}

func TestSummaryOfManyTables(t *testing.T) {
	s := mixed(t)
	for width := narrowest; width < 80; width++ {
		expectIn(t, summaryOfSet(t, s, width), idsOf(s)...)
	}
	expectIn(t, summaryOfSet(t, s, 80), `✗ ERROR  1 of 6 tables could not be compared; 5 open differences in 3 others

result     table   rows   paired  overall  open  key
✗ error    broken
  ↳ new`, `
✗ missing  gone                               1
  ↳ missing from right (difference 6499a1305c34bd61)
✗ differ   orders     3   50.00%   33.33%     3  id
✗ differ   rates      2   50.00%   50.00%     1  code
✓ match    same       1  100.00%  100.00%     0  id
- empty    unused     0      n/a      n/a     0  id

left        old: 6 rows in 4 compared tables
right       new: 5 rows in 4 compared tables
Tables      1 failed, 1 missing, 2 differ, 1 matches, 1 empty
Match rate  57.14% paired, 44.44% overall, not counting 1 missing table and 1
            table that could not be compared
`, `
rates: 1 open difference
difference        code  column  left  right   gap
2b23033bbe6cc014  EUR   rate     1.1    3.1  +2.0

Add --table orders to see one table, or -o report.xlsx to get them all.
`)
}

func TestSummaryFoldsTheTablesThatMatch(t *testing.T) {
	text := summaryOfSet(t, crowd(t, 100, 2), 80)
	expectIn(t, text, "2 open differences in 2 of 100 tables", "… and 98 more: 98 match")
	if lines := strings.Count(text, "\n"); lines > 30 {
		t.Errorf("it takes %d lines:\n%s", lines, text)
	}
}

func TestOneCauseInManyTablesIsOneLine(t *testing.T) {
	rounded := []string{"id,amount\n1,1.234\n2,5.678\n3,9.111\n", "id,amount\n1,1.23\n2,5.68\n3,9.11\n"}
	s := folders(t, byID, map[string][]string{"fees": rounded, "taxes": rounded})
	expectIn(t, summaryOfSet(t, s, 200), "\nCauses ", "(6 open)\n")
	causes := reportOfSet(t, s, job.Layout{})
	rendered(t, output.Text, causes)
	if rows := causes.Causes.Rows; len(rows) != 1 || string(rows[0][1].Text) != "6" {
		t.Errorf("got %d causes, the first with %s open", len(rows), rows[0][1].Text)
	}
}

func TestTheSameNoteIsToldOnce(t *testing.T) {
	notes := crowd(t, 9, 0).AllNotes()
	if len(notes) != 1 {
		t.Fatalf("got the notes %v", notes)
	}
	expectIn(t, notes[0].String(), "tables table_aa, table_ab, table_ac and 6 more: left: 1 row has fewer fields")
}

func TestATableThatMatchesTakesALineThatSaysWhatWasIgnored(t *testing.T) {
	s := folders(t, compare.Options{Key: []string{"id"}, Ignore: []string{"at"}, Totals: true}, map[string][]string{
		"fees":  {"id,amount,at\n1,2.50,x\n", "id,amount,at\n1,2.50,y\n"},
		"notes": {"id,text,at\n1,a,x\n", "id,text,at\n1,a,y\n"},
	})
	d := reportOfSet(t, s, job.Layout{})
	expectIn(t, string(rendered(t, output.Markdown, d)),
		"| fees | match | 1 | 100.00% | 100.00% | 0 | id | ignored: at |",
		"| fees | amount | 2.50 | 2.50 |",
		s.Tables[1].Review.Hashes[0][0],
	)
	if len(d.Parts) > 0 {
		t.Errorf("%s has a part", d.Parts[0].Title)
	}
}

func TestWorkbookOfManyTablesLeadsToEach(t *testing.T) {
	differing := []string{"id,v\n1,1\n2,2\n", "id,v\n1,5\n"}
	long := "a name that is too long for a sheet "
	names := []string{"Summary", "Long text", "it's", long + "east", long + "west"}
	texts := map[string][]string{}
	for _, name := range names {
		texts[name] = differing
	}
	for _, s := range []*tableset.Set{folders(t, byID, texts), sets["crowd"](t)} {
		book := workbookOf(t, reportOfSet(t, s, job.Layout{}))
		list := "Summary"
		if len(s.Tables) > mostParts {
			list = "Tables"
		}
		led := 0
		for n, row := range must(book.GetRows(list)) {
			leads, place, _ := book.GetCellHyperLink(list, fmt.Sprint("A", n+1))
			if !leads {
				continue
			}
			led++
			sheet, cell, _ := strings.Cut(place[1:], "'!A")
			r := s.Named(row[0]).Review
			found := must(book.GetCellValue(sheet, "A"+cell)) + must(book.GetCellValue(sheet, "B"+cell))
			expectIn(t, found, r.Result.Inspect().ID(&r.Result.Differences[0]))
		}
		if want := s.Figures().Tables[suppress.Differ]; led != want {
			t.Errorf("%d names are links, want %d", led, want)
		}
		if slices.Contains(book.GetSheetList(), output.LongTextSheet) {
			t.Error("a table took the name of the sheet for long texts")
		}
	}
}

func terms(formulas ...string) (all []job.Term) {
	for _, formula := range formulas {
		all = append(all, job.Term{Heading: formula, Formula: formula})
	}
	return all
}

func TestALayoutWorksOverAllTables(t *testing.T) {
	s := mixed(t)
	widest := job.Layout{
		Filter:  &terms(`kind == "value"`)[0],
		Columns: terms("key", "gap", "left.desk"),
		Sort:    []job.Term{{Formula: "gap", Descending: true}},
	}
	got := strings.Split(string(rendered(t, output.CSV, reportOfSet(t, s, widest))), "\n")
	expectIn(t, got[1], "broken,,,,", "broken.csv")
	expect(t, strings.Join(slices.Delete(got, 1, 2), "\n"),
		"Table,Key,Gap (right - left),left.desk,Error\norders,2,10,B,\nrates,EUR,2.0,n/a,\norders,1,1,A,\n")

	grouped := job.Layout{Group: terms("table"), Sums: terms("gap")}
	expectIn(t, string(rendered(t, output.Markdown, reportOfSet(t, s, grouped))),
		"| orders | 3 | 0 | 11 |\n| rates | 1 | 0 | 2 |\n| *(all)* | 5 | 0 | 13 |")

	ofOne := job.Layout{Filter: &terms(`left.desk == "B"`)[0]}
	expectIn(t, string(rendered(t, output.Text, reportOfSet(t, s, ofOne))),
		"This report lists 1 of 5 differences", "not in table rates, where the filter names something")

	_, err := OfSet(t.Context(), s, job.Layout{Filter: &terms(`left.dsek == "B"`)[0]})
	expectIn(t, fmt.Sprint(err), "left.dsek")
}
