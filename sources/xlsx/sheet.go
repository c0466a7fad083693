package xlsx

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// sheetReader turns the XML of one sheet into rows.
type sheetReader struct {
	book    *Book
	strings *sharedStrings
	deliver workbook.RowFunc
	shape   workbook.Shape
	refusal error // what deliver last returned

	row, column int // of the cell being read; column A is 0
	cells       []table.Cell
	text        []byte // the bytes of this row's cells, except shared strings
	formulas    formulas
	// unpacked is the size of the rows so far. Shared strings and far-off cells
	// can make it much larger than their XML.
	unpacked int64
}

func (r *sheetReader) read(s *xmlscan.Scanner) error {
	if string(s.Name()) != "worksheet" {
		return workbook.Damaged("the sheet's part holds <%.80s> and no worksheet", s.Name())
	}
	for section := range archive.Children(s) {
		switch string(section) {
		case "sheetData":
			if err := r.readRows(s); err != nil {
				return err
			}
		case "mergeCells":
			r.readMerges(s)
		}
	}
	if s.Err() != nil {
		return archive.Explain(s.Err(), fmt.Sprintf("the sheet, after row %d", r.row))
	}
	return r.flush()
}

func (r *sheetReader) readRows(s *xmlscan.Scanner) error {
	for name := range archive.Children(s) {
		if string(name) != "row" {
			continue
		}
		hidden := isTrue(s.Attr("hidden"))
		if err := r.readRow(s); err != nil {
			return err
		}
		if spans := r.shape.HiddenRows; hidden && (len(spans) == 0 || spans[len(spans)-1].Last < r.row) {
			r.shape.HideRows(r.row, r.row)
		}
	}
	return nil
}

// readMerges passes over what is no range, such as a single cell, as spreadsheets do.
func (r *sheetReader) readMerges(s *xmlscan.Scanner) {
	for range archive.Children(s) {
		if merged, err := workbook.ParseRange(string(s.Attr("ref"))); err == nil {
			r.shape.Merged = append(r.shape.Merged, merged)
		}
	}
}

// readRow adds a row element's cells to the pending row. Some writers spread one
// row over several elements, so a row is delivered only once another begins.
func (r *sheetReader) readRow(s *xmlscan.Scanner) error {
	number := r.row + 1
	stated := s.Attr("r")
	if len(stated) > 0 {
		number = index(stated)
		if number < 0 {
			return workbook.Damaged("a row after row %d is numbered %.20q", r.row, stated)
		}
	}
	if number != r.row {
		if err := r.flush(); err != nil {
			return err
		}
		r.row, r.column = number, -1
	}
	numbered := len(stated) > 0
	for name := range archive.Children(s) {
		if string(name) != "c" {
			continue
		}
		if !numbered {
			_, digits := columnOf(s.Attr("r"))
			r.row = max(r.row, index(digits))
			numbered = true
		}
		err := r.readCell(s)
		if err == nil && s.Err() == nil {
			err = r.readPlainCells(s)
		}
		if err != nil || s.Err() != nil {
			return fmt.Errorf("cell %s%d: %w", table.Letters(r.column), r.row, cmp.Or(archive.Explain(s.Err(), "the sheet"), err))
		}
	}
	return nil
}

func (r *sheetReader) flush() error {
	if len(r.cells) == 0 {
		return nil
	}
	r.unpacked += int64(len(r.cells))
	if r.unpacked > r.book.archive.Limit {
		return table.ErrUnpacksTooFar
	}
	r.refusal = r.deliver(r.row, r.cells)
	r.cells, r.text = r.cells[:0], r.text[:0]
	return r.refusal
}

// place puts a cell in the current column of the pending row.
func (r *sheetReader) place(value []byte, kind table.Type, format table.Format) error {
	switch {
	case len(value) > table.MaxCellBytes:
		return table.ErrCellTooLarge
	case len(r.text) > table.MaxRowBytes:
		return table.ErrRowTooLarge
	}
	for len(r.cells) <= r.column {
		r.cells = append(r.cells, table.Cell{})
	}
	cell := &r.cells[r.column]
	if cell.Bytes != nil && !bytes.Equal(cell.Bytes, value) {
		return workbook.Damaged("it is stored twice, with different values")
	}
	cell.Bytes, cell.Type, cell.Format = value, kind, format
	r.unpacked += int64(len(value))
	return nil
}

// columnOf returns the column of a reference such as AB12, or -1, and what follows its letters.
func columnOf(ref []byte) (column int, rest []byte) {
	for i, c := range ref {
		if letter := c | 0x20 - 'a'; letter < 26 && column <= table.MaxColumns {
			column = column*26 + int(letter) + 1
		} else if c != '$' {
			return column - 1, ref[i:]
		}
	}
	return column - 1, nil
}
