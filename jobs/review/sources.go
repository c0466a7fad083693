package review

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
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
	if err := r.Repeatable(); err != nil {
		return nil, err
	}
	feeds := feeds.Open(r.Job, r.AsOf, progress)
	defer feeds.Close()
	var columns []string
	for _, c := range r.Result.Key {
		columns = append(columns, r.Result.Columns[c].Name)
	}
	all := make([]SourceTrace, len(names))
	for i, name := range names {
		all[i].Source = name
		all[i].Traces, all[i].Err = feeds.Trace(ctx, name, columns, key)
	}
	return all, ctx.Err()
}

// NotesOn returns the notes that name a source, or one of its files.
func (r *Review) NotesOn(source int) []string {
	summary := &r.Result.Sources[source]
	return slices.DeleteFunc(slices.Clone(r.Result.Notes), func(note string) bool {
		return !strings.Contains(note, "source "+summary.Name+" ") && !strings.Contains(note, "source "+words.Quote(summary.Name)) &&
			!slices.ContainsFunc(summary.Origins, func(o table.Origin) bool {
				return strings.HasPrefix(note, o.File+":") || strings.HasPrefix(note, o.String()+":")
			})
	})
}

// RowsOf returns the differences that are a source's rejected rows, or the rows that only it has.
func (r *Review) RowsOf(source int, kind compare.Kind) []int {
	var positions []int
	for i := range r.Result.Differences {
		if d := &r.Result.Differences[i]; d.Kind == kind && d.In == 1<<source {
			positions = append(positions, i)
		}
	}
	return positions
}
