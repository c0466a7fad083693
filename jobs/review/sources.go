package review

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// SourceTrace is the rows of one source that have a key, followed through its rules.
type SourceTrace struct {
	Source string
	Traces []rules.Trace
	// Err says why there are none.
	Err error
}

// TraceKey reads some sources again, and follows the rows that have the first parts of a key.
func (r *Review) TraceKey(ctx context.Context, names, key []string, progress *table.Progress) ([]SourceTrace, error) {
	if err := r.Job.Repeatable(); err != nil {
		return nil, err
	}
	f := feeds.Open(r.Job, r.AsOf, progress)
	defer f.Close()
	var columns []string
	for _, c := range r.Result.Key {
		columns = append(columns, r.Result.Columns[c].Name)
	}
	all := make([]SourceTrace, len(names))
	for i, name := range names {
		all[i].Source = name
		all[i].Traces, all[i].Err = f.Trace(ctx, name, columns, key)
	}
	return all, ctx.Err()
}

// NotesOn returns the notes that are about a source.
func (r *Review) NotesOn(source int) []note.Note {
	name := r.Result.Sources[source].Name
	return slices.DeleteFunc(slices.Clone(r.Notes), func(n note.Note) bool { return n.Source != name })
}

// Aligned reads the sources again, and returns a comparison with a record of every row.
func (r *Review) Aligned(ctx context.Context, progress *table.Progress) (*reconcile.Comparison, error) {
	if err := r.Job.Repeatable(); err != nil {
		return nil, err
	}
	request := reconcile.Request{Job: r.Request.Job, AsOf: r.AsOf, Overrides: r.Request.Overrides, EveryRow: true}
	request.Pair = r.Request.Pair
	return r.Session.Compare(ctx, request, progress)
}
