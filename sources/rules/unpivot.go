package rules

import (
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// unpivot makes a row of each of some columns, with its name and its value.
type unpivot struct {
	// Either columns are those to turn into rows, or keep are all the others.
	columns, keep []string
	name, value   string
}

func parseUnpivot(node *yamlfile.Node) (filter, error) {
	u := &unpivot{name: "name", value: "value"}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"columns": yamlfile.Strings(&u.columns),
		"keep":    yamlfile.Strings(&u.keep),
		"name":    yamlfile.String(&u.name),
		"value":   yamlfile.String(&u.value),
	})
	if err == nil && (len(u.columns) == 0) == (len(u.keep) == 0) {
		err = errors.New("give either columns, which become rows, or keep, which are all the others")
	}
	return u, err
}

func (u *unpivot) bind(b *binder) (link, error) {
	turned, err := u.turned(b)
	if err != nil {
		return nil, err
	}
	taken := names(without(b.columns, turned))
	for _, name := range []string{u.name, u.value} {
		if table.FindName(taken, name) >= 0 {
			return nil, fmt.Errorf("there is already a column %s; give unpivot another name or value", words.Quote(name))
		}
		taken = append(taken, name)
	}
	var types table.TypeSet
	var headings []table.Cell
	for _, c := range turned {
		types |= b.types(c.slot)
		headings = append(headings, textCell(c.name))
		b.need(c.slot)
	}
	emptied := b.remove(turned)
	name := b.write(u.name, computed, table.TypeSet(0).With(table.TypeText))
	value := b.write(u.value, computed, types)
	return func(next op) op {
		return func(w *worker) error {
			w.move(emptied)
			for i, c := range turned {
				w.put(name, headings[i], nil)
				w.put(value, w.cells[c.slot], w.program.readings[c.slot])
				if err := next(w); err != nil {
					return err
				}
			}
			return nil
		}
	}, nil
}

func (u *unpivot) turned(b *binder) ([]column, error) {
	if len(u.keep) == 0 {
		return b.findAll(u.columns)
	}
	kept, err := b.findAll(u.keep)
	turned := without(b.columns, kept)
	if err == nil && len(turned) == 0 {
		err = errors.New("every column is kept, so none is left to become rows")
	}
	return turned, err
}
