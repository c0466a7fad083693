package compare

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

func (p *plan) applyColumnOptions() error {
	for _, options := range p.options.Columns {
		c, err := p.find(options.Name, "to apply settings to")
		if err != nil {
			return err
		}
		if options.Tolerance != nil {
			if err := p.admitTolerance(c, options.Name); err != nil {
				return err
			}
			p.columns[c].Tolerance = options.Tolerance
		}
		if err := p.applyType(c, p.options.Column(options.Name)); err != nil {
			return err
		}
	}
	return nil
}

// admitTolerance refuses a tolerance for a column that the other settings keep from having one.
func (p *plan) admitTolerance(c int, name string) error {
	switch quoted := words.Quote(name); {
	case p.columns[c].Role == KeyPart:
		return fmt.Errorf("column %s is in the key, which never has a tolerance; remove its tolerance", quoted)
	case p.columns[c].Role == Ignored:
		return fmt.Errorf("column %s is ignored, so its tolerance cannot apply; remove one of the two", quoted)
	case !p.options.Column(name).TakesTolerance():
		return fmt.Errorf("column %s is compared as %s, so its tolerance cannot apply; remove one of the two",
			quoted, p.options.Column(name).Type())
	}
	return nil
}

// ownTolerance reports whether the user gave a tolerance for this very column.
func (p *plan) ownTolerance(c int) bool {
	tolerance := p.columns[c].Tolerance
	return tolerance != nil && tolerance != p.options.Tolerance
}

// checkSettings refuses a setting that can apply to nothing in its column. An empty column takes any.
func (p *plan) checkSettings(ctx context.Context, progress *table.Progress) error {
	// A survey knows nothing of the values that a conversion finds.
	lacks := func(c int, kind table.Kind, has func(*spelling.Survey, int) bool) bool {
		return p.ownTolerance(c) && p.columns[c].Tolerance.AppliesTo(kind) && !p.readings[0][c].Converts() &&
			!p.anySurvey(c, has)
	}
	lacksNumbers := func(c int) bool { return lacks(c, table.Number, (*spelling.Survey).HasAnyNumbers) }
	lacksDates := func(c int) bool { return lacks(c, table.Date, (*spelling.Survey).HasDates) }
	doubted := slices.Concat(p.columnsWhere(lacksNumbers), p.columnsWhere(lacksDates))
	if err := p.survey(ctx, doubted, progress); err != nil {
		return err
	}
	if err := p.checkHaveTimes(ctx, p.columnsWhere(lacksDates)); err != nil {
		return err
	}
	caseless := table.TypeSet(0).With(table.TypeNumber).With(table.TypeDate)
	for c, column := range p.columns {
		name := words.Quote(column.Name)
		var err error
		switch types := p.types(c); {
		case lacksNumbers(c) && p.anySurvey(c, (*spelling.Survey).Filled):
			err = fmt.Errorf("column %s has no numbers, and a tolerance applies only to those; "+
				"remove its tolerance, give a time such as 2d if it has dates, or explain its differences with a verdict rule",
				name)
			err = p.unlessOptional(c, hasTolerance, err)
		case p.readings[0][c].FoldCase && p.hasSchemas(c) && types != 0 && types&^caseless == 0:
			err = fmt.Errorf("column %s holds numbers or dates, which have no letter case; "+
				"remove its --ignore-case (in a job, ignore_case)", name)
			err = p.unlessOptional(c, foldsCase, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// learnWholeNumbers takes a relative tolerance for all columns away from those of
// whole numbers, where it would make neighbouring ids equal. It reports whether there were any.
func (p *plan) learnWholeNumbers(ctx context.Context, found *tally) (bool, error) {
	if !p.options.Tolerance.Relative() {
		return false, nil
	}
	tolerated := p.columnsWhere(func(c int) bool { return found.columns[c].Tolerated > 0 && !p.ownTolerance(c) })
	whole, err := p.columnsWithout(ctx, tolerated, hasDecimals)
	if err != nil {
		return false, err
	}
	for _, c := range whole {
		name := words.Quote(p.columns[c].Name)
		if d := p.options.Discarded; d != nil && d.Rows > 0 {
			return false, Unproven(fmt.Sprintf("only all its rows can show whether column %s has whole numbers", name))
		}
		p.columns[c].Tolerance = nil
		p.notes = append(p.notes, note.Inform("whole-numbers", "the tolerance of %s leaves out column %s, "+
			"which has only whole numbers; to apply it there, give the column a tolerance of its own",
			p.options.Tolerance, name))
	}
	return len(whole) > 0, nil
}

func hasFraction(_ table.Cell, number table.Value) bool {
	return number.Kind == table.Number && bytes.IndexByte(number.Text, '.') >= 0
}

// hasDecimals also takes 10.00 for an amount. 10.0 is how many programs write a whole number.
func hasDecimals(cell table.Cell, number table.Value) bool {
	// Leading zeros are no decimals.
	digits := func(text []byte) int { return countDigits(bytes.TrimLeft(text, " +-0")) }
	return hasFraction(cell, number) || number.Kind == table.Number && digits(cell.Bytes) >= digits(number.Text)+2
}

func countDigits(text []byte) (digits int) {
	for _, c := range text {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	return digits
}

// cellTest is a question about a cell, or an element of a list.
type cellTest func(cell table.Cell, value table.Value) bool

func (test cellTest) passes(parser *table.Parser, reading *table.Reading, cell table.Cell) bool {
	if cell.Type == table.TypeList {
		return slices.ContainsFunc(table.Elements(cell), func(e table.Cell) bool { return test.passes(parser, reading, e) })
	}
	return test(cell, parser.Value(reading, cell))
}

// columnsWithout returns those of some columns in which no cell of any source
// passes a test. It reads no further than it must.
func (p *plan) columnsWithout(ctx context.Context, columns []int, test cellTest) (_ []int, err error) {
	for s := range p.sources {
		if columns, err = p.columnsOfSourceWithout(ctx, s, columns, test); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (p *plan) columnsOfSourceWithout(ctx context.Context, s int, columns []int, test cellTest) ([]int, error) {
	if len(columns) == 0 {
		return nil, nil
	}
	var mu sync.Mutex
	t := p.sources[s].Table
	err := t.Scan(ctx, parallel.Workers(), func(_, part int, block *table.Block) error {
		mu.Lock()
		open := columns
		mu.Unlock()
		passed := p.columnsPassing(s, t.Parts[part], block, open, test)
		t.Parts[part].Rows.Release(block)
		mu.Lock()
		defer mu.Unlock()
		columns = slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return passed[c] })
		if len(columns) == 0 {
			return table.ErrStop
		}
		return nil
	})
	return columns, err
}

// columnsPassing marks those of some columns in which a cell of a block passes a test.
func (p *plan) columnsPassing(s int, part *table.Part, block *table.Block, columns []int, test cellTest) []bool {
	var splitter table.Splitter
	var parser table.Parser
	passed := make([]bool, len(p.columns))
	projection := p.project(s, part, columns)
	for _, span := range block.Rows {
		parser.Reset()
		for i, cell := range splitter.Split(projection, block.Row(span)) {
			c := columns[i]
			passed[c] = passed[c] || test.passes(&parser, &p.readings[s][c], cell)
		}
	}
	return passed
}
