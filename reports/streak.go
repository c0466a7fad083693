package reports

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// streakFact says how the job stands against its gate, if it has recorded runs.
func (c *comparison) streakFact(ctx context.Context) string {
	if c.Job.Path == "" {
		return ""
	}
	h, err := history.Open(ctx, c.Job)
	if err != nil {
		return "not known: " + err.Error()
	}
	defer h.Close()
	// A later run of the same day must not change the report of this one.
	if at := slices.IndexFunc(h.Runs, c.isRun); at >= 0 {
		h.Runs = h.Runs[:at+1]
	}
	last := h.Before(c.AsOf.AddDate(0, 0, 1))
	if last == nil {
		return ""
	}
	streak := h.Streak(last.Date, 0)
	days := words.Count(streak.Clean, "clean business day")
	text := fmt.Sprintf("%s in a row, of %d needed, up to %s", days, streak.Needed, last.Day())
	// That this very run has open differences needs no saying.
	broken := streak.Broken
	obvious := broken != nil && c.isRun(broken.Run) && broken.Standing == history.Unclean
	if broken != nil && !streak.Passed() && !obvious {
		text += " (" + broken.Date.Format(time.DateOnly) + ": " + broken.Why + ")"
	}
	if c.Run == nil {
		text += ". This comparison is not recorded, and does not count"
	}
	return text
}

func (c *comparison) isRun(run *history.Run) bool {
	return run != nil && c.Run != nil && run.ID == c.Run.ID
}
