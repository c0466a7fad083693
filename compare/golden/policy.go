package golden

import (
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
	// FieldByField lets the columns of a repeating group come from different sources.
	FieldByField bool
}

// ColumnPolicy is the exception for one column, and so for its group, or for a group by its name.
type ColumnPolicy struct {
	Name   string
	Prefer []string
	// Majority takes the value that more than half of the sources with one agree on.
	Majority bool
	// Latest takes the value from the row that is latest by this column.
	Latest string
}

// rule is how one unit is won: a column, or all those of a repeating group.
type rule struct {
	columns []int
	// voting are those on which sources must agree. In a group, an ignored one need not.
	voting   []int
	order    []int
	majority bool
	latest   int // a column, or -1
	// name is that of the exception that made the rule, if one did.
	name string
}

// rules returns the rule of each column. Those of a group share one.
func (p Policy) rules(r *compare.Result) ([]*rule, error) {
	order, err := sourceOrder(r, p.Prefer)
	if err != nil {
		return nil, err
	}
	rules := make([]*rule, len(r.Columns))
	for c := range rules {
		if rules[c] != nil {
			continue
		}
		unit := &rule{columns: []int{c}, order: order, latest: -1}
		if !p.FieldByField {
			unit.columns = r.Unit(c)
		}
		for _, member := range unit.columns {
			rules[member] = unit
		}
	}
	for _, exception := range p.Columns {
		own, err := p.ruleOf(r, exception)
		if err != nil {
			return nil, err
		}
		for _, c := range own.columns {
			if other := rules[c]; other.name != "" && len(own.columns) > 1 && !other.decidesLike(own) {
				return nil, fmt.Errorf("%s and %s have different rules, but a repeating group is won whole; keep one",
					words.Quote(other.name), words.Quote(own.name))
			}
			rules[c] = own
		}
	}
	for c, unit := range rules {
		if r.Columns[c].Role != compare.Ignored || len(unit.columns) == 1 {
			unit.voting = append(unit.voting, c)
		}
	}
	return rules, nil
}

func (r *rule) decidesLike(other *rule) bool {
	return r.majority == other.majority && r.latest == other.latest && slices.Equal(r.order, other.order)
}

func (p Policy) ruleOf(r *compare.Result, exception ColumnPolicy) (_ *rule, err error) {
	names := r.ColumnNames()
	own := &rule{name: exception.Name, majority: exception.Majority, latest: -1}
	if own.columns = unitNamed(r, exception.Name); own.columns == nil {
		return nil, noColumn(exception.Name, names)
	}
	if exception.Latest != "" {
		if own.latest = table.FindName(names, exception.Latest); own.latest < 0 {
			return nil, noColumn(exception.Latest, names)
		}
	}
	own.order, err = sourceOrder(r, slices.Concat(exception.Prefer, p.Prefer))
	return own, err
}

// unitNamed returns the unit of a column, or the columns of a group, whether or not it repeats today.
func unitNamed(r *compare.Result, name string) (unit []int) {
	if c := table.FindName(r.ColumnNames(), name); c >= 0 {
		return r.Unit(c)
	}
	for c, column := range r.Columns {
		if compare.InGroup(column.Name, name) && !slices.Contains(unit, c) {
			unit = append(unit, r.Unit(c)...)
		}
	}
	return unit
}

func noColumn(name string, names []string) error {
	return fmt.Errorf("no source has a column %s; %s", words.Quote(name), words.Suggest(name, names))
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
