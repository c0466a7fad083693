package rules

import (
	"errors"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// set computes columns, in order, so that each formula sees those before it.
type set []assignment

func parseSet(node *yamlfile.Node) (filter, error) {
	var s []assignment
	err := readAssignments(&s)(node)
	if err == nil && len(s) == 0 {
		err = errors.New("nothing is set; give columns and formulas, as in {net: gross - fee}")
	}
	return set(s), err
}

func (s set) bind(b *binder) (link, error) {
	setters := make([]setter, len(s))
	for i, a := range s {
		f, err := b.compileCopy(a.value)
		if err != nil {
			return nil, err
		}
		result := b.result(f)
		old := b.slotOf(a.name)
		setters[i] = b.setter(f, old, b.write(a.name, result.from, result.types))
	}
	return each(func(w *worker) error { return w.set(setters) }), nil
}

// slotOf returns the slot of a column, which is the blank one if there is no such column yet.
func (b *binder) slotOf(name string) int {
	if at := b.position(name); at >= 0 {
		return b.columns[at].slot
	}
	return b.blank
}

// setter puts a formula's result in a slot, in the place of an old one.
type setter struct {
	formula *bound
	old, to int
}

func (b *binder) setter(f *bound, old, to int) setter {
	if name, copies := f.Copies(); copies {
		b.transfer(f.scope[name], to)
	}
	return setter{f, old, to}
}

func (w *worker) set(setters []setter) error {
	for _, s := range setters {
		cell, reading, err := w.evaluate(s.formula)
		if err != nil {
			return err
		}
		old := w.cells[s.old]
		if reading == nil && cell.Format.Bare() == table.General {
			cell.Format = inheritedFormat(old, cell.Type)
		}
		if old.Format.HasFormula() { // A rule changes the value, and not what is in the workbook.
			cell.Format = cell.Format.WithFormula(old.Format.Formula())
			if len(cell.Bytes) == 0 {
				cell.Type = table.TypeText // A null has no format.
			}
		}
		w.put(s.to, cell, reading)
	}
	return nil
}

// inheritedFormat returns the format of a new value in an old cell. As in a spreadsheet
// it is the old one, but says nothing of the currency, which the formula may have changed.
func inheritedFormat(old table.Cell, kind table.Type) table.Format {
	switch {
	case old.Type == kind:
		return old.Format.Recalculated()
	case kind == table.TypeNumber:
		return table.Carrier(old).Recalculated()
	}
	return table.General
}
