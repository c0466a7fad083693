package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/jobs/store"
)

// repeats finds the inputs that runs have in common.
type repeats struct {
	// byDelivery has the runs of each delivery, and firstRead the first run that read a file, by date.
	byDelivery map[store.Hash][]*Run
	firstRead  map[string]*Run
	// allReadBy has what nothingNew says of each run.
	allReadBy map[*Run]*Run
}

func newRepeats(ctx context.Context, h *History) *repeats {
	r := &repeats{byDelivery: map[store.Hash][]*Run{}, firstRead: map[string]*Run{}, allReadBy: map[*Run]*Run{}}
	for _, run := range h.Runs {
		if run.Delivery != (store.Hash{}) {
			r.byDelivery[run.Delivery] = append(r.byDelivery[run.Delivery], run)
		}
		inputs, _ := h.InputsOf(ctx, run) // tieout check tells of damage
		// Beside many tables there may be files that were not read.
		inputs = slices.DeleteFunc(slices.Clone(inputs), func(in store.Input) bool {
			return ofMany(run) && in.IsFile() && in.SHA256 == ""
		})
		for _, input := range inputs {
			if input.SHA256 != "" && r.firstRead[input.SHA256] == nil {
				r.firstRead[input.SHA256] = run
			}
		}
		r.allReadBy[run] = r.nothingNew(run, inputs)
	}
	return r
}

// same returns the latest run of an earlier date that had a run's very inputs, or nil.
func (r *repeats) same(run *Run) *Run {
	for _, other := range slices.Backward(r.byDelivery[run.Delivery]) {
		if other.Date.Before(run.Date) {
			return other
		}
	}
	return nil
}

// borrowed returns a run of a later date that had a run's very inputs first, or nil.
func (r *repeats) borrowed(run *Run) *Run {
	for _, other := range r.byDelivery[run.Delivery] {
		if other.Date.After(run.Date) && other.ID < run.ID {
			return other
		}
	}
	return nil
}

// nothingNew returns the run by which all the files of a run's sources had been read, if that is of an earlier
// date. Which source read each makes no difference, and neither does a new reference table.
func (r *repeats) nothingNew(run *Run, inputs []store.Input) (by *Run) {
	for _, source := range run.Sources {
		files := filesOf(inputs, source.Name)
		if files == nil {
			return nil
		}
		for _, sum := range files {
			first := r.firstRead[sum]
			if !first.Date.Before(run.Date) {
				return nil
			}
			if by == nil || first.Date.After(by.Date) {
				by = first
			}
		}
	}
	return by
}

// filesOf returns the hashes of what a source read, in order, unless any of that was no file.
func filesOf(inputs []store.Input, source string) (sums []string) {
	for _, input := range inputs {
		switch {
		case input.Source != source:
		case input.SHA256 == "":
			return nil
		default:
			sums = append(sums, input.SHA256)
		}
	}
	slices.Sort(sums)
	return sums
}

// ofInputs judges a day whose last run was clean by whether it had anything new to compare.
func (g *gate) ofInputs(day *Day) (Standing, string) {
	run := day.Run
	other := g.repeats.same(run)
	if !g.Job.Gate.AllowUnchanged && other == nil {
		other = g.repeats.allReadBy[run]
	}
	if g.Job.Gate.AllowUnchanged && other != nil && g.isDayBefore(other, run) {
		return Clean, "its inputs were those of " + other.Day() + ", which the job allows"
	}
	failed := slices.IndexFunc(day.Earlier, func(earlier *Run) bool {
		standing, _ := standingOf(earlier)
		return standing.Breaks() && earlier.Delivery != run.Delivery
	})
	lender := other
	if lender == nil {
		lender = g.repeats.borrowed(run)
	}
	switch {
	case failed >= 0 && lender != nil:
		const replaced = "%s, and run %d read the inputs of %s instead"
		return Replaced, fmt.Sprintf(replaced, Recap(day.Earlier[failed]), run.ID, lender.Day())
	case other != nil:
		return Unchanged, "its inputs were those of " + other.Day() + " byte for byte, so a feed may be dead"
	}
	return Clean, ""
}

// isDayBefore reports whether a run is of the recorded day or the business day before another's, or of one since.
func (g *gate) isDayBefore(earlier, run *Run) bool {
	return earlier.Date.Equal(g.Before(run.Date).Date) || !earlier.Date.Before(g.Job.Calendar.Before(run.Date))
}
