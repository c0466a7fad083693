package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// Prunable returns the entries that have expired, or are unused although their
// row and column were compared. It fails if the run looks partial, since entries
// would then look unused that are not.
func (r *Review) Prunable() ([]*suppress.Entry, error) {
	if why := cmp.Or(r.lacksRows(), r.departsFromJob()); why != "" {
		return nil, fmt.Errorf("%s, so this run cannot tell which suppressions are unused", why)
	}
	var entries []*suppress.Entry
	in := r.Result.Inspect()
	for i, use := range r.Outcome.Uses {
		if use.State == suppress.Expired || use.State == suppress.Unused && r.reached(in, &r.Entries[i].Target) {
			entries = append(entries, r.Entries[i])
		}
	}
	return entries, nil
}

// lacksRows says what suggests that rows are missing, if anything does.
func (r *Review) lacksRows() string {
	for i, d := range r.Result.Differences {
		if d.Kind == compare.KindRejected && r.Outcome.Rulings[i].Open() {
			return "source " + words.Quote(r.Result.Sources[d.In.First()].Name) + " has rejected rows that nothing explains"
		}
	}
	runs, err := r.recordedRuns()
	if err != nil {
		return "the history cannot be read (" + err.Error() + ")"
	}
	if n := len(runs); n > 0 && runs[n-1].Date.After(r.AsOf) && !runs[n-1].Date.After(r.Today) {
		return "a later run is recorded, as of " + runs[n-1].Day()
	}
	for _, source := range r.Result.Sources {
		name := "source " + words.Quote(source.Name)
		switch usual, where := r.usualRows(source.Name, runs); {
		case source.Rows == 0:
			return name + " has no rows"
		case source.Rows*2 < usual:
			return fmt.Sprintf("%s has only %s, against %s %s", name, words.Count(source.Rows, "row"), words.Number(usual), where)
		}
	}
	if r.Result.Rows.Paired == 0 {
		return "no row was paired"
	}
	return ""
}

func (r *Review) recordedRuns() ([]*store.Run, error) {
	if r.Job.Path == "" {
		return nil, nil
	}
	s, err := store.Open(r.Job.HistoryPath())
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Reader().Runs(context.Background())
}

// usualRows is the most that a source had in the last few runs. One may be the
// run in question, so with fewer than two the other sources stand in.
func (r *Review) usualRows(name string, runs []*store.Run) (usual int, where string) {
	const recent = 10
	for _, run := range runs[max(0, len(runs)-recent):] {
		if source := run.Source(name); source != nil && source.Rows > usual {
			usual, where = source.Rows, "in "+run.String()
		}
	}
	for _, other := range r.Result.Sources {
		if len(runs) < 2 && other.Rows > usual {
			usual, where = other.Rows, "in "+words.Quote(other.Name)
		}
	}
	return usual, where
}

// departsFromJob says whether flags made the comparison another than the job's own.
func (r *Review) departsFromJob() string {
	if r.Flags == nil {
		return ""
	}
	own, err := r.Job.Reload()
	if err != nil {
		return "the job cannot be read (" + err.Error() + ")"
	}
	settings := func(o *compare.Options) string {
		text := fmt.Sprint(table.FoldName(strings.Join(o.Key, "\x00")), o.Ignore, o.Tolerance, o.Strict, o.ValuesOnly)
		for _, column := range o.Columns {
			text += fmt.Sprint(column.Name, column.Text, column.FoldCase, column.Tolerance)
		}
		return text
	}
	if settings(&own.Compare) != settings(&r.Job.Compare) {
		return "the sources were not compared by the job's own settings"
	}
	return ""
}

// reached reports whether all the sources had the column and the row that a target is about.
func (r *Review) reached(in *compare.Inspector, t *suppress.Target) bool {
	result := r.Result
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
	from, to := in.Find(key)
	for i := from; i < to; i++ {
		// A row that something else explains makes an entry for that row redundant.
		if d := &result.Differences[i]; !d.Kind.OfCell() && d.Kind.String() != t.Kind {
			return false
		}
	}
	return true
}
