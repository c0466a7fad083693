package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

func TestOwnersAndComments(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.press("o", "enter").shows("give another owner, or write a comment")
	d.press("billing", "tab", "please check", "enter")
	d.shows("Assigned 1 difference to billing", "5 open", "@ billing from ana 2027-03-01", "» please check ana 2027-03-01")
	d.press("C", "chased", "enter").shows("Commented on 1 difference", "» chased")
	d.press("f").shows("owner nobody 4", "billing 1").press("billing", "enter").shows("open · owner billing", "1 of 1")
	d.press("t", "looking", "tab", "inv", "enter").shows("? 1 amount", "@ billing")
	d.press("esc", "=", `owner == "billing" && comments == 2`, "enter").shows("1 of 1")
	d.press("esc", "o", "ctrl+u", "enter").hides("@ billing").press("u").shows("@ billing")
	d.press("Suppressions").shows("1 amount owner active", "1 amount comment active")
}

func TestFilterByDaysOld(t *testing.T) {
	withPast(t).press("=", "age >= 4", "enter").shows("› • 1 n", "1 of 1")
	d := drive(t, jobRequest(t, today.AddDate(0, 0, 4))).settle()
	d.press("f").
		shows("over 7 days 1").
		hides("over 30 days").
		press("over 7", "enter").
		shows("open · over 7 days", "1 of 1")
}

const listing = twoSources + "allowed_verdicts: {explained: [AGREED, LATE], open: [WITH_VENDOR]}\n"

func TestDialogOffersOnlyTheJobsVerdicts(t *testing.T) {
	d := openJob(t, listing, "a.csv", legacy, "b.csv", replica)
	d.press("t", "x", "tab").shows("‹AGREED› LATE WITH_VENDOR").hides("KNOWN", "INVESTIGATING")
	d.press("known", "enter").shows(`does not allow the verdict "KNOWN"`, "AGREED, LATE")
	d.press("ctrl+u", "with").shows("It stays open").press("enter").saved("1 amount|pinned|WITH_VENDOR|x")
	d.shows("5 open", "it stays open")
}

// sheet is the sheet Differences of the review's workbook.
type sheet struct {
	*driver
	book *excelize.File
}

func (d *driver) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *driver) workbook() sheet {
	d.must(reports.Export(d.Context(), d.review.Job, "r.xlsx", reports.OfReview(d.review, nil), nil))
	book, err := excelize.OpenFile("r.xlsx")
	d.must(err)
	d.Cleanup(func() { d.must(book.Close()) })
	return sheet{d, book}
}

func (s sheet) cell(heading string, row int) string {
	rows, err := s.book.GetRows("Differences")
	s.must(err)
	name, err := excelize.CoordinatesToCellName(slices.Index(rows[0], heading)+1, row+1)
	s.must(err)
	return name
}

func (s sheet) fill(heading string, row int, text string) sheet {
	s.must(s.book.SetCellValue("Differences", s.cell(heading, row), text))
	return s
}

// bringBack imports the workbook, and returns how many entries that changed.
func (s sheet) bringBack() (int, error) {
	s.must(s.book.Save())
	list := tableset.Of(s.review).List()
	importing, err := list.Import(s.Context(), tableset.Import{Path: "r.xlsx"})
	if err != nil {
		return 0, err
	}
	change := importing.Change
	change.Include(suppress.Removal(importing.Removed))
	_, err = list.Commit(change)
	s.press("r")
	return change.Len(), err
}

func (s sheet) changes(want int) {
	s.Helper()
	if n, err := s.bringBack(); n != want || err != nil {
		s.Fatalf("the import changed %d entries, want %d; %v", n, want, err)
	}
}

func TestOwnersAndCommentsGoThroughAWorkbook(t *testing.T) {
	d := openJob(t, listing, "a.csv", legacy, "b.csv", replica)
	first := d.workbook().fill("Owner", 1, "billing").fill("New comment", 1, "chased").fill("Owner", 5, "vendor")
	first.changes(3)
	first.changes(0)
	d.shows("5 open", "@ billing", "» chased")

	d.workbook().changes(0)
	d.workbook().fill("Owner", 1, "desk").fill("New comment", 1, "chased").fill("Owner", 5, "").changes(3)
	rulings := d.review.Outcome.Rulings
	if rulings.At(0).Owner() != "desk" || len(rulings.At(0).Comments()) != 2 || rulings.At(4).Owner() != "" {
		t.Errorf("the list is\n%s", file("j.suppressions.yaml"))
	}
	_, err := d.workbook().fill("Verdict", 2, "FINE").fill("Reason", 2, "x").bringBack()
	if err == nil || !strings.Contains(err.Error(), "choose from AGREED, LATE, WITH_VENDOR") {
		t.Errorf("an unlisted verdict gives %v", err)
	}
}

func TestWorkbookOffersTheVerdicts(t *testing.T) {
	var many []string
	for n := range 40 {
		many = append(many, fmt.Sprintf("CAUSE_NUMBER_%d", n))
	}
	for _, c := range []struct {
		job, want string
		only      bool
	}{
		{listing, `"AGREED,LATE,WITH_VENDOR"`, true},
		{twoSources + "allowed_verdicts: [" + strings.Join(many, ", ") + "]\n", "'Choices'!$A$1:$A$40", true},
		{twoSources, `"KNOWN,INVESTIGATING,THEIR_BUG,OUR_BUG,TIMING,ROUNDING"`, false},
	} {
		s := openJob(t, c.job, "a.csv", legacy, "b.csv", replica).workbook()
		rules, err := s.book.GetDataValidations("Differences")
		s.must(err)
		cells := s.cell("Verdict", 1) + ":" + s.cell("Verdict", 5)
		if len(rules) != 1 || rules[0].Formula1 != c.want || rules[0].ShowErrorMessage != c.only || rules[0].Sqref != cells {
			t.Errorf("want %s in %s, got %+v", c.want, cells, rules)
		}
		s.changes(0)
	}
}

func TestTwoPeopleFollowingUpAtOnceLoseNothing(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica)
	stale := d.review
	for _, f := range []review.FollowUp{{Owner: "one", Comment: "same"}, {Owner: "two", Comment: "same"}} {
		_, err := stale.Commit(review.Edit{Suppressions: stale.FollowingUp([]int{0}, f)})
		d.must(err)
	}
	if got := d.press("r").review.Outcome.Rulings.At(0); got.Owner() != "two" || len(got.Comments()) != 2 {
		t.Errorf("the list is\n%s", file("j.suppressions.yaml"))
	}
}

func TestHistoryShowsASignOff(t *testing.T) {
	d := withPast(t)
	h, err := history.Open(t.Context(), d.review.Job)
	d.must(err)
	defer h.Close()
	book, err := signoff.Open(t.Context(), h)
	d.must(err)
	s, err := signoff.OfRun(t.Context(), h, h.Runs[len(h.Runs)-1])
	d.must(err)
	d.must(book.Prepare(t.Context(), s, signoff.Signer{Name: "maker", At: today}))
	d.resize(140, 30).
		press("History", "j").
		shows("sign-off number 1, for run 4", "not yet reviewed").
		press("j").
		hides("sign-off")
}
