package reports

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

const ruledOurs = "id,owner,amount\n1,Ann,10\n2,Bob,1000.5\n3,Cy,30\n4,Di,-1\n5,draft,0\n6,Ed,7\n"

// ruled has a rejected row, a filtered one, and verdict rules with and without evidence.
func ruled(t testing.TB) *review.Review {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"ours.csv":   ruledOurs,
		"theirs.csv": "id,owner,amount\n1,Al,10.01\n2,Bea,3000\n3,Cy,31\n",
		"log.csv":    "id,by\n1,registry\n",
		"x.tieout.yaml": `key: id
tolerance: 0.01
tables: {log: log.csv}
sources:
  ours:
    path: ours.csv
    rules:
      - where: owner != "draft"
      - {when: amount < 0, reject: negative amount}
  theirs: theirs.csv
verdicts:
  - {name: MOVED, when: column == "owner", reason: changed hands, proof: {table: log, match: {id: id}}}
  - {name: FEE, when: gap == 1, reason: their fee}
`} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	j := must(job.Load("x.tieout.yaml"))
	j.Compare.Totals = true
	return reviewed(t, reconcile.Request{Job: j, AsOf: today, Totals: j.Compare.Totals})
}

func TestRulesAreAccountedForInEveryFormat(t *testing.T) {
	r := ruled(t)
	d := reportOf(r, nil)
	for _, format := range []Format{
		output.JSON, output.CSV, output.XML, output.JSONLines, output.Text, output.Markdown, output.HTML,
	} {
		expectIn(t, string(rendered(t, format, d)), "negative amount", "changed hands", "registry", "log.csv:2", "their fee")
	}
	expectIn(t, string(rendered(t, output.JUnit, d)), "no row is rejected", "negative amount")
	book := workbookOf(t, d)
	expectIn(t, sheetText(book, "Summary"),
		"Rows|3 paired (3 differ), 1 missing from a source, 1 rejected, 1 filtered out by rules\n",
		"To investigate|1 for which a rule found no evidence\n",
		"ours|ours.csv|4|1|0|1|1\n",
		fmt.Sprintf("SHA-256 of ours.csv: %x\n", sha256.Sum256([]byte(ruledOurs))),
		"amount|1,047.50|3,041.01|1,993.51|1,992.50|1.00|0.01\n",
		"of which unpaired rows|7.00|0.00|-7.00|-7.00|0.00\n",
		"rejected rows, left out|-1.00\n",
		"Differences by pattern\nCause|Open|Explained|Total|At stake\n")
	expectIn(t, sheetText(book, "To investigate"), "|2|owner|value|Bob|Bea|NO_PROOF|MOVED: changed hands|")
	expectIn(t, sheetText(book, "Rejected rows"), "|4|ours|5|negative amount|DIVERGENT|id=4, owner=Di, amount=-1|")
	expectIn(t, sheetText(book, "Explained"), "|MOVED|changed hands|job rule|id=1, by=registry|log.csv:2|")
	var terminal strings.Builder
	if err := SetSummary(t.Context(), &terminal, tableset.Of(r), 100, false); err != nil {
		t.Fatal(err)
	}
	expectIn(t, terminal.String(),
		"4 rows, 1 only here, 1 rejected, 1 filtered out",
		"ours.csv:5: negative amount",
		"no evidence for MOVED",
	)
}

// Each open difference gets a reason in the workbook. Importing that must explain
// them all, whatever the workbook did to their cells.
func TestReasonsTypedIntoAWorkbookAreImported(t *testing.T) {
	for name, fixture := range fixtures {
		t.Run(name, func(t *testing.T) {
			r := fixture(t)
			book := workbookOf(t, reportOf(r, nil))
			imported := func() []suppress.Imported {
				if err := book.SaveAs("typed.xlsx"); err != nil {
					t.Fatal(err)
				}
				rows, _, err := suppress.Import(t.Context(), "typed.xlsx", sources.Options{}, suppress.Importing{Verdict: "KNOWN"})
				return must(rows, err)
			}
			if rows := imported(); len(rows) > 0 {
				t.Fatalf("a workbook that nobody typed in gives %v", rows)
			}
			rows := must(book.GetRows("Differences"))
			for n := range r.Outcome.Open {
				cell := must(excelize.CoordinatesToCellName(slices.Index(rows[0], "Reason")+1, n+2))
				if err := book.SetCellValue("Differences", cell, "agreed"); err != nil {
					t.Fatal(err)
				}
			}
			change, _, err := suppress.Merge(r.Entries, r.Outcome.Uses, imported(), today)
			entries := must(suppress.List.Preview(r.Entries, must(change, err)))
			after := suppress.Apply(r.Result, r.Findings, entries, nil, formula.Calendar{Today: today})
			if after.Open != 0 || after.Verdicts["KNOWN"] != r.Outcome.Open {
				t.Errorf("%d were open, and now the verdicts are %v", r.Outcome.Open, after.Verdicts)
			}
		})
	}
}

func TestAmountsKeepEveryDigit(t *testing.T) {
	for digits, want := range map[string]string{
		"0":                       "0",
		"-100":                    "-100",
		"-1000.5":                 "-1,000.50",
		"123456.789":              "123,456.789",
		"12345678901234567890.01": "12,345,678,901,234,567,890.01",
	} {
		expect(t, string(amountCells(numberCell(digits).Value)[0].Text), want)
	}
}

func TestAStampTooLongForACellIsImportedWhole(t *testing.T) {
	long := strings.Repeat("é x", 12_000)
	r := compared(t, byID, "id,a\n1,"+long+"\n", "id,a\n1,"+long+"y\n")
	book := workbookOf(t, reportOf(r, nil))
	reason := slices.Index(must(book.GetRows("Differences"))[0], "Reason") + 1
	if err := book.SetCellValue("Differences", must(excelize.CoordinatesToCellName(reason, 2)), "agreed"); err != nil {
		t.Fatal(err)
	}
	if err := book.SaveAs("typed.xlsx"); err != nil {
		t.Fatal(err)
	}
	rows, _, err := suppress.Import(t.Context(), "typed.xlsx", sources.Options{}, suppress.Importing{Verdict: "KNOWN"})
	entries := []*suppress.Entry{&must(rows, err)[0].Entry}
	if after := suppress.Apply(r.Result, nil, entries, nil, formula.Calendar{Today: today}); after.Open != 0 {
		t.Error("the imported entry does not cover the difference")
	}
}
