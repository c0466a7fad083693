package history

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// prunedByDate returns the runs that the log tells of and that are gone, in the order of recording.
func (h *History) prunedByDate(ctx context.Context) map[string][]store.ToldRun {
	kept := map[int]bool{}
	for _, run := range h.Runs {
		kept[run.ID] = true
	}
	pruned := map[string][]store.ToldRun{}
	entries, _ := h.Log(ctx) // tieout check tells of a log that cannot be read
	for _, entry := range entries {
		if run, found := entry.ToldRun(); found && !kept[run.ID] {
			pruned[run.Day] = append(pruned[run.Day], run)
		}
	}
	return pruned
}

// prunedFailure returns the day's last run, if that failed and was then pruned.
func (d *Day) prunedFailure() (last store.ToldRun, found bool) {
	if len(d.Pruned) == 0 {
		return last, false
	}
	last = d.Pruned[len(d.Pruned)-1]
	return last, !suppress.Status(last.Status).Clean() && (d.Run == nil || d.Run.ID < last.ID)
}

// prunedSince counts the runs of a streak's days that are gone, and the numbers that no run
// has after the first of its own. None is ever given twice.
func (h *History) prunedSince(days []Day) int {
	gone := map[int]bool{}
	var own []int
	for _, day := range days {
		if !day.InStreak {
			continue
		}
		for _, run := range day.Pruned {
			gone[run.ID] = true
		}
		if day.Run != nil {
			own = append(own, day.Runs()[0].ID)
		}
	}
	if own == nil {
		return len(gone)
	}
	last := slices.MaxFunc(h.Runs, func(a, b *Run) int { return a.ID - b.ID })
	for id := slices.Min(own); id < last.ID; id++ {
		gone[id] = true
	}
	for _, run := range h.Runs {
		delete(gone, run.ID)
	}
	return len(gone)
}
