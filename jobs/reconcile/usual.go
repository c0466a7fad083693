package reconcile

import (
	"context"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/history"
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
