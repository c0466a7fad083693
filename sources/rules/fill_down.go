package rules

import (
	"bytes"
	"context"
	"sort"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// fillDown gives a blank cell the last value above it in its file. A pass notes the
// last value of each block beforehand, so that a scan can begin at any block.
type fillDown []string

func parseFillDown(node *yamlfile.Node) (filter, error) {
	columns, err := parseColumns(node)
	return fillDown(columns), err
}

func (f fillDown) bind(b *binder) (link, error) {
	columns, err := b.findAll(f)
	fillers := make([]filler, len(columns))
	for i, c := range columns {
		b.need(c.slot)
		old := b.slots[c.slot]
		fillers[i] = filler{from: c.slot, to: b.rewrite(b.column(c.id), old.from, old.types), above: b.aboves}
		b.aboves++
	}
	asker := b.newAsker()
	fill := op(func(w *worker) error {
		at := w.position(asker)
		for i := range fillers {
			fillers[i].fill(w, at)
		}
		return nil
	})
	b.stage.prepare = func(step int) error { return b.findLastValues(b.ctx, step, fill, fillers) }
	return each(fill), err
}

// filler fills one column.
type filler struct {
	from, to int // slots
	// above is its place among those of a worker.
	above int
	// lasts has the last value of each block that has any, in order.
	lasts []lastValue
}

type lastValue struct {
	block blockID
	cell  table.Cell
}

// above is what a worker has met in one column of its block.
type above struct {
	at      position
	started bool
	// carried is the last value before the block, and earlier the last in it before the row. own is
	// the last that the row itself has become, which is kept apart because a trace takes a row twice.
	carried, earlier, own optionalCell
}

type optionalCell struct {
	table.Cell
	set bool
}

// last returns the last value in the block so far.
func (a *above) last() *optionalCell {
	if a.own.set {
		return &a.own
	}
	return &a.earlier
}

func (a *above) isIn(at position) bool {
	return a.started && a.at.part == at.part && a.at.block == at.block
}

// findLastValues takes the rows that a step applies to through fill, which carries nothing between blocks yet.
func (p *program) findLastValues(ctx context.Context, step int, fill op, fillers []filler) error {
	lasts := make([][]lastValue, len(fillers))
	way := p.route(step, p.stages[step].where(fill))
	way.inOrder = func(w *worker) error {
		for i := range fillers {
			a := &w.aboves[fillers[i].above]
			if last := *a.last(); a.isIn(w.at) && last.set {
				last.Bytes = bytes.Clone(last.Bytes)
				lasts[i] = append(lasts[i], lastValue{w.at.blockID(), last.Cell})
			}
		}
		return nil
	}
	_, err := way.pass(ctx, &pool{create: p.newWorker})
	for i := range fillers {
		fillers[i].lasts = lasts[i]
	}
	return err
}

// carriedInto returns the last value before a block, in its file.
func (f *filler) carriedInto(block blockID) optionalCell {
	at := sort.Search(len(f.lasts), func(i int) bool { return f.lasts[i].block >= block }) - 1
	if at < 0 || f.lasts[at].block.part() != block.part() {
		return optionalCell{}
	}
	return optionalCell{f.lasts[at].cell, true}
}

func (f *filler) fill(w *worker, at position) {
	a := &w.aboves[f.above]
	switch {
	case !a.isIn(at):
		a.started, a.carried = true, f.carriedInto(at.blockID())
		a.earlier.set, a.own.set = false, false
	case at.row != a.at.row && a.own.set:
		a.earlier, a.own = a.own, a.earlier
		a.own.set = false
	case at.visit == 0:
		a.own.set = false
	}
	a.at = at
	cell := w.cells[f.from]
	w.cells[f.to] = cell
	switch last := a.last(); {
	case w.value(f.from).Kind != table.Empty:
		cell.Bytes = append(a.own.Bytes[:0], cell.Bytes...)
		a.own = optionalCell{cell, true}
	case last.set:
		w.cells[f.to] = last.Cell
	case a.carried.set:
		w.cells[f.to] = a.carried.Cell
	}
}
