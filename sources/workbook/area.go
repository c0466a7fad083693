package workbook

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// openEnd is the last row of a range that has none, as B4:F.
const openEnd = math.MaxInt32

// ParseRange reads B4:F200, or B4:F or B:F for a range that runs to the end of the sheet.
func ParseRange(text string) (Range, error) {
	from, to, _ := strings.Cut(strings.ReplaceAll(text, "$", ""), ":")
	var r Range
	r.Columns.First, r.Rows.First = parseCorner(from, 1)
	r.Columns.Last, r.Rows.Last = parseCorner(to, openEnd)
	if r.Columns.First < 0 || r.Columns.Last < r.Columns.First || r.Rows.Last < r.Rows.First {
		return Range{}, fmt.Errorf("%s is not a range of cells; give its top left and bottom right, as in B4:F200, "+
			"or B4:F or B:F to read to the last row", words.Quote(text))
	}
	return r, nil
}

// parseCorner reads B4, or B with the given row. The column is -1 if it is neither.
func parseCorner(text string, otherwise int) (column, row int) {
	text = strings.ToUpper(strings.TrimSpace(text))
	digits := strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := text[:len(text)-len(digits)]
	if len(letters) > 3 {
		return -1, 0
	}
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	if digits == "" {
		return column - 1, otherwise
	}
	number, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || number == 0 {
		return -1, 0
	}
	return column - 1, int(number)
}

func (r Range) String() string {
	from, to := table.Letters(r.Columns.First), table.Letters(r.Columns.Last)
	switch {
	case r.Rows.Last != openEnd:
		return fmt.Sprintf("%s%d:%s%d", from, r.Rows.First, to, r.Rows.Last)
	case r.Rows.First > 1:
		return fmt.Sprintf("%s%d:%s", from, r.Rows.First, to)
	}
	return from + ":" + to
}

// Has reports whether a row or column lies in the span.
func (s Span) Has(n int) bool { return s.First <= n && n <= s.Last }

// Len is how many rows or columns the span has.
func (s Span) Len() int { return s.Last - s.First + 1 }

// RangeAt returns the range of so many rows and columns, and at least one, that starts at a cell.
func RangeAt(row, column, rows, columns int) Range {
	return Range{Rows: Span{row, row + max(1, rows) - 1}, Columns: Span{column, column + max(1, columns) - 1}}
}
