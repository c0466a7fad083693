package biff

import (
	"math"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Globals is what a workbook says once, for all of its sheets.
type Globals struct {
	Styles   workbook.Styles
	From1904 bool
	Names
}

// Cells puts the values of one sheet in rows, spelled as those of .xlsx are.
type Cells struct {
	workbook.Rows
	Book    *Globals
	Strings *workbook.Strings
	// Column and Style are those of the cell being read.
	Column int
	Style  workbook.Style

	shared map[place]sharedFormula
}

// place is a cell. Both numbers count from 0.
type place struct{ row, column int }

// MostRows is how many rows a sheet can have.
const MostRows = 1 << 20

// ErrShortCell is for a record that ends before its cell's value does.
var ErrShortCell = workbook.Damaged("its record is cut short")

// PutText places what was appended to Text from start on.
func (c *Cells) PutText(start int) error { return c.put(start, table.TypeText) }

func (c *Cells) put(start int, kind table.Type) error {
	return c.Place(c.Column, c.Text[start:], kind, c.Style.Format)
}

// PutShared places string n of the workbook's table.
func (c *Cells) PutShared(n int) error {
	text, found := c.Strings.At(n)
	if !found {
		return c.Strings.Lacks(strconv.Itoa(n))
	}
	return c.Place(c.Column, text, table.TypeText, c.Style.Format)
}

// PutNumber places a number, or the date or time that its style makes of it.
func (c *Cells) PutNumber(f float64) error {
	start := len(c.Text)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		c.Text = strconv.AppendFloat(c.Text, f, 'f', -1, 64)
		return c.put(start, table.TypeText)
	}
	if c.Style.Shows != workbook.AsNumber {
		if text, ok := workbook.AppendDays(c.Text, f, c.Style.Shows, c.Book.From1904); ok {
			c.Text = text
			return c.put(start, table.TypeDate)
		}
	}
	c.Text = workbook.AppendFloat(c.Text, f)
	return c.put(start, table.TypeNumber)
}

// PutBool places true for any value but 0.
func (c *Cells) PutBool(value byte) error {
	start := len(c.Text)
	c.Text = strconv.AppendBool(c.Text, value != 0)
	return c.put(start, table.TypeBool)
}

// PutError places an error, such as #N/A, by its code.
func (c *Cells) PutError(code byte) error {
	start := len(c.Text)
	c.Text = append(c.Text, errorName(int(code))...)
	return c.put(start, table.TypeError)
}

type sharedFormula struct {
	Formula
	givesText bool
}

// Share keeps the formula of a range, which its cells refer to by the row and column of one of them, from 0.
func (c *Cells) Share(row, column int, f Formula) {
	if c.shared == nil {
		c.shared = map[place]sharedFormula{}
	}
	whole, _ := c.Book.parse(f, place{row, column})
	c.shared[place{row, column}] = sharedFormula{f, whole.givesText()}
}

// GivesText reports whether no number can be a formula's result.
func (c *Cells) GivesText(f Formula) bool {
	if origin, refers := f.origin(c.Book.Version); refers {
		return c.shared[origin].givesText
	}
	whole, _ := c.Book.parse(f, place{})
	return whole.givesText()
}

// PutFormula places the text of a formula that has no result.
func (c *Cells) PutFormula(f Formula) error {
	if origin, refers := f.origin(c.Book.Version); refers {
		shared, found := c.shared[origin]
		if !found {
			return workbook.Damaged("it has no result, and its shared formula is missing")
		}
		f = shared.Formula
	}
	start := len(c.Text)
	c.Text = c.Book.appendFormula(c.Text, f, place{c.Number - 1, c.Column})
	return c.PutText(start)
}

// KeepFormula gives the cell just placed its formula.
func (c *Cells) KeepFormula(f Formula) error {
	at := place{c.Number - 1, c.Column}
	if origin, refers := f.origin(c.Book.Version); refers {
		shared, found := c.shared[origin]
		if found {
			f = shared.Formula
		}
		if found && !f.Shared && origin != at {
			return nil // The first cell of an array gave it to all.
		}
	}
	form := c.Book.formOf(f, at)
	if f.Array == (workbook.Range{}) {
		return c.PlaceFormula(c.Column, form)
	}
	return c.PlaceArray(workbook.RangeAt(c.Number, c.Column, f.Array.Rows.Len(), f.Array.Columns.Len()), form)
}

// ReadRange reads a range whose rows and columns are numbered in so many bytes.
func ReadRange(f *Fields, rowSize, columnSize int) workbook.Range {
	rows := workbook.Span{First: f.Int(rowSize) + 1, Last: f.Int(rowSize) + 1}
	columns := workbook.Span{First: f.Int(columnSize), Last: f.Int(columnSize)}
	return workbook.Range{Rows: rows, Columns: columns}
}

// ReadMerged adds a merged range, whose numbers have size bytes, unless no sheet could have it.
func ReadMerged(shape *workbook.Shape, f *Fields, size int) {
	merged := ReadRange(f, size, size)
	rows, columns := merged.Rows, merged.Columns
	if !f.Short && rows.First <= rows.Last && rows.Last <= MostRows &&
		columns.First <= columns.Last && columns.Last < table.MaxColumns {
		shape.Merged = append(shape.Merged, merged)
	}
}
