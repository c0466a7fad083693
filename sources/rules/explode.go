package rules

import (
	"errors"
	"strconv"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// explode makes a row of each item of some parallel lists. A row whose lists are
// empty stays, so that a bond without calls does not vanish.
type explode struct {
	columns []string
	index   string
}

func parseExplode(node *yamlfile.Node) (filter, error) {
	e := &explode{}
	var err error
	if yamlfile.IsText(node) || yamlfile.IsList(node) {
		err = yamlfile.Strings(&e.columns)(node)
	} else {
		err = yamlfile.Fields(node, map[string]yamlfile.Reader{
			"columns": yamlfile.Strings(&e.columns),
			"index":   yamlfile.String(&e.index),
		})
	}
	if err == nil && len(e.columns) == 0 {
		err = errors.New("name the element or the columns that repeat, as in explode: call")
	}
	return e, err
}

func (e *explode) bind(b *binder) (link, error) {
	columns, err := b.findAll(e.columns)
	if err != nil {
		return nil, err
	}
	var moves []move
	for _, c := range columns {
		to := b.rewrite(b.column(c.id), b.slots[c.slot].from, b.types(c.slot).With(table.Untyped))
		moves = append(moves, move{c.slot, to})
	}
	index := b.newSlot(computed, 0)
	if e.index != "" {
		index = b.write(e.index, computed, table.TypeSet(0).With(table.TypeNumber))
	}
	return func(next op) op {
		return func(w *worker) error { return w.zip(moves, index, next) }
	}, nil
}

func (w *worker) zip(moves []move, index int, next op) error {
	lists := make([][]table.Cell, len(moves))
	rows := 0
	for i, m := range moves {
		lists[i] = formula.Items(w.cells[m.from])
		rows = max(rows, len(lists[i]))
	}
	for row := range max(rows, 1) {
		for i, m := range moves {
			w.cells[m.to] = table.Cell{}
			if row < len(lists[i]) {
				w.cells[m.to] = lists[i][row]
			}
		}
		w.cells[index] = table.Cell{}
		if rows > 0 {
			w.cells[index] = numberCell(row + 1)
		}
		if err := next(w); err != nil {
			return err
		}
	}
	return nil
}

func numberCell(n int) table.Cell {
	return table.Cell{Bytes: strconv.AppendInt(nil, int64(n), 10), Type: table.TypeNumber}
}
