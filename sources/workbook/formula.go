package workbook

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
)

// array is a formula that fills a range, although only its first cell states it.
type array struct {
	Range
	form string
}

// PlaceFormula gives a cell of the pending row a formula, in the form of package a1, once its value
// has been placed. If it has no value, it becomes empty text.
func (r *Rows) PlaceFormula(column int, form string) error {
	r.unpacked += int64(len(form))
	form, made := r.Names.define(form, r.Number)
	r.unpacked += int64(made)
	switch {
	case uint(column) >= table.MaxColumns:
		return table.ErrTooManyColumns
	case len(form) > table.MaxCellBytes:
		return table.ErrCellTooLarge
	case r.unpacked > r.Limit:
		return table.ErrUnpacksTooFar
	case a1.IsConstant(form):
		return nil
	}
	r.cells = append(r.cells, make([]table.Cell, max(0, column+1-len(r.cells)))...)
	cell := &r.cells[column]
	if cell.Type == table.Untyped {
		cell.Type = table.TypeText
	}
	cell.Format = cell.Format.WithFormula(form)
	return nil
}

// PlaceArray gives a formula to all the cells of a range that starts in the pending row.
func (r *Rows) PlaceArray(area Range, form string) error {
	form = a1.Array(form, area.Rows.First, area.Rows.Last)
	r.arrays = append(r.arrays, array{area, form})
	return r.PlaceFormula(area.Columns.First, form)
}

// fillArrays gives the pending row the formulas of the arrays that reach it.
func (r *Rows) fillArrays() error {
	r.arrays = slices.DeleteFunc(r.arrays, func(a array) bool { return !a.Rows.Has(r.Number) })
	for _, a := range r.arrays {
		for column := a.Columns.First; column <= a.Columns.Last; column++ {
			if err := r.PlaceFormula(column, a.form); err != nil {
				return err
			}
		}
	}
	return nil
}
