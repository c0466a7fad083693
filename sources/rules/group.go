package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// group merges the rows that are equal in some columns. The survey does the
// sums, and in a scan the first row of each group stands for it.
type group struct {
	by         []string
	aggregates []aggregate
	separator  string
}

type aggregate struct {
	kind string
	assignment
}

func parseGroup(node *yamlfile.Node) (filter, error) {
	g := &group{separator: ", "}
	fields := map[string]yamlfile.Reader{"by": yamlfile.Strings(&g.by), "separator": yamlfile.String(&g.separator)}
	for _, kind := range []string{"sum", "count", "min", "max", "first", "last", "join"} {
		fields[kind] = yamlfile.Each(func(node *yamlfile.Node) error { return g.readAggregates(kind, node) })
	}
	err := yamlfile.Fields(node, fields)
	if err == nil && len(g.by)+len(g.aggregates) == 0 {
		err = errors.New("say what to group by and what to keep, as in {by: [fund], sum: [amount]}")
	}
	return g, err
}

// readAggregates reads a column, or names with formulas. A bare name to count is that of the count.
func (g *group) readAggregates(kind string, node *yamlfile.Node) error {
	var assignments []assignment
	read := readAssignments(&assignments)
	if yamlfile.IsText(node) {
		read = yamlfile.Text(func(name string) error {
			text := "`" + strings.ReplaceAll(name, "`", "``") + "`"
			if kind == "count" {
				text = "1"
			}
			syntax, err := formula.Parse(text)
			assignments = []assignment{{name, &expression{syntax, node}}}
			return err
		})
	}
	err := read(node)
	for _, a := range assignments {
		g.aggregates = append(g.aggregates, aggregate{kind, a})
	}
	return err
}

// grouper is a group that is bound to columns.
type grouper struct {
	*group
	by       []column
	formulas []*bound
	asker    int
	groups   map[string]*members
	// faults are the rows that could not be added to their group.
	faults map[position]error
	trial  []accumulator
}

// members is what is known of the rows of one group.
type members struct {
	first        position
	accumulators []accumulator
}

func (g *group) bind(b *binder) (link, error) {
	r := &grouper{group: g, asker: b.newAsker(), groups: map[string]*members{}, faults: map[position]error{}}
	var err error
	if r.by, err = b.findAll(g.by); err != nil {
		return nil, err
	}
	for _, c := range r.by {
		b.need(c.slot)
	}
	for _, a := range g.aggregates {
		f, err := b.compile(a.value)
		if err != nil {
			return nil, err
		}
		r.formulas = append(r.formulas, f)
	}
	slots, err := r.layOut(b)
	b.stage.prepare = func(survey func(op) error) error { return survey(r.add) }
	return each(func(w *worker) error {
		at := w.position(r.asker)
		members := r.groups[string(w.keyOf(r.by))]
		if err := r.faults[at]; err != nil {
			return err
		}
		if members == nil || members.first != at {
			return errFiltered
		}
		for i, a := range g.aggregates {
			w.put(slots[i], members.accumulators[i].result(a.kind), nil)
		}
		return nil
	}), err
}

// layOut leaves the columns grouped by and then the aggregates, whose slots it returns.
func (r *grouper) layOut(b *binder) ([]int, error) {
	var slots []int
	kept := slices.Clone(r.by)
	for i, a := range r.aggregates {
		if table.FindName(names(kept), a.name) >= 0 {
			return nil, yamlfile.Errorf(
				a.value.node,
				"the group has two columns %s; name one differently, as in %s: {another: %s}",
				words.Quote(a.name), a.kind, a.name)
		}
		types := b.result(r.formulas[i]).types
		switch a.kind {
		case "sum", "count":
			types = table.TypeSet(0).With(table.TypeNumber)
		case "join":
			types = table.TypeSet(0).With(table.TypeText)
		}
		slots = append(slots, b.write(a.name, computed, types))
		kept = append(kept, b.columns[b.position(a.name)])
	}
	b.columns = kept
	return slots, nil
}

// add adds a row to its group: to all its aggregates or, if one fails, to none.
func (r *grouper) add(w *worker) error {
	at := w.position(r.asker)
	m := r.groups[string(w.keyOf(r.by))]
	isNew := m == nil
	if isNew {
		m = &members{first: at, accumulators: make([]accumulator, len(r.aggregates))}
	}
	r.trial = append(r.trial[:0], m.accumulators...)
	for i, a := range r.aggregates {
		cell, reading, err := w.evaluate(r.formulas[i])
		if err == nil {
			err = r.trial[i].add(a.kind, &w.parser, cell, orPlain(reading), r.separator)
		}
		if err != nil {
			r.faults[at] = fmt.Errorf("%s of %s: %w", a.kind, words.Quote(a.name), err)
			return nil // each scan rejects the row
		}
	}
	copy(m.accumulators, r.trial)
	if isNew {
		r.groups[string(w.key)] = m
	}
	return nil
}
