package ui

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func TestUndoAfterAReloadKeepsTheNewData(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica)
	proposal, err := d.review.Propose(t.Context(), job.SetIgnored("status", true), nil)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := d.review.Commit(review.Edit{What: "edit", Job: proposal})
	if err != nil {
		t.Fatal(err)
	}
	d.show(tableset.Of(edited))
	write(t, "b.csv", strings.Replace(replica, "800.00", "987.65", 1))
	d.press("r").shows("987.65").hides("• 1 status")
	d.press("u").shows("Undid the edit", "987.65", "• 1 status").hides("800.00")
	if text := file("j.tieout.yaml"); text != twoSources {
		t.Errorf("the job is now:\n%s", text)
	}
}

func TestOnlyWhatIsShownStaysOpen(t *testing.T) {
	inFolder(t, "j.tieout.yaml", twoSources, "a.csv", scratchtest.Feed(1), "b.csv", scratchtest.Feed(2))
	held := scratchtest.Confine(t)
	record(t, scratchtest.Feed(3))
	scratchtest.Expect(t, held, 0)

	const ofOneResult = 1 // the mapping of its file
	d := drive(t, jobRequest(t, today)).settle()
	scratchtest.Expect(t, held, ofOneResult)
	d.press("r", "r").shows("Reloaded")
	scratchtest.Expect(t, held, ofOneResult)

	// A cancelled reload, a preview for each key, an edit of the job and its undo all compare again.
	d.burst("r")
	d.step()
	d.press("esc", "Columns", "/amount", "enter", "t", "0", ".", "0", "5", "enter")
	d.wrote("j.tieout.yaml", "tolerance: 0.05").press("u")
	scratchtest.Expect(t, held, ofOneResult)

	d.press("Sources", "b").shows("contested")
	scratchtest.Expect(t, held, 2*ofOneResult)
	d.press("esc", "History", "G", "enter").shows("run 1")
	const ofARun = 2 // its file, and the mapping of that
	scratchtest.Expect(t, held, ofOneResult+ofARun)
	d.press("History", "g", "enter").hides("run 1").press("Patterns", "Columns", "Differences", "G", "enter")
	scratchtest.Expect(t, held, ofOneResult)

	d.session.Close()
	scratchtest.Expect(t, held, 0)
}
