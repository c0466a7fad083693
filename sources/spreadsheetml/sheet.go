package spreadsheetml

import (
	"cmp"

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
	// The styles of cells that name none.
	columns              workbook.ColumnStyles
	rowStyle, tableStyle *workbook.Style

	last          int // the number of the last row
	column        int // of the next cell
	data, formula []byte
	// array is the range that the formula fills, if it fills one.
	array []byte
}

// readSheet reads to the end of a sheet's table, and no further.
func (b *book) readSheet(s *xmlscan.Scanner, rows *workbook.Rows) (workbook.Shape, error) {
	r := &sheetReader{book: b, rows: rows}
	for name := range archive.Children(s) {
		if string(name) == "Table" {
			err := r.readTable(s)
			return r.shape, err
		}
	}
	return r.shape, nil
}

func (r *sheetReader) style(s *xmlscan.Scanner) *workbook.Style {
	return r.book.styles[string(s.Attr("StyleID"))]
}

func (r *sheetReader) readTable(s *xmlscan.Scanner) error {
	r.tableStyle = cmp.Or(r.style(s), r.book.styles[defaultStyle], &workbook.Style{})
	for name := range archive.Children(s) {
		isRow := string(name) == "Row"
		if !isRow && string(name) != "Column" {
			continue
		}
		index, badIndex := archive.Count(s.Attr("Index"))
		more, badSpan := archive.Count(s.Attr("Span"))
		if err := cmp.Or(badIndex, badSpan); err != nil {
			return err
		}
		if !isRow {
			r.columns.Add(index-1-r.columns.Len(), nil)
			r.columns.Add(1+more, r.style(s))
		} else if err := r.readRow(s, cmp.Or(index, r.last+1), more); err != nil {
			return err
		}
	}
	return nil
}

// readRow reads a row, which some more, empty ones may follow that look the same.
func (r *sheetReader) readRow(s *xmlscan.Scanner, number, more int) error {
	if number <= r.last || number >= archive.MostRows {
		return workbook.Damaged("row %d comes after row %d", number, r.last)
	}
	r.last = number + more
	if string(s.Attr("Hidden")) == "1" {
		r.shape.HideRows(number, r.last)
	}
	r.rows.Number, r.column, r.rowStyle = number, 0, r.style(s)
	for name := range archive.Children(s) {
		if string(name) != "Cell" {
			continue
		}
		if err := r.readCell(s); err != nil {
			return r.rows.InCell(min(r.column, table.MaxColumns), err)
		}
	}
	return r.rows.Flush()
}

func (r *sheetReader) readCell(s *xmlscan.Scanner) error {
	style, across, err := r.readAttrs(s.Attrs())
	if err != nil {
		return err
	}
	stored := storedNothing
	r.data = r.data[:0]
	for name := range archive.Children(s) {
		if string(name) == "Data" {
			stored = storageOf(s.Attr("Type"))
			r.data = appendText(r.data, s)
		}
	}
	start := len(r.rows.Text)
	kind := table.TypeText
	if len(r.formula) > 0 && !r.book.isResult(r.data, stored) {
		r.rows.Text = appendFormula(r.rows.Text, r.formula, r.rows.Number, r.column)
	} else {
		r.rows.Text, kind = r.book.appendValue(r.rows.Text, r.data, stored, style.Shows)
	}
	if err := r.rows.Place(r.column, r.rows.Text[start:], kind, style.Format); err != nil {
		return err
	}
	if r.rows.Formulas && len(r.formula) > 0 {
		if err := r.placeFormula(); err != nil {
			return err
		}
	}
	r.column = min(r.column+across+1, archive.MostRows)
	return nil
}

// readAttrs moves to the column of the cell just started, and returns its style
// and how many more columns it covers.
func (r *sheetReader) readAttrs(attrs []xmlscan.Attr) (style *workbook.Style, across int, err error) {
	var index, down int
	r.formula, r.array = r.formula[:0], r.array[:0]
	for _, attr := range attrs {
		switch _, name := xmlscan.SplitName(attr.Name); string(name) {
		case "StyleID":
			style = r.book.styles[string(attr.Value)]
		case "Formula":
			r.formula = append(r.formula, attr.Value...)
		case "ArrayRange":
			r.array = append(r.array, attr.Value...)
		case "Index":
			index, err = archive.Count(attr.Value)
		case "MergeAcross":
			across, err = archive.Count(attr.Value)
		case "MergeDown":
			down, err = archive.Count(attr.Value)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	if index > 0 {
		r.column = index - 1
	}
	if across > 0 || down > 0 {
		r.shape.Merged = append(r.shape.Merged, workbook.Range{
			Rows:    workbook.Span{First: r.rows.Number, Last: r.rows.Number + down},
			Columns: workbook.Span{First: r.column, Last: r.column + across},
		})
	}
	if style == nil {
		inColumn, _ := r.columns.At(r.column)
		style = cmp.Or(r.rowStyle, inColumn, r.tableStyle)
	}
	return style, across, nil
}

// appendText appends all the text in the element just started, which may have runs in other fonts.
// It stops soon after the limit of a cell.
func appendText(dst []byte, s *xmlscan.Scanner) []byte {
	if text, ok := s.Leaf(); ok {
		return append(dst, text...)
	}
	for depth := s.Depth(); s.Depth() >= depth && len(dst) <= table.MaxCellBytes && s.Next() != xmlscan.Done; {
		dst = append(dst, s.Text()...)
	}
	return dst
}
