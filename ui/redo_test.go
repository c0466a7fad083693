package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/audit"
)

// logged checks the last entries of the job's log, each as its action and its author.
func (d *driver) logged(want ...string) {
	d.Helper()
	log, err := audit.OpenLog(d.Context(), d.set.Job)
	if err != nil {
		d.Fatal(err)
	}
	defer log.Close()
	var got []string
	for _, entry := range log.Entries[max(0, len(log.Entries)-len(want)):] {
		got = append(got, string(entry.Action)+" "+entry.Author)
	}
	if !slices.Equal(got, want) || log.Faults != nil {
		d.Fatalf("the log ends with %q, want %q; faults: %v", got, want, log.Faults)
	}
}

func TestRedo(t *testing.T) {
	d := open(t, "id", legacy, replica).press("U").shows("There is nothing to redo").hides("U redo")
	list := d.press("ta", "enter", "tb", "enter").review.Job.ListPath()
	both := file(list)
	d.press("uu").saved().shows("U redoes it").press("r", "U").shows("Redid the tag of 1 difference")
	d.saved("1 amount|pinned|KNOWN|a").press("U").logged("undo ana", "undo ana", "redo ana", "redo ana")
	if file(list) != both {
		t.Errorf("the list came back as\n%s\nand was\n%s", file(list), both)
	}
	d.press("u", "Gtc", "enter", "U").shows("There is nothing to redo")
}

func TestRedoOfTheJob(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica).press("Columns", "jj", "x", "enter").shows("3 open")
	d.press("u").shows("5 open").press("U").shows("3 open").wrote("j.tieout.yaml", "ignore").logged("undo ana", "redo ana")
	write(t, "j.tieout.yaml", file("j.tieout.yaml")+"# mine\n")
	d.press("u").shows("the job was changed meanwhile").wrote("j.tieout.yaml", "ignore", "# mine")
}

func TestRedoAmongManyTables(t *testing.T) {
	d := openJob(t, "key: [id]\nsources: {a: a, b: b}\n",
		"a/x.csv", legacy, "b/x.csv", replica, "a/y.csv", legacy, "b/y.csv", replica)
	d.press("enter", "ta", "enter", "]", "Columns", "jj", "x", "enter", "esc").shows("7 open")
	d.press("uu").shows("10 open").press("U").shows("9 open", "Redid the tag of 1 difference in x")
	d.press("U").shows("7 open").press("uu").shows("10 open").logged("redo ana", "redo ana", "undo ana", "undo ana")
}

func TestRedoNeverStandsInForASecondPerson(t *testing.T) {
	d := openJob(t, controlled, "a.csv", legacy, "b.csv", replica).press("ta", "enter", "u").hides("waiting")
	d.press("U").shows("That waits for approval", "5 open", "◔ 1 waiting")
	as(t, "checker").queue().press("x", "no", "enter")
	d.press("uU", "Suppressions").shows("5 open", "1 amount KNOWN rejected")

	d.press("c", "better", "enter")
	as(t, "checker").queue().press("o", "y")
	d.press("r", "c", "worse", "enter").shows("5 open").press("u").shows("4 open").press("U").shows("5 open", "waiting")

	d.press("Columns", "jj", "x", "enter", "u", "U").shows("5 open", "◔ 2 waiting")
	as(t, "checker").queue().shows(`job: "amount" is ignored`, "by ana").press("o", "y").shows("3 open")
	d.press("r", "u").shows("5 open").press("U").shows("5 open", "That waits for approval")
	if !strings.Contains(file("j.tieout.yaml"), "ignore") {
		t.Error("the redo is not in the job's file")
	}
}

func TestRecordingARun(t *testing.T) {
	d := open(t, "id", legacy, replica).press("History", "W").shows("Record a run of 2027-03-01?", "A job is saved")
	if d.press("n"); file("a-vs-b.tieout.yaml") != "" {
		t.Error("a job was saved before y")
	}
	d.press("W", "y").shows("Recorded run 1 of 2027-03-01, with 5 open", "2027-03-01 Mon 1 5").logged("run ana")
	d.press("1", "ta", "enter", "W").shows("in place of run 1").press("y").shows("Recorded run 2", "with 4 open")
	d.press("u").shows("5 open").press("History", "j", "enter", "W").shows("This is a recorded run")
}

func TestARecordedRunWritesTheJobsReports(t *testing.T) {
	const text = "key: [id]\nsources: {a: a, b: b}\nreports: [{path: out/all.csv}]\n"
	d := openJob(t, text, "a/x.csv", legacy, "b/x.csv", replica, "a/y.csv", legacy, "b/y.csv", replica)
	write(t, "out", "in the way")
	d.press("W").shows("All the tables", "1 report").press("y").shows("is recorded, but its reports")
	d.press("enter", "History").shows("1 run · of the table x only")

	d = openJob(t, text, "a/x.csv", legacy, "b/x.csv", replica, "a/y.csv", legacy, "b/y.csv", replica)
	d.press("enter", "W", "y").shows("with 10 open", "Wrote out/all.csv").wrote("out/all.csv", "1250.01")
}
