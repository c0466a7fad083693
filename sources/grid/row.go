package grid

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// Row is a row with at least one filled cell.
type Row struct {
	Line int
	// Cells are trimmed, and end with the last filled one.
	Cells []string
	// amounts has, by position, the numbers whose format shows a currency, written with it.
	amounts map[int]string
	// padded has, by position, the cells that trimming changed, as they are written.
	padded map[int]string

	// These are known only of rows that may be a trailer or a page's title.
	Apart      bool // a blank row is above it
	Short      bool // it is a line of text with fewer fields than the header
	StartsPage bool // a form feed is before it
}

// NewRow copies the cells of a row. It has no Cells if none is filled.
func NewRow(line int, cells []table.Cell) Row {
	for len(cells) > 0 && cells[len(cells)-1].Blank() {
		cells = cells[:len(cells)-1]
	}
	row := Row{Line: line, Cells: make([]string, len(cells))}
	for i, cell := range cells {
		written := string(cell.Bytes)
		row.Cells[i] = strings.TrimSpace(written)
		if row.Cells[i] != written && row.Cells[i] != "" {
			if row.padded == nil {
				row.padded = map[int]string{}
			}
			row.padded[i] = written
		}
		if amount, ok := new(table.Parser).WithCurrency(cell); ok {
			if row.amounts == nil {
				row.amounts = map[int]string{}
			}
			row.amounts[i] = string(amount)
		}
	}
	return row
}

func (r Row) filled() int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func (r Row) cell(i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}
