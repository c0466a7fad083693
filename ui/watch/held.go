package watch

import (
	"bytes"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// held reports whether there is a run, and a check that failed kept it from being published.
func held(run *history.Run) bool { return run != nil && run.OpenChecks > 0 }

// released reports whether every check that held a run has been tagged since, or the job edited, so that the day
// is worth running again. It is not once the sources have moved on to another day.
func (w *watcher) released(ctx context.Context, d *delivery, run *history.Run) bool {
	isPast := d.date.Before(w.dateAt(w.wall(w.Now())))
	isUndated := func(name string) bool { return !w.isDated(name) }
	if isPast && (d.databases || slices.ContainsFunc(w.renewed(d, run), isUndated)) {
		return false
	}
	if w.editedSince(ctx, run) {
		return true
	}
	session, end := w.newSession()
	defer end()
	request := reconcile.Request{Job: w.job, AsOf: run.Date}.OfRun(history.Selector{Run: run.ID})
	recorded, err := tableset.Open(ctx, session, request, nil)
	return err == nil && recorded.OpenChecks() == 0
}

// editedSince reports whether the job is other than a run had it.
// A check may have been wrong, or a setting that it goes by.
func (w *watcher) editedSince(ctx context.Context, run *history.Run) bool {
	h, err := history.Open(ctx, w.job)
	if err != nil {
		return false
	}
	defer h.Close()
	then, errThen := h.JobText(ctx, run)
	now, errNow := w.job.Text()
	return errThen == nil && errNow == nil && !bytes.Equal(then, now)
}
