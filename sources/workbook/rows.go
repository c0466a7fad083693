package workbook

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Rows puts the cells of one sheet together as rows, and holds them to the limits.
type Rows struct {
	Deliver RowFunc
	// Limit is how many bytes the rows may come to. Shared strings, repeats and
	// far-off cells can make them much larger than their file.
	Limit int64
	// Number is that of the pending row, from 1.
	Number int
	// Text is room for the bytes of the pending row's cells. It is emptied with the row.
	Text []byte
	// Formulas is set if the reader is to place those too, and Names are those that they may use.
	Formulas bool
	Names    Scope

	cells    []table.Cell // empty beyond its length
	arrays   []array
	unpacked int64
	refusal  error // what Deliver last returned
}

// MoveTo delivers the pending row, unless that is the one with the given number.
func (r *Rows) MoveTo(number int) error {
	if number == r.Number {
		return nil
	}
	err := r.Flush()
	r.Number = number
	return err
}

// Flush delivers the pending row, if it has a filled cell.
func (r *Rows) Flush() error {
	if len(r.cells) == 0 {
		return nil
	}
	if len(r.arrays) > 0 {
		if err := r.fillArrays(); err != nil {
			return err
		}
	}
	r.unpacked += int64(len(r.cells))
	if r.unpacked > r.Limit {
		return table.ErrUnpacksTooFar
	}
	r.refusal = r.Deliver(r.Number, slices.Clip(r.cells))
	clear(r.cells)
	r.cells, r.Text = r.cells[:0], r.Text[:0]
	return r.refusal
}

// Place puts a value in a column of the pending row, unless it is empty. Column A is 0.
func (r *Rows) Place(column int, value []byte, kind table.Type, format table.Format) error {
	switch {
	case len(value) == 0:
		return nil
	case uint(column) >= table.MaxColumns:
		return table.ErrTooManyColumns
	case len(value) > table.MaxCellBytes:
		return table.ErrCellTooLarge
	case len(r.Text) > table.MaxRowBytes:
		return table.ErrRowTooLarge
	}
	if column >= cap(r.cells) {
		r.cells = slices.Grow(r.cells, column+1-len(r.cells))
	}
	r.cells = r.cells[:max(len(r.cells), column+1)]
	cell := &r.cells[column]
	if cell.Bytes != nil && !bytes.Equal(cell.Bytes, value) {
		return Damaged("it is stored twice, with different values")
	}
	cell.Bytes, cell.Type, cell.Format = value, kind, format
	r.unpacked += int64(len(value))
	return nil
}

// KeepShort appends a value to Text, and returns the copy. It has at most 16 bytes, and a capacity of at least that.
func (r *Rows) KeepShort(value []byte) []byte {
	const short = 16
	at := len(r.Text)
	if cap(r.Text)-at < short {
		r.Text = slices.Grow(r.Text, short)
	}
	*(*[short]byte)(r.Text[at : at+short]) = [short]byte(value[:short])
	r.Text = r.Text[:at+len(value)]
	return r.Text[at:]
}

// InCell gives an error its place in the pending row.
func (r *Rows) InCell(column int, err error) error {
	return fmt.Errorf("cell %s%d: %w", table.Letters(column), r.Number, err)
}

// InSheet gives an error its sheet, unless it is nil, or came from Deliver or ctx.
func (r *Rows) InSheet(ctx context.Context, sheet Sheet, err error) error {
	if err == nil || err == r.refusal || ctx.Err() != nil { //nolint:errorlint // It asks where the error came from.
		return err
	}
	return fmt.Errorf("sheet %q: %w", sheet.Name, err)
}
