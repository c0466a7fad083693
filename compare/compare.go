// Package compare aligns the rows of two or more sources by key, and finds their differences.
//
// There is one engine. It indexes every source but one, as a rule the largest, and streams that
// one past the index on all cores. A streamed row whose key is unique is judged
// on the spot; the rest wait, with the rows that nobody claimed, for a last sweep.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// MaxSources is how many sources one comparison can have.
const MaxSources = 32

// Source is a named table.
type Source struct {
	Name  string
	Table *table.Table
	// Zone is that of its timestamps without an offset, if the user gave one.
	Zone table.Zone
	// Computed are the table's columns that rules made, whose types are not their source's word.
	Computed []int
	// Partial is set if the feed showed no columns, so that the table has only those that its rules mention.
	Partial bool
	// Rejected, if set, yields the rows that the last scan of the table left out as faulty. Each is valid until the next.
	Rejected iter.Seq[*Rejection]
	// Steps, if set, accounts for the rows of the last scan at each step of its rules.
	Steps func() []Step
}

// Options say what to compare, and how closely. Column names are the user's, and
// match a source's whatever their case or spacing.
type Options struct {
	// Key aligns rows. If it is empty, a declared one is taken, or one is found.
	Key     []string
	Ignore  []string
	Columns []ColumnOptions
	Groups  []GroupOptions
	// OptionalKey is set if the key is one for many tables, and NextKeys are then tried in turn if it does not fit.
	OptionalKey *optional.Setting
	NextKeys    []KeyOptions
	// OptionalIgnore has those of Ignore that are for many tables.
	OptionalIgnore map[string]*optional.Setting
	// Tolerance applies to every column that has none of its own.
	Tolerance *table.Tolerance
	// Strict makes a difference of equal values that are written differently, in the key too,
	// and compares the layout: headers, declared types and formulas.
	Strict bool
	// ValuesOnly leaves out the types, number formats and formulas of workbooks.
	ValuesOnly bool
	// EveryRow keeps a record of every aligned row, and not only of those that differ.
	EveryRow bool
	// EveryReading makes the result's readings hold for every row, and not only for its records.
	EveryReading bool
	// Totals adds up each column of numbers, which takes another pass.
	Totals bool
	// Usual has, by the name of a source, the rows that it is checked against.
	Usual map[string]Usual
	// Check, if set, returns the checks that the sources fail, given their counts. It may be called again.
	Check func([]SourceSummary) []FailedCheck
	// IDScope, if set, gives the differences other ids than the same ones have elsewhere.
	IDScope string
	// Lacking names further sources, which have no such table.
	Lacking []string
	Match   MatchOptions
	// Discarded is set if the tables lack rows that a database found identical. Each then has a census.
	Discarded *Discarded

	// sifting is shared by the passes of one Run.
	sifting *sifting
}

// ColumnOptions are the settings of one column.
type ColumnOptions struct {
	Name      string
	Text      bool
	As        table.As
	FoldCase  bool
	AnyOrder  bool
	Tolerance *table.Tolerance
	// Total, if set, says whether it has a control total.
	Total *bool
	// Optional is set if they are for many tables, and so need not apply to this one.
	Optional *optional.Setting
}

// Column returns what all the settings of a column say together.
func (o *Options) Column(name string) ColumnOptions {
	all := ColumnOptions{Name: name}
	for _, one := range o.Columns {
		if table.SameName(one.Name, name) {
			all.Text = all.Text || one.Text
			all.As = cmp.Or(one.As, all.As)
			all.FoldCase = all.FoldCase || one.FoldCase
			all.AnyOrder = all.AnyOrder || one.AnyOrder
			all.Tolerance = cmp.Or(one.Tolerance, all.Tolerance)
			all.Total = cmp.Or(one.Total, all.Total)
		}
	}
	return all
}

// ColumnError says that the sources lack the columns to be aligned on.
type ColumnError struct{ error }

