package output

import (
	"context"
	"runtime"

	"github.com/tieout-dev/tieout/internal/table"
)

// Buffer holds rows that are costly to work out, since several formats go through
// a table twice. Past the memory budget they go to a temporary file.
type Buffer struct {
	spool *table.Spool
	cells []table.Cell
	rows  int
}

// NewBuffer returns an empty buffer, whose file goes when nothing refers to it.
func NewBuffer() *Buffer {
	b := &Buffer{spool: &table.Spool{}}
	runtime.AddCleanup(b, func(spool *table.Spool) { _ = spool.Close() }, b.spool)
	return b
}

// Add copies a row. It keeps the text of each cell, and whether it is a number or a date.
func (b *Buffer) Add(row ...Cell) error {
	b.cells = b.cells[:0]
	for i := range row {
		cell := table.Cell{Bytes: row[i].Text}
		switch row[i].Kind() {
		case table.Number:
			cell.Type = table.TypeNumber
		case table.Date:
			cell.Type = table.TypeDate
		}
		b.cells = append(b.cells, cell)
	}
	b.rows++
	return b.spool.Add(b.rows, b.cells)
}

// Len is the number of rows.
func (b *Buffer) Len() int { return b.rows }

// Table returns the rows, once all have been added.
func (b *Buffer) Table(name string, columns []string) Table {
	return Table{Name: name, Columns: columns, Rows: func(yield func([]Cell) error) error {
		defer runtime.KeepAlive(b)
		var parser table.Parser
		row := make([]Cell, len(columns))
		spooled := b.spool.Table(table.Origin{}, columns)
		return spooled.EachRow(context.Background(), func(_ table.Place, cells []table.Cell) error {
			parser.Reset()
			for i, cell := range cells {
				row[i] = Cell{Text: cell.Bytes}
				if cell.Type != table.Untyped {
					row[i].Value = parser.Value(&table.Reading{}, cell)
				}
			}
			return yield(row)
		})
	}}
}
