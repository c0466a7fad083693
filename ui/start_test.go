package ui

import (
	"testing"

	"github.com/muesli/termenv"
	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/ui/start"
	"github.com/tieout-dev/tieout/ui/theme"
)

func resolve(choice start.Choice) (request reconcile.Request, err error) {
	request = reconcile.Request{AsOf: today}
	var arguments []job.Argument
	for _, path := range choice.Paths {
		arguments = append(arguments, job.Argument{Path: path})
	}
	if len(arguments) == 1 {
		request.Job, err = job.Load(choice.Paths[0])
	} else {
		request.Job, err = job.FromFiles(arguments)
	}
	return request, err
}

func onStart(t *testing.T) *driver {
	t.Helper()
	d := &driver{TB: t}
	d.model = newModel(t.Context(), newSession(), reconcile.Request{}, theme.New(termenv.ANSI256), &d.clipboard)
	d.startWith(resolve)
	d.pending = append(d.pending, d.Init())
	return d.resize(80, 24).settle()
}

// writeBook writes a workbook whose sheets Q1 and Q2 each have one amount.
func writeBook(t *testing.T, path string, q1, q2 int) {
	t.Helper()
	book := excelize.NewFile()
	for i, sheet := range []string{"Q1", "Q2"} {
		if _, err := book.NewSheet(sheet); err != nil {
			t.Fatal(err)
		}
		if err := book.SetSheetRow(sheet, "A1", &[]any{"id", "amount"}); err != nil {
			t.Fatal(err)
		}
		if err := book.SetSheetRow(sheet, "A2", &[]any{1, []int{q1, q2}[i]}); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
}

func TestStartWithFiles(t *testing.T) {
	inFolder(t, "legacy.csv", legacy, "in/new/replica.csv", replica, "empty.csv", "", ".hidden.csv", legacy)
	d := onStart(t).shows("in/new/replica.csv", "Try the example").hides(".hidden")
	d.press("lgcy", "enter").
		shows("to compare legacy.csv with").
		press("empty", "enter", "enter").
		shows("✗ empty.csv", "Pick the first")
	d.press("empty", "enter", "esc").shows("Pick the first").hides("✗")
	d.press("legacy", "enter", "in/", "enter").
		hides("empty.csv").
		press("enter").
		shows("Compare legacy.csv and replica.csv")
	d.press("enter").
		shows("Keep it, or try another", "‹id›", "3 paired, 1 only in legacy").
		press("enter").
		shows("› • 1 amount")
	if len(job.In(".")) > 0 {
		t.Error("keeping the key saved a job")
	}
}

func TestStartWithJobs(t *testing.T) {
	inFolder(t, "a.csv", legacy, "b.csv", replica, "daily.tieout.yaml", twoSources, "broken.tieout.yaml", "kye: id\n")
	onStart(t).
		press("broken", "enter").
		shows(`did you mean "key"?`).
		press("daily", "enter").
		shows("daily", "5 open").
		hides("kye")
	if d := onStart(t).press("esc"); !d.exited || d.fatal != nil {
		t.Errorf("esc must leave quietly: exited %v, %v", d.exited, d.fatal)
	}
}

func TestStartWithTwoSheetsOfOneWorkbook(t *testing.T) {
	inFolder(t)
	writeBook(t, "book.xlsx", 5, 6)
	d := onStart(t).press("enter").shows("Which sheet of book.xlsx?").shows("Every sheet")
	d.press("Q2", "enter", "enter", "Q1", "enter")
	d.shows("Compare book.xlsx[Q2] and book.xlsx[Q1]").press("enter", "enter").shows("1 amount 6 5")
}

func TestSpellingIsAskedFor(t *testing.T) {
	d := open(t, "id", "id,due\n1,2027-04-02\n", "id,due\n1,02/04/2027\n").
		shows("Day first: 2027-04-02", "Month first: 2027-02-04", "b.csv:2")
	d.press("enter").shows("Everything ties out")

	d = openJob(t, twoSources, "a.csv", "id,n\n1,1234\n", "b.csv", "id,n\n1,\"1,234\"\n").
		shows("It marks decimals: 1.234", "It marks thousands: 1234")
	d.press("down", "enter").
		shows("Everything ties out", "add decimal_comma: false to source theirs").
		press("r").
		shows("Reloaded: 0 open")
}

func TestKeysWhileTheStartScreenLoads(t *testing.T) {
	inFolder(t, "a.csv", legacy, "q4.csv", replica)
	d := onStart(t).burst("\r", "q4").settle().press("enter").shows("Compare a.csv and q4.csv")
	d.burst("enter", "esc").settle().shows("Compare a.csv and q4.csv")
}

func TestTheNegativeSideIsAskedFor(t *testing.T) {
	d := open(t, "id", "id,amount\n1,-18.40\n2,5.00\n", "id,amount\n1,18.40 DR\n2,5.00 CR\n").shows("18.40 DR")
	d.press("enter").shows("Everything ties out")
}
