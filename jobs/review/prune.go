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
// It leaves the patterns for several tables to their set.
func (r *Review) Prunable(
	ctx context.Context,
	progress *table.Progress,
) (entries []*suppress.Entry, unreached int, err error) {
	needs, err := r.Needs(ctx, nil, progress)
	for i, need := range needs {
		switch {
		case r.Entries[i].ForSeveral():
		case need == Unneeded:
			entries = append(entries, r.Entries[i])
		case need == Unreached:
			unreached++
		}
	}
	return entries, unreached, err
}

// Need is what one table has to say on whether an entry may be pruned.
type Need uint8

// The needs.
const (
	Needed    Need = iota
	Unreached      // it is unused, but its row or column was not compared
	Unneeded
	Unconcerned // it is for several tables, and names columns that this one has not
)

// Needs go with the review's entries. It fails if the run looks partial.
// whole is the history of many tables, if that is open already.
func (r *Review) Needs(ctx context.Context, whole *history.History, progress *table.Progress) ([]Need, error) {
	runs, err := r.recordedRuns(ctx, whole)
	if err != nil {
		return nil, cannotTell("the history cannot be read (" + err.Error() + ")")
	}
	if why := r.cannotTellUse(runs); why != "" {
		return nil, cannotTell(why)
	}
	needs := make([]Need, len(r.Entries))
	var unused []*suppress.Entry
	for i, use := range r.Outcome.Uses {
		switch {
		case use.State == suppress.Expired:
			needs[i] = Unneeded
		case use.State == suppress.Idle && r.isForOthers(r.Entries[i], use):
			needs[i] = Unconcerned
		case use.State == suppress.Idle && use.Fault != nil:
			needs[i] = Unreached
		case use.State == suppress.Idle || use.State == suppress.Unused:
			needs[i] = Unreached
			unused = append(unused, r.Entries[i])
		}
	}
	reached, err := r.reachedOf(ctx, unused, runs, progress)
	if err != nil {
		return nil, err
	}
	for i, entry := range r.Entries {
		if reached[entry] {
			needs[i] = Unneeded
		}
	}
	return needs, nil
}

// isForOthers reports whether a pattern names a column that no source has in the review's table.
func (r *Review) isForOthers(pattern *suppress.Entry, use suppress.Use) bool {
	if pattern.Column != "" && !pattern.OfAside() && table.FindName(r.Result.ColumnNames(), pattern.Column) < 0 {
		return true
	}
	// If some source lacks a column today, that may be all that the formula misses.
	lacking := func(c compare.Column) bool { return c.In.Len() < len(r.Result.Sources) }
	return use.Fault != nil && use.Failure == nil && !slices.ContainsFunc(r.Result.Columns, lacking)
}

// KeptUnused tells of the entries that Prunable counts as unreached.
func KeptUnused(n int) string {
	return "kept " + words.Count(n, "unused suppression") + " whose row or column was not compared in this run"
}

func cannotTell(why string) error {
	return fmt.Errorf("%s, so this run cannot tell which suppressions are unused", why)
}

// reachedOf returns those of some unused entries whose rows and columns were compared.
// A row that no source has is gone for good only if another run shows that the feeds
// are whole. Without one, all of them may have been cut short alike.
func (r *Review) reachedOf(
	ctx context.Context,
	unused []*suppress.Entry,
	runs []*history.Run,
	progress *table.Progress,
) (map[*suppress.Entry]bool, error) {
	reached := map[*suppress.Entry]bool{}
	in := r.Result.Inspect()
	blind := !slices.ContainsFunc(runs, r.isOtherRun)
	var keyed []*suppress.Entry
	for _, entry := range unused {
		switch {
		case !r.reached(in, &entry.Target):
		case !blind || entry.Keyless():
			reached[entry] = true
		case entry.Scope != suppress.Pattern: // nobody can tell which rows a pattern had
			keyed = append(keyed, entry)
		}
	}
	if len(keyed) == 0 {
		return reached, nil
	}
	aligned, err := r.Aligned(ctx, progress)
	if err != nil {
		return nil, err
	}
	defer r.Session.Release(aligned)
	everyRow := aligned.Result.Inspect()
	for _, entry := range keyed {
		if key, fits := keyOf(aligned.Result, &entry.Target); fits && everyRow.HasRecord(key) {
			reached[entry] = true
		}
	}
	return reached, nil
}

// isOtherRun reports whether a run was of other feeds than the review's, and so says something about them.
func (r *Review) isOtherRun(run *history.Run) bool {
	return run.Date.Before(r.AsOf) || slices.ContainsFunc(r.Result.Sources, func(now compare.SourceSummary) bool {
		then := run.Source(now.Name)
		return then != nil && then.Rows != now.Rows
	})
}

// cannotTellUse says what suggests that rows are missing, or were compared in
// another way than the job's, if anything does.
func (r *Review) cannotTellUse(runs []*history.Run) string {
	if r.Result.LacksTable() {
		return "the table is " + r.Result.ColumnOf(&r.Result.Differences[0])
	}
	for i, d := range r.Result.Differences {
		if d.Kind == compare.KindRejected && r.Outcome.Rulings.Open(i) {
			return "source " + words.Quote(r.Result.Sources[d.In.First()].Name) + " has rejected rows that nothing explains"
		}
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

func (r *Review) recordedRuns(ctx context.Context, whole *history.History) ([]*history.Run, error) {
	if whole != nil {
		own, err := whole.Table(ctx, r.Job.TableName())
		if err != nil {
			return nil, err
		}
		return own.Runs, nil
	}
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
	key, fits := keyOf(result, t)
	if !fits {
		return false
	}
	for _, i := range in.Find(key) {
		// A row that something else explains makes an entry for that row redundant.
		if d := &result.Differences[i]; !d.Kind.OfCell() && d.Kind.String() != t.Kind {
			return false
		}
	}
	return true
}

// keyOf returns a target's key in the order of a result's, unless it was made under another key.
func keyOf(result *compare.Result, t *suppress.Target) (key []string, fits bool) {
	for _, column := range result.Key {
		at := slices.IndexFunc(t.Key, func(part suppress.Field) bool {
			return table.SameName(part.Name, result.Columns[column].Name)
		})
		if at < 0 {
			return nil, false
		}
		key = append(key, t.Key[at].Text)
	}
	return key, len(key) == len(t.Key)
}
