package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Watcher is shown the cells that may tell against the spellings that were guessed for an input.
type Watcher struct {
	// Columns are those whose spelling is a guess.
	Columns []int
	// See may be shown any cell of the input, by any goroutine.
	See func(parser *table.Parser, column int, cell *table.Cell)
}

// Watched says how much of an input has been watched.
type Watched int32

const (
	// NotEveryRow is how it starts.
	NotEveryRow Watched = iota
	// AllButTwins leaves out the cells of twins that no step reads. Every cell of the other rows was shown.
	AllButTwins
	// EveryRow leaves out only what is unremarkable.
	EveryRow
)

// Watched says how much the scans so far have shown the source's Watcher.
func (p *Pipeline) Watched() Watched {
	least := EveryRow
	watched := p.programs[0].watched
	for i := range watched {
		least = min(least, Watched(watched[i].Load()))
	}
	return least
}

// watch shows the watcher a slot's cell, if that is one of the input's and is remarkable.
func (w *worker) watch(slot int) {
	if w.see != nil && w.program.slots[slot].guessed && !w.cells[slot].Unremarkable() {
		w.see(&w.parser, slot, &w.cells[slot])
	}
}

// showAll returns an op that shows the watcher every cell of a row first.
func showAll(next op) op {
	return func(w *worker) error {
		for c := range w.program.first {
			if cell := &w.cells[c]; w.see != nil && len(cell.Bytes) > 0 {
				w.see(&w.parser, c, cell)
			}
		}
		return next(w)
	}
}

// leaveToStep spares a worker watching some slots that a step does, if every row gets there.
func (w *worker) leaveToStep(step int, slots []int) {
	stages := w.program.stages
	if len(slots) > 0 && stages[step].applies == nil && !slices.ContainsFunc(stages[:step], (*stage).works) {
		w.watched = slices.DeleteFunc(slices.Clone(w.watched), func(c int) bool { return slices.Contains(slots, c) })
	}
}
