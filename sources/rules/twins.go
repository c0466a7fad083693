package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Twins are the outputs of the same rules over text files that are laid out and read alike,
// where each step sees one row and yields one at most. A row that all the files have then
// comes out the same in each. So it need go through the rules only once, to be accounted
// for, and only with the cells that they read.
type Twins struct {
	outputs []*table.Table
	routes  []route
}

// TwinsOf returns nil unless the tables are such outputs.
func TwinsOf(outputs []*table.Table) *Twins {
	routes := routesOf(outputs)
	for _, r := range routes {
		if r.chain == nil || !r.program.goesByRow() || !r.program.alike(routes[0].program) {
			return nil
		}
	}
	if routes == nil {
		return nil
	}
	return &Twins{outputs, routes}
}

// routesOf returns the routes to some tables, or nil unless each is the output of a program as it was made.
func routesOf(outputs []*table.Table) (routes []route) {
	for _, t := range outputs {
		var first *rows
		for i, part := range t.Parts {
			own, ok := part.Rows.(*rows)
			if i == 0 {
				first = own
			}
			if !ok || own.program != first.program || own.part != i {
				return nil
			}
		}
		if first == nil || len(t.Parts) != len(first.program.input.Parts) || len(t.Columns) != len(first.program.last) {
			return nil
		}
		routes = append(routes, first.route)
	}
	return routes
}

// withRows returns a table with the columns and the parts of another.
func withRows(t *table.Table, rowsOf func(part int) table.Rows) *table.Table {
	other := &table.Table{Columns: t.Columns}
	for i, part := range t.Parts {
		own := *part
		own.Rows = rowsOf(i)
		other.Parts = append(other.Parts, &own)
	}
	return other
}

// goesByRow reports whether what becomes of a row depends on nothing but its bytes, and is one row at most.
func (p *program) goesByRow() bool {
	byRow := []string{"abort", "decode", "drop", "keys", "lookup", "reject", "rename", "select", "set", "use", "where"}
	return len(p.outcomes) == 0 && !slices.Contains(p.references, nil) &&
		!slices.ContainsFunc(p.steps, func(s step) bool { return !slices.Contains(byRow, s.Name) }) &&
		!slices.ContainsFunc(p.input.Parts, func(part *table.Part) bool { return part.Separator == "" })
}

// alike reports whether two programs do the same with the same cells.
func (p *program) alike(other *program) bool {
	sameReading := func(a, b *table.Reading) bool { return a == b || a != nil && b != nil && *a == *b }
	sameStage := func(a, b *stage) bool { return a.Name == b.Name && slices.Equal(a.after, b.after) }
	sameSlot := func(a, b slot) bool { return a.from == b.from && a.types == b.types }
	if !slices.Equal(p.first, other.first) || !slices.EqualFunc(p.slots, other.slots, sameSlot) ||
		!slices.EqualFunc(p.readings, other.readings, sameReading) ||
		!slices.EqualFunc(p.stages, other.stages, sameStage) ||
		!slices.Equal(p.references, other.references) || len(p.steps) != len(other.steps) {
		return false
	}
	for i, own := range p.steps {
		theirs := other.steps[i]
		if own.text(own.gist()) != theirs.text(theirs.gist()) || !sameNode(own.body, theirs.body) ||
			(own.leeway == nil) != (theirs.leeway == nil) || p.gateOf(i) != other.gateOf(i) {
			return false
		}
	}
	return true
}

// gateOf returns the step on whose condition another is used, or -1.
func (p *program) gateOf(step int) int {
	for i := step - 1; i >= 0; i-- {
		if entry, ok := p.steps[i].filter.(*gate); ok && entry == p.steps[step].within {
			return i
		}
	}
	return -1
}

// sameNode reports whether two nodes are written alike, wherever they stand.
func sameNode(a, b *yamlfile.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Tag == b.Tag && a.Value == b.Value && a.Alias == b.Alias &&
		slices.EqualFunc(a.Content, b.Content, sameNode)
}

// Input returns the table that one of the outputs is made of.
func (t *Twins) Input(source int) *table.Table { return t.routes[source].program.input }

// InputColumn returns the column of the inputs that one of the outputs' is, cell for cell, or else -1.
func (t *Twins) InputColumn(column int) int {
	p := t.routes[0].program
	if slot := p.last[column].slot; slot < len(p.first) {
		return slot
	}
	return -1
}

// Trial takes rows that all the inputs have through the rules, on one goroutine.
type Trial struct {
	*worker
	chain op
	// made are the slots of the output that steps fill.
	made []int
}

// NewTrial returns a trial of the rows of one input.
func (t *Twins) NewTrial(source int) *Trial {
	p := t.routes[source].program
	trial := &Trial{worker: p.newWorker()}
	trial.made = slices.DeleteFunc(slotsOf(p.last), func(slot int) bool { return slot < len(p.first) })
	trial.chain = p.chain(len(p.stages), trial.checkSize, nil)
	var watchers []*Watcher
	trial.watched = nil
	for _, r := range t.routes {
		if own := r.program.watcher; own != nil {
			watchers = append(watchers, own)
			trial.watched = append(trial.watched, own.Columns...)
		}
	}
	slices.Sort(trial.watched)
	trial.watched = slices.DeleteFunc(slices.Compact(trial.watched), func(c int) bool { return !p.needed[c] })
	trial.see = func(parser *table.Parser, column int, cell *table.Cell) {
		for _, watcher := range watchers {
			watcher.See(parser, column, cell)
		}
	}
	return trial
}

// checkSize fails for a row that may be too large to pack.
func (t *Trial) checkSize(w *worker) error {
	const perCell = 32
	size := len(w.row) + perCell*len(w.program.last)
	for _, slot := range t.made {
		size += len(w.cells[slot].Bytes)
	}
	if size > table.MaxRowBytes {
		return fatal{table.ErrRowTooLarge}
	}
	return nil
}

// Start makes ready for some rows of a block, which must then come in order.
func (t *Trial) Start(part int, block *table.Block) {
	t.begin(part, 0, block, t.program.projections[part].read)
}

// Settles takes a row through the rules, and reports whether that was all it needs. If not, it
// is rejected, and is not accounted for. After an error, only a scan can tell what goes wrong first.
func (t *Trial) Settles(span table.Span) (bool, error) {
	t.load(span)
	if err := t.start(t.chain); err != nil || t.tally.rejected == nil {
		return err == nil, err
	}
	step := t.tally.rejected[0].step
	t.tally.rejected = nil
	t.tally.counts[step].rejected--
	for i := range step + 1 {
		t.tally.counts[i].in--
	}
	return false, nil
}

// Rest returns the outputs for what is left of the inputs once some trials have settled their rows,
// and how many rows those became. left has the blocks of each source and part. Scans of
// what it returns account for all the rows.
func (t *Twins) Rest(left [][]table.Spool, trials []*Trial) (rest []*table.Table, twins int) {
	settled := t.routes[0].program.newTally()
	for _, trial := range trials {
		settled.add(&trial.tally)
	}
	for s, r := range t.routes {
		r.rest = &remainder{left[s], settled}
		rest = append(rest, withRows(t.outputs[s], func(part int) table.Rows {
			return &rows{Rows: &left[s][part], route: r, part: part, release: func() {}}
		}))
	}
	return rest, settled.counts[len(settled.counts)-1].in
}

// remainder is what is left of a program's input without its twins.
type remainder struct {
	parts []table.Spool
	// settled accounts for the twins, in all the parts.
	settled tally
}
