package history

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// OlderThan returns the runs from before a date, unless that is all of them.
func (h *History) OlderThan(date time.Time) ([]*Run, error) {
	if n := len(h.Runs); n > 0 && h.Runs[n-1].Date.Before(date) {
		return nil, fmt.Errorf("that would delete every run, as the last is of %s; to start afresh, delete %s",
			h.Runs[n-1].Day(), h.Job.HistoryPath())
	}
	return slices.DeleteFunc(slices.Clone(h.Runs), func(run *Run) bool { return !run.Date.Before(date) }), nil
}

// BeforeLast returns the runs from before the last so many days that have one.
func (h *History) BeforeLast(count int) ([]*Run, error) {
	days := h.Days()
	if len(days) <= count {
		return nil, nil
	}
	return h.OlderThan(days[len(days)-count].Date)
}

// Numbered returns the runs with some numbers, all of which must be there.
func (h *History) Numbered(numbers []int) ([]*Run, error) {
	for _, number := range numbers {
		if _, err := h.Find(Selector{Run: number}); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(h.Runs), func(run *Run) bool { return !slices.Contains(numbers, run.ID) }), nil
}

// Remove deletes runs for good. The log says who did, and why.
func (h *History) Remove(ctx context.Context, runs []*Run, author, reason string) error {
	err := h.store.Remove(ctx, runs, author, reason)
	if err == nil {
		h.Runs = slices.DeleteFunc(slices.Clone(h.Runs), func(run *Run) bool { return slices.Contains(runs, run) })
	}
	return err
}
