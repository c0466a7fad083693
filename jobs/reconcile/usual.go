package reconcile

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
)

// findUsualRows gives the job the rows that its sources are checked against.
func (c *Comparison) findUsualRows(ctx context.Context, shared Shared) []note.Note {
	if c.Job.Path == "" {
		return nil
	}
	err := shared.withHistory(ctx, c.Job, func(h *history.History) (err error) {
		c.Job.Compare.Usual, err = h.Usual(ctx, c.Job.TableName(), c.AsOf)
		return err
	})
	if err != nil {
		// A comparison needs no history. A run does, and fails for want of it.
		return []note.Note{note.Warn("no-history", "the sources' rows are not checked against earlier runs: %v", err)}
	}
	return nil
}

// FailedChecks returns the sources that have a difference of the kind check which an outcome leaves open.
func (c *Comparison) FailedChecks(o *suppress.Outcome) compare.SourceSet {
	var failed compare.SourceSet
	for i, d := range c.Result.Differences[:c.Result.Keyless()] {
		if d.Kind == compare.KindCheck && o.Rulings[i].Open() {
			failed |= d.In
		}
	}
	return failed
}
