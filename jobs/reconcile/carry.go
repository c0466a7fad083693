package reconcile

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
)

// carries reports whether the job takes its open items from one run into the next.
func (c *Comparison) carries() bool {
	rules := c.Job.Compare.Match.Rules
	return c.Job.Path != "" && rules != nil && rules.ByAmount() && !rules.NoCarry
}

// findCarried gives the job the open items of the recorded day before.
func (c *Comparison) findCarried(ctx context.Context, shared Shared) (notes []note.Note, err error) {
	if !c.carries() || c.Request.EveryRow {
		return nil, nil
	}
	options := &c.Job.Compare.Match
	options.HandsOn = c.Request.KeepRows
	err = shared.withHistory(ctx, c.Job, func(h *history.History) (err error) {
		if run := c.Request.Repeats; run != 0 {
			options.Carried, err = h.BroughtBy(ctx, run, c.Job.TableName())
		} else {
			options.Carried, notes, err = h.CarriedInto(ctx, c.Job.TableName(), c.AsOf)
		}
		return err
	})
	return notes, err
}

// addCarried gives an entry what its run started with, and what it hands on.
// It refuses a statement that was run before.
func (c *Comparison) addCarried(entry *history.Entry, o *suppress.Outcome) error {
	if !c.carries() {
		return nil
	}
	for i := range c.Result.Keyless() {
		d := &c.Result.Differences[i]
		if d.Kind != compare.KindCheck || !o.Rulings.Open(i) {
			continue
		}
		if source := c.Result.Sources[d.In.First()].Name; c.Result.ColumnOf(d) == compare.TwiceName(source) {
			const format = "the statement of %s is loaded twice: %s. Nothing is recorded; get the new one, " +
				"or if there is none, tag the difference %s and run again"
			return fmt.Errorf(format, source, c.Result.Aside(d).Texts[d.In.First()], c.Result.Inspect().ID(d))
		}
	}
	entry.Brought = c.Job.Compare.Match.Carried
	entry.Forward = c.Result.Forward(entry.Run.Day(), o.Rulings.Open)
	return nil
}

// follows reports whether the result rests on an earlier run. A quiet day then loses nothing, and is as whole as any.
func follows(r *compare.Result) bool { return r.Matching != nil && r.Matching.Follows != "" }
