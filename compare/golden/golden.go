// Package golden picks the best value of each field among aligned sources.
package golden

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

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
	rules  []*rule // by column
	chosen map[field]Choice
}

type field struct {
	record *compare.Record
	column int
}

// NewPicker checks a policy against a result's sources and columns.
func NewPicker(r *compare.Result, policy Policy) (*Picker, error) {
	rules, err := policy.rules(r)
	return &Picker{result: r, rules: rules}, err
}

// Override has a field take an analyst's choice: a source's value even if that is
// empty, or with a source of -1 the given one. A source wins the field's whole group.
// It returns the columns that the choice decides.
func (p *Picker) Override(record *compare.Record, column, source int, value string) []int {
	if p.chosen == nil {
		p.chosen = map[field]Choice{}
	}
	columns := []int{column}
	if source >= 0 {
		columns = p.rules[column].columns
	}
	for _, c := range columns {
		p.chosen[field{record, c}] = Choice{Source: source, Value: value, Rule: ByAnalyst}
	}
	return columns
}

// Cell returns the winning value of a field, in the plain spelling.
func (c Choice) Cell(in *compare.Inspector, record *compare.Record, column int) table.Cell {
	if c.Source < 0 {
		return table.Cell{Bytes: []byte(c.Value)}
	}
	return in.PlainCell(record, c.Source, column)
}

// Pick chooses one field of a record. All the fields of a repeating group have one winner.
func (p *Picker) Pick(in *compare.Inspector, record *compare.Record, column int) Choice {
	if choice, chosen := p.chosen[field{record, column}]; chosen {
		return choice
	}
	rule := p.rules[column]
	var held [compare.MaxSources]int
	filled := held[:0]
	for _, s := range rule.order {
		if record.In.Has(s) && rule.isFilled(in, record, s) {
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
		return rule.byMajority(in, record, filled)
	case rule.latest >= 0:
		return rule.byRecency(in, record, filled)
	}
	return Choice{Source: filled[0], Rule: ByPrecedence}
}

func (r *rule) isFilled(in *compare.Inspector, record *compare.Record, source int) bool {
	for _, c := range r.columns {
		if in.Value(record, source, c).Kind != table.Empty {
			return true
		}
	}
	return false
}

// agreement says whether two sources agree in a cell.
type agreement func(in *compare.Inspector, record *compare.Record, column, a, b int) bool

var (
	exactly agreement = (*compare.Inspector).Agree
	nearly  agreement = (*compare.Inspector).AgreeWithinTolerance
)

// camp returns the sources among some that agree with one.
func (r *rule) camp(
	in *compare.Inspector, record *compare.Record, agree agreement, source int, among []int,
) (camp compare.SourceSet) {
	for _, other := range among {
		differs := func(c int) bool {
			a, b := in.Cell(record, source, c), in.Cell(record, other, c)
			return !agree(in, record, c, source, other) || table.Regrouped(&a, &b)
		}
		if !slices.ContainsFunc(r.voting, differs) {
			camp |= 1 << other
		}
	}
	return camp
}

// byMajority takes a value that most sources have, or else one that most are within tolerance of.
func (r *rule) byMajority(in *compare.Inspector, record *compare.Record, filled []int) Choice {
	for _, s := range filled {
		if 2*r.camp(in, record, exactly, s, filled).Len() > len(filled) {
			return Choice{Source: s, Rule: ByMajority}
		}
	}
	for _, s := range filled {
		camp := r.camp(in, record, nearly, s, filled)
		// A value may be near two others that are not near each other. Neither pair is then the majority.
		torn := func(member int) bool { return camp.Has(member) && r.camp(in, record, nearly, member, filled) != camp }
		if 2*camp.Len() > len(filled) && !slices.ContainsFunc(filled, torn) {
			return Choice{Source: s, Rule: ByMajority}
		}
	}
	return Choice{Source: filled[0], Rule: ByPrecedence, Flagged: true}
}

func (r *rule) byRecency(in *compare.Inspector, record *compare.Record, filled []int) Choice {
	var latest []int
	var best []byte
	kind := table.Empty
	for _, s := range filled {
		value := in.Value(record, s, r.latest)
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
		Flagged: r.camp(in, record, nearly, latest[0], latest).Len() < len(latest),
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
	t := spool.Table(origin, p.result.ColumnNames())
	for c, column := range p.result.Columns {
		t.Columns[c].Group = column.Group
	}
	return t, nil
}
