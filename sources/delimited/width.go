package delimited

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
)

// shape is how many fields the rows may have.
type shape struct {
	// fields is how many the header has, and named how far its names reach. With
	// no_header both are 0, and any row will do.
	fields, named int
	// width is how many the rows have. It is more than fields if they all end with a separator.
	width int
	// rowNames is set if the header lacks the first field, and headerless if the file has no header.
	rowNames, headerless bool
	// mayNameRows is set if most rows have one value more than the header.
	mayNameRows bool
	// trailerRows is how many rows were cut from the end as trailers.
	trailerRows int
}

// measure completes the shape from the first rows, and returns the header as it lines up with them.
func (r *rows) measure(body sample, header grid.Row) grid.Row {
	if len(header.Cells) == 0 {
		r.width = body.usualWidth(min(2, body.extents[0].fields))
		if !r.layout.NoHeader {
			r.fields, r.named, r.headerless = r.width, r.width, true
		}
		return header
	}
	r.named = len(header.Cells)
	body = body.without(header)
	if r.RowNames == Yes || r.RowNames == Found && r.hasRowNames(body) {
		r.rowNames = true
		r.fields++
		r.named++
		r.width = r.fields
		header.Cells = slices.Concat([]string{""}, header.Cells)
		return header
	}
	r.width = body.usualWidth(r.fields)
	if slices.ContainsFunc(body.rows, func(row grid.Row) bool { return len(row.Cells) > r.fields }) {
		// The file will be refused, and should be at a row that has a value too many.
		r.mayNameRows = r.width == r.fields+1
		r.width = r.fields
	}
	return header
}

// hasRowNames reports whether the rows are as R writes them: each starts with its name, which the header skips.
func (r *rows) hasRowNames(body sample) bool {
	if r.fields < 2 || r.named < r.fields || len(body.rows) == 0 {
		return false
	}
	numbered, lastFilled := true, false
	for i, row := range body.rows {
		if body.extents[i].fields != r.fields+1 || row.Cells[0] == "" {
			return false
		}
		numbered = numbered && row.Cells[0] == strconv.Itoa(i+1) && !mayBeSplitNumber(row.Cells[1:])
		lastFilled = lastFilled || len(row.Cells) > r.fields
	}
	// An unquoted comma in each row would look the same.
	return lastFilled && (r.Separator != "," || r.quotedHeader && body.quoted[0] || numbered && len(body.rows) > 1)
}

// mayBeSplitNumber reports whether two whole numbers are neighbours, as they are when 1,250 is not quoted.
func mayBeSplitNumber(cells []string) bool {
	isWhole := func(cell string) bool { return cell != "" && strings.Trim(cell, "-0123456789") == "" }
	for i := 1; i < len(cells); i++ {
		if isWhole(cells[i-1]) && isWhole(strings.Replace(cells[i], ".", "", 1)) {
			return true
		}
	}
	return false
}

// check looks into a row that is very long or may have the wrong number of fields, and counts it if it is short.
func (r *rows) check(cells []table.Cell, count *boundary) error {
	if slices.ContainsFunc(cells, func(cell table.Cell) bool { return len(cell.Bytes) > table.MaxCellBytes }) {
		return table.ErrCellTooLarge
	}
	fields := len(cells)
	switch {
	case r.fields == 0:
	case r.rowNames && fields != r.width:
		return fmt.Errorf("this row has %d fields, and should have a row name and the header's %d; "+
			"correct the row, or name the first column in the header", fields, r.width-1)
	case r.headerless && fields > r.width:
		return fmt.Errorf("this row has %d fields and the others have %d; put quotes around a value that contains %s, "+
			"or use %s to allow rows of any length",
			fields, r.width, words.Quote(r.Separator), r.layout.Advice("no-header", "true"))
	case fields > r.fields && slices.ContainsFunc(cells[r.named:], isFilled):
		return r.overlong(fields)
	case fields > r.width:
		return fmt.Errorf("this row has %d fields and the others have %d, so its values may be in the wrong columns; "+
			"put quotes around a value that contains %s, or remove the extra one", fields, r.width, words.Quote(r.Separator))
	case fields < r.width && fields >= r.fields:
		return fmt.Errorf("this row has %d fields and the others have %d, more than the header, so values may be "+
			"in the wrong columns; end every row with %s, or none", fields, r.width, words.Quote(r.Separator))
	case fields < r.named:
		count.short++
	}
	return nil
}

func (r *rows) overlong(fields int) error {
	remedy := "or give the header's line with --header-row"
	if r.mayNameRows {
		remedy = "or use " + r.layout.Advice("row-names", "true") + " if each row starts with a name that the header skips"
	}
	return fmt.Errorf("this row has %d fields and the header has %d; put quotes around a value that contains %s, "+
		"name the extra column, %s", fields, r.named, words.Quote(r.Separator), remedy)
}

func (r *rows) rowNameNotes() []note.Note {
	if !r.rowNames || r.RowNames == Yes {
		return nil
	}
	short := note.Inform("row-names", "the header is one name short, so the first field of each row is its name")
	return []note.Note{short.At(r.origin.String())}
}
