package xlsx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// formulas keeps what is needed to tell the formula of a cell.
type formulas struct {
	text   []byte // of the cell being read
	group  int    // the shared formula that the cell uses, or -1
	shared map[int]*sharedFormula
	// array is the range that it fills, if any, and whatIf the text of a data table.
	array, whatIf string
}

// sharedFormula is written out in one cell, and applies to others as if copied there.
type sharedFormula struct {
	text        string
	row, column int
	form        string // once it is needed
}

func (f *formulas) read(s *xmlscan.Scanner, row, column int) {
	f.group = -1
	if string(s.Attr("t")) == "shared" {
		f.group = index(s.Attr("si"))
	}
	f.text = append(f.text[:0], archive.Content(s)...)
	if f.group >= 0 && len(f.text) > 0 {
		if f.shared == nil {
			f.shared = map[int]*sharedFormula{}
		}
		f.shared[f.group] = &sharedFormula{text: string(f.text), row: row, column: column}
	}
}

// appendText appends the formula just read, as a spreadsheet would show it.
func (f *formulas) appendText(dst []byte, row, column int) []byte {
	text := f.text
	if origin, found := f.shared[f.group]; found && len(text) == 0 {
		text = []byte(a1.Moved(origin.text, row-origin.row, column-origin.column))
	}
	if len(text) == 0 || text[0] != '=' {
		dst = append(dst, '=')
	}
	return appendUnescaped(dst, text)
}

// readArray notes the range that the formula just started fills, if it fills one. A table of
// what-if results is an array too, whose formula is in its attributes.
func (f *formulas) readArray(s *xmlscan.Scanner) {
	f.array, f.whatIf = "", ""
	switch string(s.Attr("t")) {
	case "array":
		f.array = cmp.Or(string(s.Attr("ref")), "A1")
	case "dataTable":
		f.array = cmp.Or(string(s.Attr("ref")), "A1")
		across, down := s.Attr("r1"), s.Attr("r2")
		if !isTrue(s.Attr("dt2D")) && !isTrue(s.Attr("dtr")) {
			across, down = nil, across
		}
		f.whatIf = fmt.Sprintf("TABLE(%s,%s)", across, down)
	}
}

// placeFormula gives the cell just read its formula.
func (r *sheetReader) placeFormula() error {
	f := &r.formulas
	shared := f.shared[f.group]
	switch {
	case f.array != "":
		area := workbook.RangeAt(r.Number, r.column, 1, 1)
		if stated, err := workbook.ParseRange(f.array); err == nil {
			area = workbook.RangeAt(r.Number, r.column, stated.Rows.Len(), stated.Columns.Len())
		}
		return r.PlaceArray(area, r.book.formOf(cmp.Or(f.whatIf, string(f.text)), r.Number))
	case len(f.text) > 0:
		return r.PlaceFormula(r.column, r.book.formOf(string(f.text), r.Number))
	case shared != nil:
		if shared.form == "" {
			shared.form = r.book.formOf(shared.text, shared.row)
		}
		if r.column == shared.column {
			return r.PlaceFormula(r.column, shared.form)
		}
		return r.PlaceFormula(r.column, a1.Moved(shared.form, 0, r.column-shared.column))
	case f.group >= 0:
		return r.PlaceFormula(r.column, a1.Unreadable("that is shared with no cell"))
	}
	return nil // The other cells of an array may have an empty formula.
}

// formOf returns the form of a formula as it is stored in a row.
func (b *Book) formOf(stored string, row int) string {
	text := string(appendUnescaped(nil, []byte(stored)))
	if !strings.Contains(text, "[") {
		return a1.Relative(text, row)
	}
	linked, ok := a1.Linked(text, func(number int) string {
		if number > len(b.linked) {
			return ""
		}
		return b.linked[number-1]()
	})
	if !ok {
		return a1.Unreadable("that links to no workbook: " + text)
	}
	return a1.Relative(linked, row)
}
