package rules

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// fillDown gives a blank cell the last value above it in its file. The survey notes
// where each run of blanks starts, so that a scan can begin at any block.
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
		fillers[i] = filler{from: c.slot, to: b.rewrite(b.column(c.id), old.from, old.types)}
	}
	asker := b.newAsker()
	everyColumn := func(do func(*filler, *worker, position)) op {
		return func(w *worker) error {
			at := w.position(asker)
			for i := range fillers {
				do(&fillers[i], w, at)
			}
			return nil
		}
	}
	b.stage.prepare = func(step int) error { return b.survey(b.ctx, step, everyColumn((*filler).survey)) }
	return each(everyColumn((*filler).fill)), err
}

// filler fills one column.
type filler struct {
	from, to int // slots
	runs     []blankRun

	// last is the survey's latest value, and lastPart its file. It is pending until a run has it.
	last     table.Cell
	lastPart int
	pending  bool
}

// blankRun is where the blanks below a value start.
type blankRun struct {
	start position
	value table.Cell
}

func (f *filler) survey(w *worker, at position) {
	switch cell := w.cells[f.from]; {
	case w.value(f.from).Kind != table.Empty:
		cell.Bytes = append(f.last.Bytes[:0], cell.Bytes...)
		f.last, f.lastPart = cell, at.part
		f.pending = true
	case f.pending && f.lastPart == at.part:
		value := f.last
		value.Bytes = bytes.Clone(value.Bytes)
		f.runs = append(f.runs, blankRun{at, value})
		f.pending = false
	}
}

func (f *filler) fill(w *worker, at position) {
	w.cells[f.to] = w.cells[f.from]
	if w.value(f.from).Kind != table.Empty {
		return
	}
	run, starts := slices.BinarySearchFunc(f.runs, at, func(r blankRun, at position) int { return r.start.compare(at) })
	if !starts {
		run--
	}
	if run >= 0 && f.runs[run].start.part == at.part {
		w.cells[f.to] = f.runs[run].value
	}
}

func (p position) compare(other position) int {
	return cmp.Or(p.part-other.part, p.block-other.block, p.row-other.row, p.visit-other.visit)
}
