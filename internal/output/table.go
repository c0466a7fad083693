package output

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
)

// Table is rows to be written. They are streamed, so it may be of any size.
type Table struct {
	// Name names the sheet of a workbook.
	Name    string
	Columns []string
	// Hidden is how many of the last columns a workbook keeps out of sight.
	Hidden int
	// Links, by the number of a row from 0, are where its first cell leads in a workbook.
	Links map[int]Link
	// DropDown, if set, is for a workbook.
	DropDown *DropDown
	// EmptyLists is set if a cell that is empty, and yet not null, is an empty list, as it is in a JSON feed.
	EmptyLists bool
	// Rows yields a cell per column for each row, and returns the first error of
	// yield. It may be called more than once, and may reuse a row's memory.
	Rows func(yield func(row []Cell) error) error
}

// Cell is a value to be written.
type Cell struct {
	// Text is what formats without types show.
	Text []byte
	// Value is what formats with types store. Without one, the cell is its Text.
	Value table.Value
	// Type and Format are how the source stored the cell. Text stays text, a list
	// stays a list, and a workbook keeps the number format.
	Type   table.Type
	Format table.Format
	Mark   Mark
}

// Mark sets a cell apart in the formats that have colour.
type Mark uint8

// The marks.
const (
	Unmarked Mark = iota
	// Differs is a value that needs attention, and Explained one that no longer does.
	Differs
	Explained
	// Remark is a word of ours in the place of data, such as "missing".
	Remark
)

// TextCell returns a cell that every format keeps as text.
func TextCell(text string) Cell { return Cell{Text: []byte(text)} }

// Null reports whether the cell holds nothing, not even a database's empty text.
func (c *Cell) Null() bool { return len(c.Text) == 0 && c.Value.Kind == table.Empty }

// Kind is the kind of value that a format with types should store.
func (c *Cell) Kind() table.Kind {
	if c.Type == table.TypeText || c.Value.Kind == table.Empty && len(c.Text) > 0 {
		return table.Text
	}
	return c.Value.Kind
}

// TableOf returns a table of rows that are all at hand.
func TableOf(name string, columns []string, rows [][]Cell) Table {
	return TableBy(name, columns, len(rows), func(i int) []Cell { return rows[i] })
}

// TableBy returns a table of so many rows, which are made as they are needed.
func TableBy(name string, columns []string, rows int, row func(i int) []Cell) Table {
	return Table{Name: name, Columns: columns, Rows: func(yield func([]Cell) error) error {
		for i := range rows {
			if err := yield(row(i)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Each visits the rows until the context ends.
func (t Table) Each(ctx context.Context, visit func(row []Cell) error) error {
	return t.Rows(func(row []Cell) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(row)
	})
}

// Stream writes what encode appends for each row.
func (t Table) Stream(ctx context.Context, w io.Writer, encode func(dst []byte, row []Cell) []byte) error {
	var line []byte
	return t.Each(ctx, func(row []Cell) error {
		line = encode(line[:0], row)
		_, err := w.Write(line)
		return err
	})
}

// Only returns the table with some of its columns, in the order given.
func (t Table) Only(columns []int) Table {
	only := Table{Name: t.Name, EmptyLists: t.EmptyLists}
	for _, c := range columns {
		only.Columns = append(only.Columns, t.Columns[c])
	}
	only.Rows = func(yield func([]Cell) error) error {
		kept := make([]Cell, len(columns))
		return t.Rows(func(row []Cell) error {
			for i, c := range columns {
				kept[i] = row[c]
			}
			return yield(kept)
		})
	}
	return only
}

// Options are the choices in writing a table.
type Options struct {
	// Raw leaves text in CSV and TSV as it is, even if a spreadsheet would run it as a formula.
	Raw bool
	// Nested makes elements or objects of the steps of dotted names, and repeats them for the items of lists.
	Nested bool
}

// WriteTable writes a table in one of TableFormats.
func WriteTable(ctx context.Context, w io.Writer, format Format, t Table, options Options) error {
	return Buffered(w, func(w *bufio.Writer) error {
		switch format {
		case Text:
			return writeText(ctx, w, t)
		case CSV:
			return writeDelimited(ctx, w, t, ',', options.Raw)
		case TSV:
			return writeDelimited(ctx, w, t, '\t', options.Raw)
		case JSON, JSONLines:
			return writeJSONTable(ctx, w, format, t, options.Nested)
		case XML:
			if options.Nested {
				return writeNestedXML(ctx, w, t)
			}
			return WriteXML(ctx, w, t, nil)
		case XLSX:
			return WriteWorkbook(ctx, w, t.Name, func(b *Workbook) error { return b.AddTable(ctx, t, 0) })
		case Parquet:
			return writeParquet(ctx, w, t)
		}
		return fmt.Errorf("a table cannot be written as %s; choose from %s", format, TableFormats)
	})
}

// Buffered gives write a buffer, whose first error it need not check for.
func Buffered(w io.Writer, write func(*bufio.Writer) error) error {
	// A system takes whole, large pieces in half the time of uneven ones.
	buffer := bufio.NewWriterSize(w, 256<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// Total is a figure about a whole table. A number is written as one.
type Total struct {
	Name  string
	Value Cell
}

// distinct numbers the repeats among names, in a form that XML and SQL accept.
func distinct(names []string) []string { return table.NumberRepeats(names, "%s_%d") }

// Filled reports whether the table has a row.
func (t Table) Filled() (bool, error) {
	filled := false
	err := t.Rows(func([]Cell) error {
		filled = true
		return table.ErrStop
	})
	if errors.Is(err, table.ErrStop) {
		err = nil
	}
	return filled, err
}
