package ui

import (
	"testing"
	"time"

	"github.com/tieout-dev/tieout/reports/publish"
)

// record records a run of the current folder's job for each feed, on the days from Tuesday 23 February.
func record(tb testing.TB, feeds ...string) {
	tb.Helper()
	for i, feed := range feeds {
		write(tb, "b.csv", feed)
		request := jobRequest(tb, today.AddDate(0, 0, i-6))
		session := newSession()
		if _, err := publish.Run(tb.Context(), session, request, time.Time{}, nil); err != nil {
			tb.Fatal(err)
		}
		session.Close()
	}
}

// withPast has two clean days and two that are not. Today one difference is as it
// was, one has changed, one is resolved and one is new.
func withPast(t *testing.T) *driver {
	t.Helper()
	inFolder(t, "j.tieout.yaml", twoSources, "a.csv", "id,n\n1,10\n2,20\n3,30\n4,40\n")
	record(t, "id,n\n1,10\n2,20\n3,30\n4,40\n", "id,n\n2,20\n1,10\n3,30\n4,40\n", "id,n\n1,11\n2,20\n3,30\n4,40\n",
		"id,n\n1,11\n2,21\n3,31\n4,40\n")
	write(t, "b.csv", "id,n\n1,11\n2,22\n3,30\n4,41\n")
	return drive(t, jobRequest(t, today)).settle()
}

func TestAgesOfDifferences(t *testing.T) {
	d := withPast(t).shows("1 n 10 11 4d", "2 n 20 22 3d~", "4 n 40 41 new", "4 days old; the same on 2027-02-26")
	d.press("f").
		shows("age new 1", "changed 1", "recurring 1").
		press("new", "enter").
		shows("open · new", "› • 4 n", "1 of 1", "New since 2027-02-26")
	d.press("esc", "gjH").shows("2 n over time", "2027-02-26 Fri theirs n 20 → 21")
}

func TestHistory(t *testing.T) {
	d := withPast(t).
		press("History").
		shows("open ··▃█ 0 → 3 over 4 days", "streak ✓✓✗✗ 0 of 10 clean days", "broken by 2027-02-26 Fri")
	d.shows("› • now ◂ shown 3", "✓ 2027-02-24 Wed 2 0", "1 new 1 recurring 1 changed 1 resolved")
	d.press("f", "resolved", "enter").
		shows("3 n 3d ours 30 theirs 31").
		press("esc", "s").
		shows("theirs all 100.00% 75.00%").
		press("esc")
	d.press("H", "3", "enter").shows("theirs n 30 → 31").press("esc")

	d.press("jj", "enter").shows("run 3 j", "1 open", "› • 1 n 10 11 new")
	if notes := len(d.review.AllNotes()); len(d.press("r").review.AllNotes()) != notes {
		t.Errorf("a reload repeats the notes: %q", d.review.AllNotes())
	}
	d.press("Columns", "jx").shows("A recorded run never changes")
	d.press("History").shows("3 ◂ shown").press("g", "enter").shows("3 open").hides("run 3")
}

func TestHistoryWithoutRuns(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica).hides("age").press("H").shows("No run is recorded")
	d.press("History").shows("No run is recorded yet", "tieout run j")
	if file(d.review.Job.HistoryPath()) != "" {
		t.Error("looking at the history created one")
	}
	open(t, "id", legacy, replica).press("History").shows("Runs belong to a job")
}

func TestDamagedHistoryDoesNotStopAReview(t *testing.T) {
	d := withPast(t)
	write(t, d.review.Job.HistoryPath(), "this is no database, though it is long enough to be taken for the start of one")
	d.press("r").
		shows("3 open", "The ages of the differences are not known").
		press("History").
		shows("The history cannot be read")
}

func TestHistoryShowsAStreakThatStartedAgain(t *testing.T) {
	inFolder(t, "j.tieout.yaml", twoSources, "a.csv", "id,n\n1,10\n")
	record(t, "id,n\n1,10\n", "id,n\n1,11\n")
	write(t, "j.tieout.yaml", twoSources+"tolerance: 5\n")
	session := newSession()
	defer session.Close()
	date := today.AddDate(0, 0, -5)
	if _, err := publish.Run(t.Context(), session, jobRequest(t, date), today.Add(12*time.Hour), nil); err != nil {
		t.Fatal(err)
	}
	drive(t, jobRequest(t, date)).settle().press("History").
		shows("streak ✓|✓ 1 of 10 clean days", "restarted 2027-02-24 Wed: the tolerance is 5, and was none").
		shows("to note run again", "3 loosened", "2 superseded").
		press("d").
		shows("Run again: 2027-02-24", "in run 2, 1 difference was open")
}
