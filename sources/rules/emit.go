package rules

import (
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// emit replaces a row with several, each with its own changes. Every formula
// sees the row as it arrived, so that a contra row can swap two cells.
type emit [][]assignment

func parseEmit(node *yamlfile.Node) (filter, error) {
	var e emit
	err := yamlfile.Each(func(row *yamlfile.Node) error {
		e = append(e, nil)
		return readAssignments(&e[len(e)-1])(row)
	})(node)
	if err == nil && len(e) == 0 {
		err = errors.New("no row is emitted; list the changes for each, with {} for the row as it is")
	}
	return e, err
}

func (e emit) bind(b *binder) (link, error) {
	changes := slices.Concat(e...)
	formulas := make([]*bound, len(changes))
	for i, change := range changes {
		var err error
		if formulas[i], err = b.compileCopy(change.value); err != nil {
			return nil, err
		}
	}
	// Results wait in slots of their own, so that a failure rejects the whole
	// row before any part of it has gone on.
	var setters []setter
	var unchanged []move
	rows := make([][]move, len(e))
	for r, row := range e {
		for _, change := range row {
			current := b.slotOf(change.name)
			at := slices.IndexFunc(unchanged, func(m move) bool { return m.to == current })
			if at < 0 {
				at = len(unchanged)
				to := b.write(change.name, b.slots[current].from, b.types(current))
				unchanged = append(unchanged, move{current, to})
			}
			f, column := formulas[len(setters)], unchanged[at]
			b.slots[column.to].types |= b.result(f).types
			waiting := b.newSlot(b.slots[column.to].from, 0)
			setters = append(setters, b.setter(f, column.from, waiting))
			rows[r] = append(rows[r], move{waiting, column.to})
		}
	}
	return func(next op) op {
		return func(w *worker) error {
			err := w.set(setters)
			for r := 0; r < len(rows) && err == nil; r++ {
				w.move(unchanged)
				w.move(rows[r])
				err = next(w)
			}
			return err
		}
	}, nil
}
