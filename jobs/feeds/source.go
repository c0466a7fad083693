package feeds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Source is an open source or table, after its rules.
type Source struct {
	compare.Source

	definition *job.Source
	// sheets are the filled sheets of a workbook that has several, if none was named.
	sheets []string
	// several is its error, if it may hold many tables and so may another.
	several error
	// pipeline is its rules, if it has any, and known the readings of their input.
	pipeline *rules.Pipeline
	known    []table.Reading
	// merged is set if it was made of other sources, or of files side by side.
	merged *merged

	mu sync.Mutex
	// guess is set until those readings are confirmed, and failure if that could not be done.
	guess   *guess
	failure error
}

// FirstRejected returns the places and messages of up to n rows that the last scan rejected, and counts them all.
func (s *Source) FirstRejected(n int) (first []compare.Rejection, count int) {
	if s.Rejected == nil {
		return nil, 0
	}
	for rejection := range s.Rejected {
		if count < n {
			first = append(first, compare.Rejection{Place: rejection.Place, Reason: slices.Clone(rejection.Reason)})
		}
		count++
	}
	return first, count
}

// Input is a file that was read, or a database.
type Input struct {
	// Source is the source or table that read it.
	Source string
	Origin table.Origin
}

// open opens a source. If guessing is set, its spellings may be left to be confirmed.
func (f *Feeds) open(ctx context.Context, definition *job.Source, guessing bool) (*Source, error) {
	source := &Source{Source: compare.Source{Name: definition.Name, Zone: definition.Options.Zone}, definition: definition}
	var documents *sources.Opened
	var err error
	switch {
	case f.Kept != nil:
		return source, f.takeKept(source)
	case f.isGiven(source.Name):
		return source, f.takeGiven(ctx, source, f.scenario.Given[source.Name])
	case definition.Merge != nil && len(definition.Given) == 0:
		err = f.merge(ctx, source)
	case len(definition.Join) > 0:
		err = f.join(ctx, source)
	default:
		documents, err = f.readSource(ctx, source)
	}
	if err == nil {
		err = f.checkSettings(source.Name)
	}
	if err != nil || definition.Rules == nil {
		return source, err
	}
	input := rules.Source{Table: source.Table, Partial: len(source.Table.Columns) == 0}
	if f.scenario != nil && source.merged != nil {
		input.Partial = true
	}
	if documents != nil && documents.Documents != nil {
		if len(documents.Documents) < len(documents.Parts) {
			return nil, fmt.Errorf("source %s starts with a stylesheet, so either all its files must be XML or none",
				words.Quote(source.Name))
		}
		input = rules.Source{}
		for _, document := range documents.Documents {
			input.Feeds = append(input.Feeds, rules.Feed(document))
		}
	}
	source.Partial = input.Partial
	read := source.Table
	err = parallel.Guard(func() error {
		if err := f.job.CheckRules(definition); err != nil {
			return err
		}
		if guessing && mayGuess(source) && f.guessRules(ctx, source, input) {
			return nil
		}
		return f.applyRules(ctx, source, input)
	})
	// A file that changed under the rules is the likelier cause of their error.
	if changed := read.Verify(); changed != nil {
		return source, changed
	}
	if err == nil && f.countOnly {
		source.Table.Census = read.Census // its rules only name columns
	}
	if err == nil && input.Feeds != nil {
		keepAccount(source.Table, read)
	}
	return source, err
}

func (f *Feeds) takeKept(source *Source) error {
	kept, err := f.Kept(source.Name)
	if err == nil {
		source.Table, source.Computed = kept.Table, kept.Computed
		f.onClose(func() { _ = kept.Table.Close() }) // nothing was written
	}
	return err
}

// keepAccount gives the rows that a stylesheet made of some files what opening those found besides.
func keepAccount(rows, files *table.Table) {
	rows.Outside = slices.Concat(files.Outside, rows.Outside)
	rows.Notes = slices.Concat(files.Notes, rows.Notes)
}

func (f *Feeds) readSource(ctx context.Context, source *Source) (*sources.Opened, error) {
	paths, options, err := f.job.Resolve(source.definition, f.asOf)
	if err != nil {
		return nil, err
	}
	options.LeaveXML = source.definition.Rules != nil && source.definition.Rules.ReadXML()
	options.Roots = f.job.Roots(source.definition, f.asOf)
	opened, err := f.openPaths(ctx, source.Name, paths, options)
	if err == nil {
		source.Table, source.sheets, source.several = opened.Table, opened.Sheets, opened.Several
	}
	return opened, err
}

func (f *Feeds) openPaths(
	ctx context.Context,
	name string,
	paths []string,
	options sources.Options,
) (*sources.Opened, error) {
	if definition, _ := f.job.Source(name); definition.OwnRules() == nil {
		options.Layout.Expect = f.job.Compare.Key // rules may give other names
	}
	options.Layout.Advise = func(setting, value string) string { return f.job.Advice(name, setting, value) }
	options.Layout.Formulas = f.job.Compare.ComparesFormulas() && slices.Contains(f.job.SourceNames(), name)
	options.Shelf = f.Shelf
	options.CountOnly = f.countOnly
	options.Defer = f.deferring && slices.Contains(f.job.SourceNames(), name)
	opened, err := sources.Open(ctx, paths, options, f.progress)
	if err != nil {
		return nil, ReadError{name, err}
	}
	f.onClose(func() { _ = opened.Close() }) // nothing was written
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kindsSoFar[name] = f.kindsSoFar[name].With(opened.Kinds...)
	f.read = append(f.read, opened.Table)
	for _, part := range opened.Parts {
		f.inputs = append(f.inputs, Input{name, part.Origin})
	}
	return opened, nil
}

// Inputs returns everything that has been read so far, by source or table.
func (f *Feeds) Inputs() []Input {
	f.mu.Lock()
	defer f.mu.Unlock()
	bySource := func(a, b Input) int { return cmp.Compare(a.Source, b.Source) }
	return slices.SortedStableFunc(slices.Values(f.inputs), bySource)
}

// Read returns the tables of all that has been read so far, before any rules.
func (f *Feeds) Read() []*table.Table {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.read)
}
