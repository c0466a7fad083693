package watch

import (
	"context"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// failed reports whether there is a run, and some of its many tables could not be read.
func failed(run *history.Run) bool {
	return run != nil && suppress.Status(run.Status) == suppress.Failed
}

// retrying returns a delivery that has been run as due, if that failed or was held, and its files are still there.
func (d *delivery) retrying(run *history.Run) []*delivery {
	if !failed(run) && !held(run) || d.missing != nil {
		return nil
	}
	d.retry = run
	return []*delivery{d}
}

// mended tries the tables that failed in a run, and reports whether the day is worth running again.
// The job's command is not called, since it was for that run.
func (w *watcher) mended(ctx context.Context, run *history.Run, a *attempt) bool {
	session, end := w.newSession()
	defer end()
	err := tableset.FailsAgain(ctx, session, reconcile.Request{Job: w.job, AsOf: run.Date}, run)
	a.postpone(w.Now())
	if err != nil && ctx.Err() == nil {
		w.summary.Failed = true
		w.log(run.Day() + " failed: " + err.Error())
	}
	return err == nil
}
