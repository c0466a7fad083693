package reconcile

import (
	"context"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// usualRows returns the rows that each source had in its previous recorded run. A
// run in which it was empty, or short with no explanation, sets no standard.
func usualRows(ctx context.Context, j *job.Job, asOf time.Time) (map[string]compare.Usual, []note.Note) {
	if j.Path == "" {
		return nil, nil
	}
	h, err := history.Open(ctx, j)
	if err != nil {
		// A comparison needs no history. A run does, and fails for want of it.
		return nil, []note.Note{note.Warn("no-history", "the sources' rows are not checked against earlier runs: %v", err)}
	}
	defer h.Close()
	usual := map[string]compare.Usual{}
	for _, run := range h.Runs {
		if run.Date.After(asOf) {
			break
		}
		for _, source := range run.Sources {
			switch _, known := usual[source.Name]; {
			case source.ShortOf == 0 && source.Rows > 0:
				usual[source.Name] = compare.Usual{Rows: source.Rows, In: run.String()}
			case source.ShortOf > 0 && !known:
				usual[source.Name] = compare.Usual{Rows: source.ShortOf, In: "a run that was pruned"}
			}
		}
	}
	return usual, nil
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
