package grid

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// unnamed is the name of a column that has values and no name.
const unnamed = "(unnamed)"

// Columns returns the columns of a table and the field that each one is. filled
// tells which fields hold a value in some row. Without a header, columns are
// lettered from the first filled one to the last.
func Columns(header Row, filled []bool) (columns []table.Column, fields []int) {
	add := func(name string, field int) {
		columns = append(columns, table.Column{Name: name})
		fields = append(fields, field)
	}
	for len(filled) > 0 && !filled[len(filled)-1] {
		filled = filled[:len(filled)-1]
	}
	if len(header.Cells) == 0 {
		first := max(0, slices.Index(filled, true))
		for field := first; field < len(filled); field++ {
			add(table.Letters(field-first), field)
		}
		return columns, fields
	}
	for field := range max(len(header.Cells), len(filled)) {
		if name := header.cell(field); name != "" {
			add(name, field)
		} else if field < len(filled) && filled[field] {
			add(unnamed, field)
		}
	}
	return columns, fields
}
