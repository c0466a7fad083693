// Package golden picks the best value of each field among aligned sources.
package golden

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Policy says whose value wins. Whatever it leaves open goes to the first source
// in Prefer that has a value, and then to the others in their order.
type Policy struct {
	Prefer  []string
	Columns []ColumnPolicy
}

// ColumnPolicy is the exception for one column.
type ColumnPolicy struct {
	Name   string
	Prefer []string
	// Majority takes the value that more than half of the sources with one agree on.
	Majority bool
	// Latest takes the value from the row that is latest by this column.
	Latest string
}

// The rules by which a value can win.
const (
	ByPrecedence = "prefer"
	ByMajority   = "majority"
	ByRecency    = "latest"
	ByAnalyst    = "analyst"
)

// Choice is the winner of one field.
type Choice struct {
	// Source is -1 if no source has a value, or an analyst gave Value.
	Source int
	Value  string
	Rule   string
	// Flagged is set when the column's own rule could not decide between different values.
	Flagged bool
}

// Picker applies a policy to the records of a result.
type Picker struct {
	result *compare.Result
	rules  []rule // by column
	chosen map[field]Choice
}

type field struct {
	record *compare.Record
	column int
}

type rule struct {
	order    []int
	majority bool
	latest   int // a column, or -1
}

// NewPicker checks a policy against a result's sources and columns.
func NewPicker(r *compare.Result, policy Policy) (*Picker, error) {
	names := r.ColumnNames()
	column := func(name string) (int, error) {
		c := table.FindName(names, name)
		if c < 0 {
			return 0, fmt.Errorf("no source has a column %s; %s", words.Quote(name), words.Suggest(name, names))
		}
		return c, nil
	}
	order, err := sourceOrder(r, policy.Prefer)
	if err != nil {
		return nil, err
	}
	p := &Picker{result: r, rules: slices.Repeat([]rule{{order: order, latest: -1}}, len(names))}
	for _, exception := range policy.Columns {
		c, err := column(exception.Name)
		if err != nil {
			return nil, err
		}
		rule := &p.rules[c]
		rule.majority = exception.Majority
		if rule.order, err = sourceOrder(r, slices.Concat(exception.Prefer, policy.Prefer)); err != nil {
			return nil, err
		}
		if exception.Latest != "" {
			if rule.latest, err = column(exception.Latest); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// sourceOrder returns all the sources, with the preferred ones first.
func sourceOrder(r *compare.Result, prefer []string) ([]int, error) {
	var names []string
	for _, source := range r.Sources {
		names = append(names, source.Name)
	}
	var order []int
	for _, name := range slices.Concat(prefer, names) {
		s := slices.Index(names, name)
		if s < 0 {
			return nil, fmt.Errorf("there is no source %s to prefer; %s", words.Quote(name), words.Suggest(name, names))
		}
		if !slices.Contains(order, s) {
			order = append(order, s)
		}
	}
	return order, nil
}

// Override has a field take an analyst's choice: a source's value even if that is
// empty, or with a source of -1 the given one.
func (p *Picker) Override(record *compare.Record, column, source int, value string) {
	if p.chosen == nil {
		p.chosen = map[field]Choice{}
	}
	p.chosen[field{record, column}] = Choice{Source: source, Value: value, Rule: ByAnalyst}
}

// Cell returns the winning value of a field, in the plain spelling.
func (c Choice) Cell(in *compare.Inspector, record *compare.Record, column int) table.Cell {
	if c.Source < 0 {
		return table.Cell{Bytes: []byte(c.Value)}
	}
	return in.PlainCell(record, c.Source, column)
}

// Pick chooses one field of a record.
func (p *Picker) Pick(in *compare.Inspector, record *compare.Record, column int) Choice {
	if choice, chosen := p.chosen[field{record, column}]; chosen {
		return choice
	}
	rule := &p.rules[column]
	var held [compare.MaxSources]int
	filled := held[:0]
	for _, s := range rule.order {
		if record.In.Has(s) && in.Value(record, s, column).Kind != table.Empty {
			filled = append(filled, s)
			if !rule.majority && rule.latest < 0 {
				break
			}
		}
	}
	switch {
	case len(filled) == 0:
		return Choice{Source: -1}
	case rule.majority:
		return byMajority(in, record, column, filled)
	case rule.latest >= 0:
		return byRecency(in, record, column, rule.latest, filled)
	}
	return Choice{Source: filled[0], Rule: ByPrecedence}
}

// agreeing counts the sources among some that have the same value as one.
func agreeing(in *compare.Inspector, record *compare.Record, column, source int, among []int) int {
	n := 0
	for _, other := range among {
		if in.Agree(record, column, source, other) {
			n++
		}
	}
	return n
}

func byMajority(in *compare.Inspector, record *compare.Record, column int, filled []int) Choice {
	for _, s := range filled {
		if 2*agreeing(in, record, column, s, filled) > len(filled) {
			return Choice{Source: s, Rule: ByMajority}
		}
	}
	return Choice{Source: filled[0], Rule: ByPrecedence, Flagged: true}
}

func byRecency(in *compare.Inspector, record *compare.Record, column, stamp int, filled []int) Choice {
	var latest []int
	var best []byte
	kind := table.Empty
	for _, s := range filled {
		value := in.Value(record, s, stamp)
		if value.Kind == table.Empty {
			continue
		}
		// Text, or a number against a date, has no order in time.
		if value.Kind == table.Text || kind != table.Empty && kind != value.Kind {
			latest = nil
			break
		}
		// Without its Z, an instant sorts before the same second with a fraction.
		value.Text = bytes.TrimSuffix(value.Text, []byte("Z"))
		ordered := value.AppendOrdered(nil)
		switch c := bytes.Compare(ordered, best); {
		case c > 0:
			latest = []int{s}
			best = ordered
			kind = value.Kind
		case c == 0:
			latest = append(latest, s)
		}
	}
	if len(latest) == 1 {
		return Choice{Source: latest[0], Rule: ByRecency}
	}
	if latest == nil {
		latest = filled
	}
	return Choice{
		Source:  latest[0],
		Rule:    ByPrecedence,
		Flagged: agreeing(in, record, column, latest[0], latest) < len(latest),
	}
}

// Table returns the winning values as a table, with a row for each record.
func (p *Picker) Table(ctx context.Context, origin table.Origin) (*table.Table, error) {
	var spool table.Spool
	in := p.result.Inspect()
	cells := make([]table.Cell, len(p.rules))
	for i, record := range p.result.Records {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if record.Rejection != nil {
			continue
		}
		for c := range cells {
			cells[c] = p.Pick(in, record, c).Cell(in, record, c)
		}
		if err := spool.Add(i+1, cells); err != nil {
			return nil, fmt.Errorf("%s: %w", origin.At(i+1), err)
		}
	}
	return spool.Table(origin, p.result.ColumnNames()), nil
}
