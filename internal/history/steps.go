package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/store"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Filter says which part of the sources' past to go through. A zero field leaves out nothing.
type Filter struct {
	Source string
	// Key has the plain text of each part of one key.
	Key     []string
	Columns []string
	Period
	// EveryRun goes from run to run, and not from the last of one day to the last of the next.
	EveryRun bool
}

// The sources of a step's result.
const (
	before = iota
	after
)

// step is one source in one run, compared with itself in the run before.
type step struct {
	source   string
	from, to *Run
	result   *compare.Result
}

// walk goes through the steps of each source in turn, from the oldest.
type walk struct {
	*History
	Filter
	// keyNames go with Key.
	keyNames []string
	everyRow bool
	visit    func(*step) error
	notes    []string
	// seen are the columns of every snapshot that was read.
	seen []string
	// found is set once a snapshot has rows.
	found bool
}

func (h *History) walk(ctx context.Context, f Filter, everyRow bool, visit func(*step) error) (notes []string, err error) {
	names, err := h.sourcesNamed(f.Source)
	if err = cmp.Or(err, h.NeedRuns()); err != nil {
		return nil, err
	}
	w := &walk{History: h, Filter: f, everyRow: everyRow, visit: visit}
	if err := w.settleKey(); err != nil {
		return nil, err
	}
	runs := h.Runs
	if !f.EveryRun {
		runs = h.Days()
	}
	for _, name := range names {
		if err := w.source(ctx, name, runs); err != nil {
			return nil, err
		}
	}
	for _, column := range f.Columns {
		if len(w.seen) > 0 && table.FindName(w.seen, column) < 0 {
			return nil, fmt.Errorf("%s: no recorded run has a column %s; %s", h.Job.Path, words.Quote(column), words.Suggest(column, w.seen))
		}
	}
	if f.Key != nil && w.seen != nil && !w.found {
		w.notes = append(w.notes, "no row has the key "+words.Quote(KeyText(w.Key))+" on these days")
	}
	inPeriod := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool { return !f.Has(run.Date) })
	return append(w.notes, noteMissingRows(inPeriod, "this report leaves")...), nil
}

// KeyText is a key as the reports of the history write it.
func KeyText(parts []string) string { return strings.Join(parts, " / ") }

// settleKey finds the columns of the filter's key, whose parts may have come as one text.
func (w *walk) settleKey() error {
	if w.Key == nil {
		return nil
	}
	w.keyNames = w.Runs[len(w.Runs)-1].Key
	for _, between := range []string{" / ", ","} {
		if parts := strings.Split(w.Key[0], between); len(w.Key) == 1 && len(parts) == len(w.keyNames) {
			w.Key = parts
		}
	}
	switch {
	case len(w.keyNames) == 0:
		return fmt.Errorf("%s: the last run had no key; give the job one", w.Job.Path)
	case len(w.Key) != len(w.keyNames):
		return fmt.Errorf("%s: the key is %s; give a value for each, as in %s", w.Job.Path, words.List(w.keyNames), words.Quote(KeyText(w.keyNames)))
	}
	return nil
}

// noteMissingRows says which runs have no snapshots.
func noteMissingRows(runs []*Run, leaves string) []string {
	var days []string
	for _, run := range runs {
		if slices.ContainsFunc(run.Sources, func(s store.Source) bool { return s.Snapshot == store.Hash{} }) {
			days = append(days, run.Day())
		}
	}
	if days == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s out %s, when the comparison ran inside a database and no rows were kept", leaves, words.List(days))}
}

// loaded is a snapshot whose rows have been read.
type loaded struct {
	run      *Run
	table    *table.Table
	readings []table.Reading
}

func (l *loaded) close() {
	if l != nil {
		_ = l.table.Close() // nothing was written
	}
}

func (w *walk) source(ctx context.Context, name string, all []*Run) error {
	var runs []*Run
	for _, run := range all {
		switch source := run.Source(name); {
		case !w.To.IsZero() && run.Date.After(w.To), run.Damage == nil && (source == nil || source.Snapshot == store.Hash{}):
		case run.Date.Before(w.From):
			runs = []*Run{run} // the last before the period is its baseline
		default:
			runs = append(runs, run)
		}
	}
	var last *loaded
	defer func() { last.close() }()
	for _, run := range runs {
		next, err := w.load(ctx, run, name)
		if err != nil {
			return err
		}
		if last != nil {
			err = w.step(ctx, name, last, next)
		}
		last.close()
		if last = next; err != nil {
			return err
		}
	}
	return nil
}

// snapshot opens what a run kept of a source.
func (h *History) snapshot(ctx context.Context, run *Run, name string) (*store.Snapshot, error) {
	switch source := run.Source(name); {
	case run.Damage != nil:
		return nil, run.Damage
	case source == nil:
		return nil, fmt.Errorf("%s had no source %s", run, words.Quote(name))
	case source.Snapshot == store.Hash{}:
		return nil, fmt.Errorf("%s ran inside a database, so the rows of %s were not kept", run, words.Quote(name))
	default:
		s, err := h.reader.Snapshot(ctx, source.Snapshot)
		return s, inRun(run, err)
	}
}

