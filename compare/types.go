package compare

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// Type returns the name of the type that the column is given, or "" if it has none.
func (o ColumnOptions) Type() string {
	switch {
	case o.Text:
		return table.TextType
	case o.As != table.AsFound:
		return o.As.String()
	}
	return ""
}

// SetType gives the column one of table.TypeNames.
func (o *ColumnOptions) SetType(name string) (err error) {
	o.As, o.Text, err = table.ParseType(name)
	return err
}

// TakesTolerance reports whether the column's type leaves room for a tolerance.
func (o ColumnOptions) TakesTolerance() bool {
	return !o.Text && o.As != table.AsBoolean && o.As != table.AsJSON
}

// applyType has every source read a column as its settings say.
func (p *plan) applyType(c int, options ColumnOptions) error {
	if options.As == table.AsFloat32 && p.columns[c].Role == KeyPart {
		return fmt.Errorf("column %s is in the key, which is never rounded; remove its type float32",
			words.Quote(options.Name))
	}
	if !options.TakesTolerance() {
		p.columns[c].Tolerance = nil
	}
	for s := range p.sources {
		reading := &p.readings[s][c]
		reading.Text = options.Text
		reading.FoldCase = options.FoldCase
		reading.As = options.As
		reading.AnyOrder = options.AnyOrder
	}
	return nil
}

// checkHaveTimes refuses the tolerance on time of a column without dates, if it has values and no time of day either.
func (p *plan) checkHaveTimes(ctx context.Context, dateless []int) error {
	isTime := func(_ table.Cell, value table.Value) bool {
		return value.Kind == table.Date || value.Kind == table.Time
	}
	timeless, err := p.columnsWithout(ctx, dateless, isTime)
	if err != nil {
		return err
	}
	for _, c := range timeless {
		name := words.Quote(p.columns[c].Name)
		if d := p.options.Discarded; d != nil && d.Rows > 0 {
			return Unproven(fmt.Sprintf("only all its rows can show whether column %s has times", name))
		}
		if !p.anySurvey(c, (*spelling.Survey).Filled) {
			continue
		}
		fault := fmt.Errorf("column %s has no dates or times, and a tolerance of %s applies only to those; "+
			"remove it, or give an amount such as 0.01", name, p.columns[c].Tolerance)
		if err := p.unlessOptional(c, hasTolerance, fault); err != nil {
			return err
		}
	}
	return nil
}

// Settings says in a few words how a column's values were converted: its type, and whether their order matters.
func (r *Result) Settings(column int) (settings []string) {
	reading := &r.readings[0][column]
	if reading.As != table.AsFound {
		settings = append(settings, reading.As.String())
	}
	if reading.AnyOrder {
		settings = append(settings, "any order")
	}
	return settings
}

// Unconverted is Value for writing a cell out. A conversion is for comparing, and would round a float or sort a list.
func (in *Inspector) Unconverted(record *Record, source, column int) table.Value {
	cell := in.stored(record, source, column)
	reading := &in.result.readings[source][column]
	if reading.Converts() {
		asFound := *reading
		asFound.Conversion = table.Conversion{}
		return in.parser.Value(&asFound, cell)
	}
	return in.parser.Value(reading, cell)
}
