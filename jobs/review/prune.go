package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
)

// Prunable returns the entries that have expired, or are unused although their
// row and column were compared, and counts the unused ones that were not. It fails
// if the run looks partial, since entries would then look unused that are not.
func (r *Review) Prunable(ctx context.Context) (entries []*suppress.Entry, unreached int, err error) {
	if why := r.cannotTellUse(ctx); why != "" {
		return nil, 0, fmt.Errorf("%s, so this run cannot tell which suppressions are unused", why)
	}
	in := r.Result.Inspect()
	for i, use := range r.Outcome.Uses {
		switch {
		case use.State == suppress.Unused && !r.reached(in, &r.Entries[i].Target):
			unreached++
		case use.State == suppress.Unused || use.State == suppress.Expired:
			entries = append(entries, r.Entries[i])
		}
	}
	return entries, unreached, nil
}

// cannotTellUse says what suggests that rows are missing, or were compared in
// another way than the job's, if anything does.
func (r *Review) cannotTellUse(ctx context.Context) string {
	for i, d := range r.Result.Differences {
		if d.Kind == compare.KindRejected && r.Outcome.Rulings[i].Open() {
			return "source " + words.Quote(r.Result.Sources[d.In.First()].Name) + " has rejected rows that nothing explains"
		}
	}
	runs, err := r.recordedRuns(ctx)
	if err != nil {
		return "the history cannot be read (" + err.Error() + ")"
	}
	if n := len(runs); n > 0 && runs[n-1].Date.After(r.AsOf) && !runs[n-1].Date.After(r.Session.Today) {
		return "a later run is recorded, as of " + runs[n-1].Day()
	}
	if r.Shortfall.Empty != "" {
		return "source " + words.Quote(r.Shortfall.Empty) + " has no rows"
	}
	if why := cmp.Or(r.Shrunk(runs), r.Shortfall.Why); why != "" {
		return why
	}
	if r.Departure.Changed {
		return "the sources were not compared by the job's own settings"
	}
	return ""
}

func (r *Review) recordedRuns(ctx context.Context) ([]*history.Run, error) {
	if r.Job.Path == "" {
		return nil, nil
	}
	h, err := history.Open(ctx, r.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	return h.Runs, nil
}

// reached reports whether all the sources had the column and the row that a target is about.
func (r *Review) reached(in *compare.Inspector, t *suppress.Target) bool {
	result := r.Result
	if t.OfAside() {
		return true
	}
	if t.Column != "" {
		at := table.FindName(result.ColumnNames(), t.Column)
		if at < 0 || result.Columns[at].In.Len() < len(result.Sources) && result.Columns[at].Role != compare.Ignored {
			return false
		}
	}
	if t.Scope == suppress.Pattern || t.Kind == compare.KindColumn.String() {
		return true
	}
	key := make([]string, len(result.Key))
	for i, column := range result.Key {
		at := slices.IndexFunc(t.Key, func(part suppress.Field) bool {
			return table.FoldName(part.Name) == table.FoldName(result.Columns[column].Name)
		})
		if at < 0 || len(t.Key) != len(key) {
			return false // it was made under another key
		}
		key[i] = t.Key[at].Text
	}
	for _, i := range in.Find(key) {
		// A row that something else explains makes an entry for that row redundant.
		if d := &result.Differences[i]; !d.Kind.OfCell() && d.Kind.String() != t.Kind {
			return false
		}
	}
	return true
}
