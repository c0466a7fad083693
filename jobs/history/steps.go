package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Filter says which part of the sources' past to go through. A zero field leaves out nothing.
type Filter struct {
	Source string
	// Tables are names or globs, for a job of many.
	Tables []string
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
	// job is that of the step's table.
	job    *job.Job
	result *compare.Result
	// rejected are the records that one run lacks only because it rejected the row.
	rejected map[*compare.Record]bool
}

// walk goes through the steps of each table and source in turn, from the oldest.
type walk struct {
	// History is that of the table in hand.
	*History
	Filter
	// keyNames go with Key.
	keyNames []string
	everyRow bool
	visit    func(*step) error
	notes    []note.Note
	// seen are the columns of every snapshot that was read.
	seen map[string]bool
	// found is set once a snapshot has rows.
	found bool
}

// walk visits steps. With expiry, they have every row of a table whose job has a column for it.
func (h *History) walk(ctx context.Context, f Filter, expiry bool, visit func(*step) error) ([]note.Note, error) {
	sources, err := h.sourcesNamed(f.Source)
	if err != nil {
		return nil, err
	}
	if err := h.NeedRuns(); err != nil {
		return nil, err
	}
	w := &walk{Filter: f, visit: visit, seen: map[string]bool{}}
	missing := rowless{}
	// A key need only have the form of some table's.
	var misfit error
	fitted := false
	err = h.eachTable(ctx, f, func(name string, own *History) error {
		w.History = own
		w.everyRow = expiry && own.Job.Expires != ""
		if err := w.settleKey(f.Key); err != nil {
			misfit = cmp.Or(misfit, err)
			return nil
		}
		fitted = true
		runs := own.Runs
		if !f.EveryRun {
			runs = own.Days()
		}
		missing.add(runs, f.Period)
		return w.table(ctx, name, sources, runs)
	})
	if err == nil && !fitted {
		err = misfit
	}
	if err != nil {
		return nil, err
	}
	seen := slices.Sorted(maps.Keys(w.seen))
	for _, column := range f.Columns {
		if len(seen) > 0 && table.FindName(seen, column) < 0 {
			return nil, fmt.Errorf("%s: no recorded run has a column %s; %s",
				h.Job.Path, words.Quote(column), words.Suggest(column, seen))
		}
	}
	if f.Key != nil && len(seen) > 0 && !w.found {
		key := words.Quote(compare.KeyText(w.Key))
		w.notes = append(w.notes, note.Warn("unknown-key", "no row has the key %s on these days", key))
	}
	return append(w.notes, missing.notes("this report leaves")...), nil
}

// table goes through one table, whose name is the place of its notes.
func (w *walk) table(ctx context.Context, name string, sources []string, runs []*Run) error {
	told := len(w.notes)
	for _, source := range sources {
		if err := w.source(ctx, source, runs); err != nil {
			return err
		}
	}
	for i := told; i < len(w.notes); i++ {
		w.notes[i].Place = name
	}
	return nil
}

// settleKey finds the columns of a key, whose parts may have come as one text.
func (w *walk) settleKey(typed []string) error {
	if typed == nil {
		return nil
	}
	w.keyNames = nil
	for _, run := range w.Runs {
		if run.Sources != nil {
			w.keyNames = run.Key
		}
	}
	key := compare.ParseKey(typed, len(w.keyNames))
	switch {
	case len(w.keyNames) == 0:
		return fmt.Errorf("%s: the last run had no key; give the job one", w.Job.Path)
	case len(key) != len(w.keyNames):
		return fmt.Errorf("%s: the key is %s; give a value for each, as in %s",
			w.Job.Path, words.List(w.keyNames), words.Quote(compare.KeyText(w.keyNames)))
	}
	w.Key = key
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
	s, err := w.Snapshot(ctx, run, name)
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
	for _, column := range t.Columns {
		w.seen[column.Name] = true
	}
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
	s := &step{source: name, from: from.run, to: to.run, job: w.Job, result: result}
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
	otherNames := other.table.Names()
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
		} else if at := table.FindName(otherNames, column.Name); at >= 0 {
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
