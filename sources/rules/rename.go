package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// rename gives columns new names, all at once, so two may swap.
type rename []renaming

type renaming struct {
	old, new string
	node     *yamlfile.Node
}

func parseRename(node *yamlfile.Node) (filter, error) {
	var r rename
	err := yamlfile.Pairs(node, func(old, value *yamlfile.Node) error {
		return yamlfile.Text(func(name string) error {
			r = append(r, renaming{old.Value, name, old})
			if name == "" {
				return errors.New("the new name is empty; to remove a column use drop")
			}
			return nil
		})(value)
	})
	return r, err
}

func (r rename) bind(b *binder) (link, error) {
	var olds []column
	for _, one := range r {
		at, err := b.find(one.old)
		if err == nil && slices.Contains(olds, b.columns[at]) {
			err = fmt.Errorf("column %s is renamed twice; to copy it use set", words.Quote(one.old))
		}
		if err != nil {
			return nil, yamlfile.At(one.node, err)
		}
		olds = append(olds, b.columns[at])
	}
	if b.conditional() {
		return r.moveCells(b, olds), nil
	}
	taken := names(without(b.columns, olds))
	for i, one := range r {
		if at := table.FindName(taken, one.new); at >= 0 {
			return nil, yamlfile.Errorf(one.node, "there is already a column %s; drop or rename it first",
				words.Quote(taken[at]))
		}
		taken = append(taken, one.new)
		b.column(olds[i].id).name = one.new
		b.named = append(b.named, table.FoldName(one.new))
	}
	return nil, nil
}

// moveCells renames in some rows only, by moving their cells to other columns.
func (r rename) moveCells(b *binder, olds []column) link {
	emptied := b.remove(olds)
	moves := make([]move, len(r))
	for i, old := range olds {
		moves[i] = move{old.slot, b.write(r[i].new, b.slots[old.slot].from, b.types(old.slot))}
		b.transfer(old.slot, moves[i].to)
	}
	return each(func(w *worker) error {
		w.move(emptied)
		for _, m := range moves {
			w.put(m.to, w.cells[m.from], w.program.readings[m.from])
		}
		return nil
	})
}