func inRun(run *Run, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", run, err)
}

// ColumnNames returns the names of the columns that a source had in a run.
func (h *History) ColumnNames(ctx context.Context, run *Run, source string) ([]string, error) {
	s, err := h.snapshot(ctx, run, source)
	if err != nil {
		return nil, err
	}
	return s.Names(), nil
}

// Rows returns the rows that a source had in a run, after its rules, and how each column was read. Close the table when done.
func (h *History) Rows(ctx context.Context, run *Run, source string) (*table.Table, []table.Reading, error) {
	s, err := h.snapshot(ctx, run, source)
	if err != nil {
		return nil, nil, err
	}
	t, err := s.Table(ctx)
	return t, s.Readings(), inRun(run, err)
}

func (w *walk) load(ctx context.Context, run *Run, name string) (*loaded, error) {
	s, err := w.snapshot(ctx, run, name)
	if err != nil {
		return nil, err
	}
	l := &loaded{run: run, readings: s.Readings()}
	if w.Key != nil {
		l.table, err = s.Rows(ctx, w.keyNames, w.Key)
	} else {
		l.table, err = s.Table(ctx)
	}
	if err != nil {
		return nil, inRun(run, err)
	}
	w.found = w.found || l.table.Size() > 0
	if names := l.table.Names(); !slices.Equal(names, w.seen) {
		w.seen = append(w.seen, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(w.seen, name) })...)
	}
	return l, nil
}

// step compares two snapshots of a source, by value alone and with no tolerance.
func (w *walk) step(ctx context.Context, name string, from, to *loaded) error {
	options := compare.Options{Key: to.run.Key, ValuesOnly: true, EveryRow: w.everyRow}
	if w.Key != nil {
		options.Key = w.keyNames
	}
	sides := []compare.Source{{Name: name, Table: w.asRead(name, from, to, &options)}, {Name: name, Table: w.asRead(name, to, from, &options)}}
	names := slices.Concat(from.table.Names(), to.table.Names())
	for _, column := range w.Job.Compare.Ignore {
		if table.FindName(names, column) >= 0 && table.FindName(w.Columns, column) < 0 && table.FindName(options.Key, column) < 0 {
			options.Ignore = append(options.Ignore, column)
		}
	}
	result, err := compare.Run(ctx, sides, options, nil)
	if errors.As(err, new(compare.ColumnError)) {
		w.notes = append(w.notes, fmt.Sprintf("%s: %s is a new baseline, because the key changed after %s", name, to.run.Day(), from.run.Day()))
		return nil
	}
	if err != nil {
		return fmt.Errorf("source %s from %s to %s: %w", words.Quote(name), from.run.Day(), to.run.Day(), err)
	}
	defer result.Close()
	for _, d := range result.Differences {
		if d.Kind != compare.KindColumn {
			break
		}
		what := map[bool]string{true: "appeared", false: "disappeared"}[d.In.Has(after)]
		w.notes = append(w.notes, fmt.Sprintf("%s: column %s %s on %s", name, words.Quote(result.Columns[d.Column].Name), what, to.run.Day()))
	}
	return w.visit(&step{name, from.run, to.run, result})
}

// asRead returns a snapshot's table with each column stated to be spelled as its
// run found it. What that run could not tell is taken from the other, since it is
// the same source, or else from the job as it is now.
func (w *walk) asRead(name string, l, other *loaded, options *compare.Options) *table.Table {
	t := *l.table
	t.Columns = slices.Clone(t.Columns)
	var stated table.Spelling
	if source, err := w.Job.Source(name); err == nil {
		stated = source.Options.Spelling
	}
	for c, reading := range l.readings {
		column := &t.Columns[c]
		if reading.Text || reading.FoldCase {
			options.Columns = append(options.Columns, compare.ColumnOptions{Name: column.Name, Text: reading.Text, FoldCase: reading.FoldCase})
		}
		known := []table.Spelling{stated, column.Reading.Spelling, reading.Spelling}
		if !reading.Spelling.Undecided() {
			known = known[1:]
		} else if at := table.FindName(other.table.Names(), column.Name); at >= 0 {
			known = slices.Insert(known, 1, other.readings[at].Spelling)
		}
		for _, s := range known {
			if s.Decimal == table.DecimalPoint || s.Decimal == table.DecimalComma {
				column.Reading.Spelling.Decimal = s.Decimal
			}
			if s.Dates == table.DayFirst || s.Dates == table.MonthFirst {
				column.Reading.Spelling.Dates = s.Dates
			}
		}
	}
	return &t
}
