package rules

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// group merges the rows that are equal in some columns. The sums are done
// beforehand, and in a scan the first row of each group stands for it.
type group struct {
	by         []string
	aggregates []aggregate
	separator  string
}

// Groups reports whether the rows that the step does not pass on live on in others.
func (s Step) Groups() bool { return s.Name == "group" }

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
	by      []column
	terms   []term
	asker   int
	program *program
	// fields splits the row that a group becomes, and oneCell a single packed cell.
	fields, oneCell *table.Projection
	// groups has that row for the first of each group, and faults the message for a row that could not be added.
	groups, faults *outcomes
}

func (g *group) bind(b *binder) (link, error) {
	r := &grouper{group: g, asker: b.newAsker(), program: b.program, oneCell: packedFields(1)}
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
		r.terms = append(r.terms, newTerm(a.kind, f))
	}
	slots, err := r.layOut(b)
	r.fields = packedFields(len(r.by) + len(slots))
	b.stage.prepare = func(step int) error { return r.prepare(b.ctx, step) }
	groupMark, faultMark := b.newBookmark(), b.newBookmark()
	return each(func(w *worker) error {
		row := w.originAt(w.position(r.asker))
		if message, failed := w.outcome(r.faults, faultMark, row); failed {
			return errors.New(string(message))
		}
		packed, first := w.outcome(r.groups, groupMark, row)
		if !first {
			return errFiltered
		}
		for i, cell := range w.unpacker.Split(r.fields, packed)[len(r.by):] {
			w.put(slots[i], cell, nil)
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
		types := b.result(r.terms[i].formula).types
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

// prepare works out the groups.
func (r *grouper) prepare(ctx context.Context, step int) error {
	p := r.program
	own := p.stages[step]
	rows := &recorder{p, step, own.where(r.record), r.watches()}
	whole, tallies, err := r.foldWhole(ctx, rows)
	if errors.Is(err, errOutgrown) {
		err = p.partition(ctx, p.input.Size(), func(g *partitioning) (err error) {
			tallies, err = r.foldPartitions(ctx, g, rows)
			return err
		})
	}
	// Rows that it passes by or rejects are only to be had from the input.
	if err == nil && own.applies == nil && len(r.faults.blocks) == 0 {
		own.shortcut = p.newShortcut(step, r.groups, whole, tallies)
	}
	return err
}

// foldWhole works out the groups in one folder, and returns that with the tallies of the steps before.
func (r *grouper) foldWhole(ctx context.Context, rows *recorder) (_ *folder, tallies []tally, err error) {
	f := &folder{grouper: r}
	f.reset()
	r.faults, err = r.program.keep(ctx, func(out *writer, faults *stream) (err error) {
		tallies, err = rows.inOrder(ctx, &f.keys, func(block blockID, records run) { f.fold(block, records, out, faults) })
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	r.groups = f.outcomes()
	return f, tallies, nil
}

func (r *grouper) foldPartitions(ctx context.Context, g *partitioning, rows *recorder) ([]tally, error) {
	cut, err := g.cut(ctx, rows)
	if err != nil {
		return nil, err
	}
	groups := make([]stream, g.count)
	faults := make([]stream, g.count)
	err = g.work(ctx, func(out *writer) func(int) error {
		f := &folder{grouper: r}
		var s speller
		return func(partition int) error {
			f.reset()
			err := cut.each(ctx, partition, func(block blockID, records run) {
				f.fold(block, records, out, &faults[partition])
			})
			out.finish(&faults[partition])
			s.write(f, out, &groups[partition])
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	if r.groups, err = g.gather(ctx, groups); err != nil {
		return nil, err
	}
	r.faults, err = g.gather(ctx, faults)
	return cut.tallies, err
}
