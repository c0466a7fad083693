package reports

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// streakFact says how a job stands against its gate, if it has recorded runs. One of many tables has no streak.
func streakFact(ctx context.Context, j *job.Job, asOf time.Time, run *history.Run) string {
	if j.Path == "" || j.TableName() != "" {
		return ""
	}
	isRun := func(other *history.Run) bool { return other != nil && run != nil && other.ID == run.ID }
	h, err := history.Open(ctx, j)
	if err != nil {
		return "not known: " + err.Error()
	}
	defer h.Close()
	// A later run of the same day must not change the report of this one.
	if at := slices.IndexFunc(h.Runs, isRun); at >= 0 {
		h.Runs = h.Runs[:at+1]
	}
	last := h.Before(asOf.AddDate(0, 0, 1))
	if last == nil {
		return ""
	}
	streak := h.Streak(ctx, last.Date, 0)
	days := words.Count(streak.Clean, "clean business day")
	text := fmt.Sprintf("%s in a row, of %d needed, up to %s", days, streak.Needed, last.Day())
	// That this very run has open differences needs no saying.
	broken := streak.Broken
	obvious := broken != nil && isRun(broken.Run) && broken.Standing == history.Unclean
	if broken != nil && !streak.Passed() && !obvious {
		text += " (" + broken.Date.Format(time.DateOnly) + ": " + broken.Reason() + ")"
	}
	if first := streak.Restarted; first != nil {
		text += " (it started again on " + first.Date.Format(time.DateOnly) + ": " + words.List(first.Loosened) + ")"
	}
	if run == nil {
		text += ". This comparison is not recorded, and does not count"
	}
	return text
}
