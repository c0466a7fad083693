package history

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/store"
)

// wasCompared is false of a table that failed or was missing. Such a day hands on what it was handed.
func wasCompared(run *Run) bool { return run.HasResult() && run.Sources != nil }

// CarriedInto returns the open items that a run of a date starts with, or nil, in one of many tables if that is named.
func (h *History) CarriedInto(ctx context.Context, name string, date time.Time) (*compare.Carried, []note.Note, error) {
	view := h
	if name != "" {
		var err error
		if view, err = h.Table(ctx, name); err != nil {
			return nil, nil, err
		}
	}
	last := view.restsOn(date)
	switch {
	case last == nil && view.On(date) != nil:
		// The days before it may have been pruned.
		carried, err := h.carried(ctx, view.On(date), view.On(date).Brought)
		return carried, nil, err
	case last == nil:
		return nil, nil, nil
	case last.Damage != nil:
		return nil, nil, fmt.Errorf("the open items cannot be carried forward: %w", last.Damage)
	}
	carried, err := h.carried(ctx, last, last.Forward)
	return carried, view.outdatedNotes(last), err
}

// BroughtBy returns the open items that a recorded run, or one of its many tables, started with.
func (h *History) BroughtBy(ctx context.Context, number int, name string) (*compare.Carried, error) {
	run, err := h.Find(Selector{Run: number})
	if err == nil && name != "" {
		run, err = h.TableOf(ctx, run, name)
	}
	if err != nil || run == nil {
		return nil, err
	}
	return h.carried(ctx, run, run.Brought)
}

// restsOn returns the run that hands its open items to a date, or nil.
func (h *History) restsOn(date time.Time) *Run {
	for _, run := range slices.Backward(h.Runs) {
		if run.Date.Before(date) && (run.Damage != nil || wasCompared(run)) {
			return run
		}
	}
	return nil
}

func (h *History) carried(ctx context.Context, run *Run, hash store.Hash) (*compare.Carried, error) {
	if hash == (store.Hash{}) {
		return nil, nil
	}
	carried := new(compare.Carried)
	text, err := io.ReadAll(h.reader.Stream(ctx, hash))
	if err == nil {
		err = json.Unmarshal(text, carried)
	}
	if err != nil {
		return nil, fmt.Errorf("the open items of %s cannot be carried forward: %w", run, err)
	}
	return carried, nil
}

// keepCarried stores what the run started with too, so that it can be repeated without the runs before it.
func (e *Entry) keepCarried(ctx context.Context, w *store.Writer) (err error) {
	keep := func(carried *compare.Carried) (store.Hash, error) {
		if carried == nil {
			return store.Hash{}, nil
		}
		return w.Stream(ctx, func(to io.Writer) error { return json.NewEncoder(to).Encode(carried) })
	}
	if e.Run.Brought, err = keep(e.Brought); err != nil {
		return err
	}
	e.Run.Forward, err = keep(e.Forward)
	return err
}

// firstOutdated returns the first day up to a run's that started with other items than the day before it now hands on.
func (h *History) firstOutdated(upTo *Run) *Run {
	var before *Run
	days := slices.DeleteFunc(h.Days(), func(run *Run) bool { return !run.Date.Before(upTo.Date) || !wasCompared(run) })
	for _, run := range append(days, upTo) {
		if before != nil && before.ID > run.ID && run.Forward != (store.Hash{}) && before.Forward != run.Brought {
			return run
		}
		before = run
	}
	return nil
}

// outdatedNotes tell if a run rests on open items that have since changed.
func (h *History) outdatedNotes(run *Run) []note.Note {
	first := h.firstOutdated(run)
	if first == nil {
		return nil
	}
	const format = "%s carried other open items than %s, recorded later, hands on; run the days again from %s"
	return []note.Note{note.Warn("carried-outdated", format, first, h.restsOn(first.Date), first.Day())}
}

// outdatedBy tells if a new run hands on other items than the recorded day after it started with.
func (h *History) outdatedBy(run *Run) []note.Note {
	for _, later := range h.Days() {
		if later.Date.After(run.Date) && wasCompared(later) {
			return h.outdatedNotes(later)
		}
	}
	return nil
}

// carryNotes are those of outdatedBy, for each table of a run that was just recorded.
func (h *History) carryNotes(ctx context.Context, entries ...*Entry) (notes []note.Note) {
	for _, e := range entries {
		view, err := h, error(nil)
		if e.Forward != nil && e.Run.Table != "" {
			view, err = h.Table(ctx, e.Run.Table)
		}
		if e.Forward != nil && err == nil {
			notes = note.AppendNew(notes, view.outdatedBy(e.Run)...)
		}
	}
	return notes
}
