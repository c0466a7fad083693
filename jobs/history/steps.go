package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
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
	// rejected are the records that one run lacks only because it rejected the row.
	rejected map[*compare.Record]bool
}

// walk goes through the steps of each source in turn, from the oldest.
type walk struct {
	*History
	Filter
	// keyNames go with Key.
	keyNames []string
	everyRow bool
	visit    func(*step) error
	notes    []note.Note
	// seen are the columns of every snapshot that was read.
	seen []string
	// found is set once a snapshot has rows.
	found bool
}

func (h *History) walk(
	ctx context.Context,
	f Filter,
	everyRow bool,
	visit func(*step) error,
) (notes []note.Note, err error) {
	names, err := h.sourcesNamed(f.Source)
	if err != nil {
		return nil, err
	}
	if err := h.NeedRuns(); err != nil {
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
			return nil, fmt.Errorf("%s: no recorded run has a column %s; %s",
				h.Job.Path, words.Quote(column), words.Suggest(column, w.seen))
		}
	}
	if f.Key != nil && w.seen != nil && !w.found {
		key := words.Quote(compare.KeyText(w.Key))
		w.notes = append(w.notes, note.Warn("unknown-key", "no row has the key %s on these days", key))
	}
	inPeriod := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool { return !f.Has(run.Date) })
	return append(w.notes, noteMissingRows(inPeriod, "this report leaves")...), nil
}

// settleKey finds the columns of the filter's key, whose parts may have come as one text.
func (w *walk) settleKey() error {
	if w.Key == nil {
		return nil
	}
	w.keyNames = w.Runs[len(w.Runs)-1].Key
	w.Key = compare.ParseKey(w.Key, len(w.keyNames))
	switch {
	case len(w.keyNames) == 0:
		return fmt.Errorf("%s: the last run had no key; give the job one", w.Job.Path)
	case len(w.Key) != len(w.keyNames):
		return fmt.Errorf("%s: the key is %s; give a value for each, as in %s",
			w.Job.Path, words.List(w.keyNames), words.Quote(compare.KeyText(w.keyNames)))
	}
	return nil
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

// source goes through the steps of one source in the period. The last run before it is its baseline.
func (w *walk) source(ctx context.Context, name string, all []*Run) error {
	p := &past{history: w.History, name: name, read: map[*Run]*rejections{}}
	baseline := 0
	for _, run := range all {
		source := run.Source(name)
		tooLate := !w.To.IsZero() && run.Date.After(w.To)
		noRows := run.Damage == nil && (source == nil || source.Snapshot == store.Hash{})
		if tooLate || noRows {
			continue
		}
		if run.Date.Before(w.From) {
			baseline = len(p.runs)
		}
		p.runs = append(p.runs, run)
	}
	runs, err := p.leadUp(ctx, baseline, w.everyRow)
	if err != nil {
		return err
	}
	runs = append(runs, p.runs[baseline:]...)
	loads := make([]func() (*loaded, error), len(runs))
	for i, run := range runs {
		loads[i] = sync.OnceValues(func() (*loaded, error) { return w.load(ctx, run, name) })
	}
	if w.Key != nil {
		defer readAhead(ctx, loads)()
	}
	var last *loaded
	defer func() { last.close() }()
	for _, load := range loads {
		next, err := load()
		if err != nil {
			return err
		}
		w.see(next.table)
		if last != nil {
			err = w.step(ctx, p, last, next)
		}
		last.close()
		last = next
		if err != nil {
			return err
		}
	}
	return nil
}

// readAhead does loads on another core until it is stopped. Those of one key hold next to nothing.
func readAhead(ctx context.Context, loads []func() (*loaded, error)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for i := len(loads) - 1; i >= 0 && ctx.Err() == nil; i-- {
			_, _ = loads[i]() // the outcome is kept
		}
	})
	return func() {
		cancel()
		reader.Wait()
	}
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
	return l, inRun(run, err)
}

func (w *walk) see(t *table.Table) {
	w.found = w.found || t.Size() > 0
	names := t.Names()
	if slices.Equal(names, w.seen) {
		return
	}
	unseen := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(w.seen, name) })
	w.seen = append(w.seen, unseen...)
}

// step compares two snapshots of a source, by value alone and with no tolerance.
func (w *walk) step(ctx context.Context, p *past, from, to *loaded) error {
	name := p.name
	inPeriod := w.Has(to.run.Date)
	options := compare.Options{Key: to.run.Key, ValuesOnly: true, EveryRow: w.everyRow}
	if w.Key != nil {
		options.Key = w.keyNames
	}
	sides := []compare.Source{
		{Name: name, Table: w.asRead(name, from, to, &options)},
		{Name: name, Table: w.asRead(name, to, from, &options)},
	}
	names := slices.Concat(from.table.Names(), to.table.Names())
	for _, column := range w.Job.Compare.Ignore {
		if table.FindName(names, column) >= 0 && table.FindName(w.Columns, column) < 0 &&
			table.FindName(options.Key, column) < 0 {
			options.Ignore = append(options.Ignore, column)
		}
	}
	options.Groups = w.Job.Compare.GroupsIn(names)
	result, err := compare.Run(ctx, sides, options, nil)
	if errors.As(err, new(compare.ColumnError)) {
		baseline := note.Warn("new-baseline", "%s: %s is a new baseline, because the key changed after %s",
			name, to.run.Day(), from.run.Day())
		if inPeriod {
			w.notes = append(w.notes, baseline.About(name))
		}
		return nil
	}
	if err != nil {
		return fmt.Errorf("source %s from %s to %s: %w", words.Quote(name), from.run.Day(), to.run.Day(), err)
	}
	defer result.Close()
	s := &step{source: name, from: from.run, to: to.run, result: result}
	if err := w.followRejected(ctx, p, s, to.table); err != nil || !inPeriod {
		return err
	}
	for _, d := range result.Differences {
		if d.Kind != compare.KindColumn {
			break
		}
		what := "disappeared"
		if d.In.Has(after) {
			what = "appeared"
		}
		n := note.Warn("changed-columns", "%s: column %s %s on %s",
			name, words.Quote(result.Columns[d.Column].Name), what, to.run.Day())
		w.notes = append(w.notes, n.About(name))
	}
	return w.visit(s)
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
		own := compare.ColumnOptions{
			Text:     reading.Text,
			As:       reading.As,
			FoldCase: reading.FoldCase,
			AnyOrder: reading.AnyOrder,
		}
		if own.As == table.AsFloat32 {
			own.As = table.AsFound // it rounds, as a tolerance does
		}
		if own != (compare.ColumnOptions{}) {
			own.Name = column.Name
			options.Columns = append(options.Columns, own)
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
			column.Reading.Spelling.Extras |= s.Extras
			column.Reading.Spelling.Negative = cmp.Or(s.Negative, column.Reading.Spelling.Negative)
		}
	}
	return &t
}
