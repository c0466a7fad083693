package watch

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// held reports whether there is a run, and a check that failed kept it from being published.
func held(run *history.Run) bool { return run != nil && run.OpenChecks > 0 }

// released reports whether every check that held a run has been tagged since, so that the day is worth running
// again. It is not once the sources have moved on to another day.
func (w *watcher) released(ctx context.Context, d *delivery, run *history.Run) bool {
	isPast := d.date.Before(w.dateAt(w.wall(w.Now())))
	isUndated := func(name string) bool { return !w.isDated(name) }
	if isPast && (d.databases || slices.ContainsFunc(w.renewed(d, run), isUndated)) {
		return false
	}
	session, end := w.newSession()
	defer end()
	request := reconcile.Request{Job: w.job, AsOf: run.Date}.OfRun(history.Selector{Run: run.ID})
	recorded, err := tableset.Open(ctx, session, request, nil)
	return err == nil && recorded.OpenChecks() == 0
}
