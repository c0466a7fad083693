package ods

import (
	"bytes"
	"cmp"
	"math"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// sheetReader turns the XML of one sheet into rows.
type sheetReader struct {
	book  *book
	rows  *workbook.Rows
	shape workbook.Shape
	// columns and rowStyle are for cells that name no style.
	columns  workbook.ColumnStyles
	rowStyle *workbook.Style

	next   int // the number of the next row
	column int // of the next cell
	// placed are the filled cells of the row, for repeating it, and size their bytes.
	placed []placedCell
	size   int
	// formulas are those of the row, if they were asked for.
	formulas []placedFormula
	// extra counts the bytes of spaces and merges that repeats have made.
	extra int64
	cell  cell
}

// booleanFormat lets a boolean agree with one that a spreadsheet saved with a code for its two words.
var booleanFormat = sync.OnceValue(func() table.Format { return table.RebuiltFormatOf("General") })

// placedCell is a value and the columns that it fills.
type placedCell struct {
	table.Cell
	columns workbook.Span
}

func (b *book) readSheet(s *xmlscan.Scanner, rows *workbook.Rows) (workbook.Shape, error) {
	r := &sheetReader{book: b, rows: rows, next: 1}
	err := r.readGroup(s)
	return r.shape, err
}

// readGroup reads a sheet, or a group of its rows or columns.
func (r *sheetReader) readGroup(s *xmlscan.Scanner) error {
	for name := range archive.Children(s) {
		var err error
		switch string(name) {
		case "table-row":
			err = r.readRow(s)
		case "table-column":
			err = r.readColumn(s)
		case "table-rows", "table-header-rows", "table-row-group",
			"table-columns", "table-header-columns", "table-column-group":
			err = r.readGroup(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *sheetReader) readColumn(s *xmlscan.Scanner) error {
	repeats, err := archive.Count(s.Attr("number-columns-repeated"))
	r.columns.Add(max(1, repeats), r.book.styles.cells[string(s.Attr("default-cell-style-name"))])
	return err
}

func (r *sheetReader) readRow(s *xmlscan.Scanner) error {
	repeats, err := archive.Count(s.Attr("number-rows-repeated"))
	if err != nil {
		return err
	}
	first := r.next
	last := first + max(1, repeats) - 1
	r.next = min(last+1, archive.MostRows)
	if visibility := string(s.Attr("visibility")); visibility == "collapse" || visibility == "filter" {
		r.shape.HideRows(first, last)
	}
	r.rowStyle = r.book.styles.cells[string(s.Attr("default-cell-style-name"))]
	r.rows.Number, r.rows.Text = first, r.rows.Text[:0]
	r.column, r.size, r.placed = 0, 0, r.placed[:0]
	r.formulas = r.formulas[:0]
	merged := len(r.shape.Merged)
	for name := range archive.Children(s) {
		if string(name) != "table-cell" && string(name) != "covered-table-cell" {
			continue
		}
		if err := r.readCell(s); err != nil {
			return r.rows.InCell(min(r.column, table.MaxColumns), err)
		}
	}
	if len(r.placed)+len(r.formulas) == 0 || s.Err() != nil {
		return nil
	}
	return r.deliver(first, last, r.shape.Merged[merged:])
}

// deliver gives the row just read to each of its numbers.
func (r *sheetReader) deliver(first, last int, merged []workbook.Range) error {
	// About what a row and a merge take in memory, however little they hold.
	const rowSize, mergeSize = 16, 64
	width := 0
	if n := len(r.placed); n > 0 {
		width = r.placed[n-1].columns.Last + 1
	}
	each := int64(r.size + width + rowSize + mergeSize*len(merged))
	if last >= archive.MostRows || !r.afford(float64(each)*float64(last-first)) {
		return table.ErrUnpacksTooFar
	}
	for number := first; number <= last; number++ {
		r.rows.Number = number
		for _, p := range r.placed {
			for column := p.columns.First; column <= p.columns.Last; column++ {
				if err := r.rows.Place(column, p.Bytes, p.Type, p.Format); err != nil {
					return r.rows.InCell(column, err)
				}
			}
		}
		if err := r.placeFormulas(); err != nil {
			return err
		}
		if err := r.rows.Flush(); err != nil {
			return err
		}
		for _, m := range merged {
			if number > first && m.Rows.First == m.Rows.Last {
				m.Rows = workbook.Span{First: number, Last: number}
				r.shape.Merged = append(r.shape.Merged, m)
			}
		}
	}
	return nil
}

// afford reports whether repeats may make so many more bytes.
func (r *sheetReader) afford(size float64) bool {
	r.extra += int64(min(size, math.MaxInt64/4))
	return r.extra <= r.rows.Limit
}

func (r *sheetReader) readCell(s *xmlscan.Scanner) error {
	c := &r.cell
	if err := c.readAttrs(s.Attrs(), r.book.styles.cells); err != nil {
		return err
	}
	if c.down > 1 || c.across > 1 {
		r.shape.Merged = append(r.shape.Merged, workbook.Range{
			Rows:    workbook.Span{First: r.rows.Number, Last: r.rows.Number + max(1, c.down) - 1},
			Columns: workbook.Span{First: r.column, Last: r.column + max(1, c.across) - 1},
		})
	}
	if c.needsText() {
		if err := r.readParagraphs(s); err != nil {
			return err
		}
	}
	end := min(r.column+max(1, c.repeats), archive.MostRows)
	if r.rows.Formulas && len(c.formula) > 0 && end > r.column {
		r.keepFormula(end)
	}
	if c.empty() {
		r.column = end
		return nil
	}
	// A run of cells may lie across columns of several styles.
	for r.column < end {
		inColumn, until := r.columns.At(r.column)
		style := cmp.Or(c.style, r.rowStyle, inColumn, &workbook.Style{})
		if c.style != nil || r.rowStyle != nil || until > end {
			until = end
		}
		if err := r.place(*style, until); err != nil {
			return err
		}
		r.column = until
	}
	return nil
}

// place gives the cell just read to the columns from the current one up to another.
func (r *sheetReader) place(style workbook.Style, until int) error {
	start := len(r.rows.Text)
	var kind table.Type
	r.rows.Text, kind = r.cell.appendValue(r.rows.Text, style.Shows, r.book.from1904)
	value := r.rows.Text[start:]
	if kind == table.TypeBool && style.Format == table.General {
		style.Format = booleanFormat()
	}
	switch {
	case until > table.MaxColumns:
		return table.ErrTooManyColumns
	case int64(r.size)+int64(len(value))*int64(until-r.column) > table.MaxRowBytes:
		return table.ErrRowTooLarge
	}
	r.size += len(value) * (until - r.column)
	r.placed = append(r.placed, placedCell{
		Cell:    table.Cell{Bytes: value, Type: kind, Format: style.Format},
		columns: workbook.Span{First: r.column, Last: until - 1},
	})
	return nil
}

// readParagraphs reads the text that the cell shows. Its comments and drawings are no part of that.
func (r *sheetReader) readParagraphs(s *xmlscan.Scanner) error {
	c := &r.cell
	for name := range archive.Children(s) {
		if string(name) != "p" && string(name) != "h" {
			continue
		}
		if c.shown {
			c.text = append(c.text, '\n')
		}
		c.shown = true
		if text, ok := s.Leaf(); ok {
			c.text = append(c.text, text...)
		} else if err := r.readRuns(s); err != nil {
			return err
		}
		if len(c.text) > table.MaxCellBytes {
			return table.ErrCellTooLarge
		}
	}
	return nil
}

func (r *sheetReader) readRuns(s *xmlscan.Scanner) error {
	c := &r.cell
	for depth := s.Depth(); s.Depth() >= depth && len(c.text) <= table.MaxCellBytes; {
		token := s.Next()
		if token == xmlscan.Done {
			break
		}
		c.text = append(c.text, s.Text()...)
		if token == xmlscan.End {
			continue
		}
		switch string(s.Name()) {
		case "s":
			n, err := archive.Count(s.Attr("c"))
			switch {
			case err != nil:
				return err
			case len(c.value) > 0: // The text is read only to see whether it names an error.
				n = 1
			case n > table.MaxCellBytes:
				return table.ErrCellTooLarge
			case !r.afford(float64(n)):
				return table.ErrUnpacksTooFar
			}
			c.text = append(c.text, bytes.Repeat([]byte{' '}, max(1, n))...)
		case "tab":
			c.text = append(c.text, '\t')
		case "line-break":
			c.text = append(c.text, '\n')
		case "annotation", "ruby-text", "frame":
			s.Leave(s.Depth() - 1)
		}
	}
	return nil
}