// Run compares the sources. The result holds its own copy of what it needs, so
// the tables may be closed afterwards.
func Run(ctx context.Context, sources []Source, options Options, progress *table.Progress) (*Result, error) {
	if len(sources) == 0 || len(sources) > MaxSources {
		return nil, fmt.Errorf("a comparison takes up to %d sources, not %d", MaxSources, len(sources))
	}
	sources, err := withCarried(sources, &options.Match)
	if err != nil {
		return nil, err
	}
	options, notes := options.fitted(sources)
	options.sifting = new(sifting)
	defer options.sifting.forget()
	var result *Result
	err = parallel.Guard(func() (err error) {
		if result, err = runTyped(ctx, sources, options, progress); err == nil && !result.Itemised() {
			result, err = withMovedRows(ctx, result, sources, options, progress)
		}
		if err == nil {
			result.Notes = append(result.Notes, notes...)
		}
		return err
	})
	for _, source := range sources {
		if changed := source.Table.Verify(); changed != nil {
			if result != nil {
				result.Close()
			}
			return nil, changed
		}
	}
	if result != nil {
		result.overflow.seal()
	}
	return result, err
}

// run compares the sources. how applies if the options have no key.
func run(
	ctx context.Context,
	sources []Source,
	options Options,
	how keying,
	progress *table.Progress,
) (*Result, error) {
	p, err := newPlan(sources, options)
	if err != nil {
		return nil, err
	}
	if err := p.sampleSpellings(ctx, progress); err != nil {
		return nil, err
	}
	if err := p.checkSettings(ctx, progress); err != nil {
		return nil, err
	}
	if err := p.setClocks(ctx); err != nil {
		return nil, err
	}
	defer func() { p.matching.close() }()
	if err := p.planMatching(ctx, progress); err != nil {
		return nil, err
	}
	if len(options.Key) == 0 && !p.itemised() {
		if err := p.findKey(ctx, how, progress); err != nil {
			return nil, err
		}
	}
	p.dropSpareClocks()
	found, err := p.settle(ctx, progress)
	if errors.Is(err, errWrongGuess) {
		how.guess = false
		return run(ctx, sources, options, how, progress)
	}
	if err != nil {
		return nil, err
	}
	p.countDiscarded(found)
	if p.itemised() {
		p.addItemColumns(found)
	}
	result := p.result(found)
	p.describeDiscarded(result)
	if err = p.roundedKey(ctx); err == nil {
		err = p.fault(found)
	}
	if err == nil && options.Totals {
		err = p.addUp(ctx, progress)
	}
	if err != nil {
		result.Close()
		return nil, err
	}
	return result, nil
}

// settle makes passes until one learns nothing that changes how the data must be
// read. That is nearly always the first, so starting again is cheaper than looking ahead.
func (p *plan) settle(ctx context.Context, progress *table.Progress) (*tally, error) {
	for {
		p.prepare()
		found, err := p.pass(ctx, progress)
		if err != nil {
			return nil, err
		}
		again := false
		if p.matching != nil {
			err = p.matchRest(ctx, found, progress)
		}
		if err == nil {
			again, err = p.learn(ctx, found, progress)
		}
		if err == nil && !again {
			return found, nil
		}
		found.overflow.close()
		if err != nil {
			return nil, err
		}
	}
}

// learn changes the plan by what a pass found, and reports whether it did. Each
// step relies on those before it having nothing to change.
func (p *plan) learn(ctx context.Context, found *tally, progress *table.Progress) (bool, error) {
	if changed, err := p.learnSpellings(ctx, found, progress); changed || err != nil {
		return changed, err
	}
	if err := p.confirmKey(ctx, found); err != nil {
		return false, err
	}
	if p.learnTextKeys(found) || p.learnTextColumns(found) {
		return true, nil
	}
	return p.learnWholeNumbers(ctx, found)
}

// fault returns what keeps a last pass from being the result.
func (p *plan) fault(found *tally) error {
	if err := p.confirmDeclared(found); err != nil {
		return err
	}
	if err := p.checkDiscarded(); err != nil {
		return err
	}
	if found.doubt != nil {
		return p.doubtError(found.doubt)
	}
	return found.overflow.onDisk().Err()
}

// learnTextKeys has key columns compared as text if equality merged keys that a
// source keeps apart, and reports whether there were any.
func (p *plan) learnTextKeys(found *tally) bool {
	changed := false
	for c, counts := range found.columns {
		if counts.mergesKeys && !slices.Contains(p.textKeys, c) {
			p.textKeys = append(p.textKeys, c)
			for s := range p.sources {
				p.readings[s][c].Text = true
			}
			changed = true
		}
	}
	return changed
}
