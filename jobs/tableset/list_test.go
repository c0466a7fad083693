package tableset_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

// twins has two tables with the same difference, one with other columns, and one that is missing.
var twins = files{
	"old/orders.csv": "id,net\n1,5\n2,7\n", "new/orders.csv": "id,net\n1,6\n2,7\n",
	"old/refunds.csv": "id,net\n1,5\n2,7\n", "new/refunds.csv": "id,net\n1,6\n2,7\n",
	"old/rates.csv": "code,rate\nA,1\nB,2\n", "new/rates.csv": "code,rate\nA,1\n",
	"old/gone.csv":  "k\n1\n",
	"j.tieout.yaml": "sources:\n  left: {path: old}\n  right: {path: new}\n",
}

func openTwins(t *testing.T) *tableset.Set {
	session := new(review.Session)
	t.Cleanup(session.Close)
	return must(tableset.Open(t.Context(), session, requestOf("j.tieout.yaml"), nil))
}

func TestHowAnEntryFaresInAllItsTables(t *testing.T) {
	twins.lay(t)
	for _, c := range []struct {
		entry, flag string
		state       suppress.State
		hits        int
		note        string
	}{
		{`table: "*", column: net, cap: 1`, "", suppress.Active, 2, ""},
		{`table: "*", when: left.net == 5`, "", suppress.Active, 2, ""},
		{`table: "r*", column: rate`, "", suppress.Unused, 0, "1 pattern for several tables is unused"},
		{`table: "r*", when: left.fee == 5`, "", suppress.Faulty, 0, `unknown name "left.fee"`},
		{`table: "r*", column: net, expires: 0001-01-02`, "", suppress.Expired, 0, "for several tables has expired"},
		{`table: "*", column: rate`, "", suppress.Uncompared, 0, ""},
		{`table: gone, when: left.k == 1`, "", suppress.Uncompared, 0, ""},
		{`table: orders, column: net`, "--table=r*", suppress.Uncompared, 0, ""},
		{`table: other, column: net`, "", suppress.Uncompared, 0, `for a table that no source has: "other"`},
		{`column: net`, "", suppress.Faulty, 0, "it names no table"},
	} {
		list := "suppressions:\n  - {scope: pattern, verdict: K, reason: r, " + c.entry + "}\n"
		check(os.WriteFile("j.suppressions.yaml", []byte(list), 0o600))
		request := requestOf(strings.Fields("j.tieout.yaml " + c.flag)...)
		request.AsOf = request.AsOf.AddDate(1, 0, 0)
		session := new(review.Session)
		s := must(tableset.Open(t.Context(), session, request, nil))
		if use := s.Uses()[0]; use.State != c.state || use.Hits != c.hits {
			t.Errorf("%s: it is %s, with %d hits", c.entry, use.State, use.Hits)
		}
		told := note.Texts(slices.DeleteFunc(s.AllNotes(), func(n note.Note) bool {
			return !strings.Contains(string(n.Cause), "suppression")
		}))
		if len(told) != min(1, len(c.note)) || !strings.Contains(strings.Join(told, ""), c.note) {
			t.Errorf("%s: the notes are %q", c.entry, told)
		}
		session.Close()
	}
}

func TestTaggingInOneTableLeavesAPatternForSeveral(t *testing.T) {
	twins.lay(t)
	tag := review.Tag{Verdict: "K", Reason: "r", Scope: suppress.Pattern}
	s := openTwins(t)
	change := must(s.Named("orders").Review.Tagging([]int{0}, tag))
	change.Add[0].Tables = []string{"orders", "refunds"}
	s = must(s.Commit("tag", change))
	for range 2 {
		s = must(s.With(must(s.Named("orders").Review.Tag([]int{0}, tag))))
	}
	if n := len(s.Listed.All()); n != 2 || s.Named("refunds").Status() != suppress.Explained {
		t.Errorf("there are %d entries, and refunds is %s", n, s.Named("refunds").Status())
	}
}

// Each difference in turn gets a reason in the report of all the tables. Importing that explains it alone.
func TestAReasonTypedIntoAReportGoesToItsTable(t *testing.T) {
	twins.lay(t)
	s := openTwins(t)
	document, err := reports.OfSet(t.Context(), s, job.Layout{})
	check(err)
	check(reports.Export(t.Context(), s.Job, "report.xlsx", document, nil))
	for r := range s.Reviews() {
		typeReason(r.Result.Inspect().ID(&r.Result.Differences[0]), "report.xlsx", "typed.xlsx")
		importing := must(s.List().Import(t.Context(), tableset.Import{Path: "typed.xlsx", Verdict: "KNOWN"}))
		after := must(s.Commit("import", importing.Change))
		name := r.Job.TableName()
		if n := after.Figures().Explained; n != 1 || after.Named(name).Status() != suppress.Explained {
			t.Errorf("%s is %s, and %d are explained in all", name, after.Named(name).Status(), n)
		}
		check(os.Remove("j.suppressions.yaml"))
	}
}

// typeReason copies a report, with a reason wherever it has a difference.
func typeReason(id, from, to string) {
	book := must(excelize.OpenFile(from))
	for _, sheet := range book.GetSheetList() {
		reason := -1
		for n, row := range must(book.GetRows(sheet)) {
			if slices.Contains(row, suppress.StampHeading) {
				reason = slices.Index(row, "Reason")
			}
			if reason >= 0 && slices.Contains(row, id) {
				check(book.SetCellValue(sheet, must(excelize.CoordinatesToCellName(reason+1, n+1)), "agreed"))
			}
		}
	}
	check(book.SaveAs(to))
}

func TestAFilterKnowsItsTable(t *testing.T) {
	twins.lay(t)
	for r := range openTwins(t).Reviews() {
		found := must(must(r.Test(`table == "ORDERS"`)).Select(t.Context(), nil))
		if name := r.Job.TableName(); (len(found.Positions) > 0) != (name == "orders") {
			t.Errorf("in %s it finds %v", name, found.Positions)
		}
	}
}
