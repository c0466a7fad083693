package xlsx

import (
	"cmp"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// sheetReader turns the XML of one sheet into rows.
type sheetReader struct {
	workbook.Rows
	book     *Book
	strings  *workbook.Strings
	shape    workbook.Shape
	column   int // of the cell being read; column A is 0
	formulas formulas
	run      plainRun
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
		return archive.Explain(s.Err(), fmt.Sprintf("the sheet, after row %d", r.Number))
	}
	return r.Flush()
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
		if spans := r.shape.HiddenRows; hidden && (len(spans) == 0 || spans[len(spans)-1].Last < r.Number) {
			r.shape.HideRows(r.Number, r.Number)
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
	number := r.Number + 1
	stated := s.Attr("r")
	if len(stated) > 0 {
		number = index(stated)
		if number < 0 {
			return workbook.Damaged("a row after row %d is numbered %.20q", r.Number, stated)
		}
	}
	if number != r.Number {
		if err := r.MoveTo(number); err != nil {
			return err
		}
		r.column = -1
	}
	numbered := len(stated) > 0
	for name := range archive.Children(s) {
		if string(name) != "c" {
			continue
		}
		if !numbered {
			_, digits := columnOf(s.Attr("r"))
			r.Number = max(r.Number, index(digits))
			numbered = true
		}
		err := r.readCell(s)
		if err == nil && s.Err() == nil {
			err = r.readPlainCells(s)
		}
		if err != nil || s.Err() != nil {
			return r.InCell(r.column, cmp.Or(archive.Explain(s.Err(), "the sheet"), err))
		}
	}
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
