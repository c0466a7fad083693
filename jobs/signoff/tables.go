package signoff

import (
	"context"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// Table is a recorded run of one table, or one of a run's many, with the job as it was then.
type Table struct {
	Run *history.Run
	// Request is that of the run. Its job is confined, and has no files.
	Request reconcile.Request
	Job     *job.Job
	// Loaded is nil if the table could not be compared.
	*history.Loaded
}

// EachTable visits the tables of a run. A result stays open for as long as its visit.
func EachTable(ctx context.Context, h *history.History, run *history.Run, visit func(*Table) error) error {
	j, overrides, err := h.JobOf(ctx, run)
	if err != nil {
		return err
	}
	overrides.Files = nil
	tables, err := h.TablesOf(ctx, run)
	if err != nil {
		return err
	}
	for _, own := range tables {
		t := &Table{Run: own, Request: reconcile.Request{Job: j, AsOf: run.Date, Overrides: overrides}}
		if run.Tables != nil {
			t.Request.Pair = history.PairOf(j, own.Table, own.MissingFrom)
		}
		if err := t.visit(ctx, h, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) visit(ctx context.Context, h *history.History, visit func(*Table) error) (err error) {
	if !t.Run.HasResult() {
		return visit(t)
	}
	if t.Job, err = t.Request.Effective(); err != nil {
		return err
	}
	if t.Loaded, err = h.Load(ctx, t.Run); err != nil {
		return err
	}
	defer t.Close()
	return visit(t)
}
