package history

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// A view is the history of one of many tables. Its runs are that table's summaries.
// Most questions need only the last few, and a view for one of those has no more:
// each table would otherwise take as long as the history is.

// with returns a view that has some runs.
func (h *History) with(runs []*Run) *History {
	view := *h
	view.Runs = runs
	view.whole = h
	return &view
}

// Table returns the view of a table with all its runs. It is closed with h.
func (h *History) Table(ctx context.Context, name string) (*History, error) {
	return h.back(ctx, name, func(*Run) bool { return true }, func(*Run) bool { return false })
}

// back returns the view of a table in the runs that are wanted, from the latest day that is enough.
func (h *History) back(ctx context.Context, name string, wanted, enough func(*Run) bool) (*History, error) {
	folded := table.FoldName(name)
	var runs []*Run
	for _, run := range slices.Backward(h.Runs) {
		if !wanted(run) {
			continue
		}
		own, err := h.tableOf(ctx, run, folded)
		if err != nil {
			return nil, err
		}
		if own == nil {
			continue
		}
		lastOfDay := runs == nil || !runs[len(runs)-1].Date.Equal(own.Date)
		runs = append(runs, own)
		if lastOfDay && own.Damage == nil && enough(own) {
			break
		}
	}
	slices.Reverse(runs)
	return h.with(runs), nil
}

// settled reports whether what a run carried over from earlier days still holds: none was recorded after it.
func (h *History) settled(own *Run) bool {
	return !slices.ContainsFunc(h.Runs, func(run *Run) bool { return run.ID > own.ID && run.Date.Before(own.Date) })
}

// upTo returns the view of a table that tells its usual rows on a date.
func (h *History) upTo(ctx context.Context, name string, date time.Time) (*History, error) {
	return h.back(ctx, name, func(run *Run) bool { return !run.Date.After(date) }, h.settled)
}

// forAges returns the history by which a table's differences on a date are aged.
func (h *History) forAges(ctx context.Context, name string, date time.Time) (*History, error) {
	if name == "" || h.whole != nil {
		return h, nil
	}
	view, err := h.back(ctx, name, func(run *Run) bool { return run.Date.Before(date) }, h.settled)
	if err != nil || len(view.Runs) == 0 || hasAges(view.Runs[0]) {
		return view, err
	}
	// A day that is passed over still names the one before it.
	previous, err := h.back(ctx, name, func(run *Run) bool { return run.ID == view.Runs[0].Previous }, h.settled)
	if err != nil {
		return nil, err
	}
	return h.with(append(previous.Runs, view.Runs...)), nil
}

// eachTable visits the history of each table that a filter picks, under that table's
// own job. The runs of one table come first, as a table without a name.
func (h *History) eachTable(ctx context.Context, f Filter, visit func(name string, own *History) error) error {
	names, err := h.TableNames(ctx)
	if err == nil {
		names, err = Pick(names, f.Tables)
	}
	if err != nil {
		return err
	}
	single := slices.DeleteFunc(slices.Clone(h.Runs), ofMany)
	if f.Tables == nil && len(single) > 0 {
		if err := visit("", h.with(single)); err != nil {
			return err
		}
	}
	inTime := func(run *Run) bool { return f.To.IsZero() || !run.Date.After(f.To) }
	// Only a rejected row, or a source without rows, is followed back past the baseline.
	isBaseline := func(own *Run) bool {
		followed := func(s store.Source) bool { return s.Rejected > 0 || s.Snapshot == store.Hash{} }
		whole := own.Sources != nil && own.MissingFrom == nil && !slices.ContainsFunc(own.Sources, followed)
		return whole && own.Date.Before(f.From)
	}
	for _, name := range names {
		view, err := h.back(ctx, name, inTime, isBaseline)
		if err != nil {
			return err
		}
		if view.Job, err = h.Job.ForTable(PairOf(h.Job, name, nil), job.Overrides{}); err != nil {
			return err
		}
		if err := visit(name, view); err != nil {
			return err
		}
	}
	return nil
}
