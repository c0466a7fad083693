package workbook

import (
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// ColumnStyles are the styles of a sheet's columns, for cells that name none.
type ColumnStyles struct {
	styles []*Style
	ends   []int // the column after each run of one style
}

// Len is how many columns have been added.
func (c *ColumnStyles) Len() int {
	if len(c.ends) == 0 {
		return 0
	}
	return c.ends[len(c.ends)-1]
}

// Add gives the next n columns a style, which may be nil.
func (c *ColumnStyles) Add(n int, style *Style) {
	if n > 0 && c.Len() < table.MaxColumns {
		c.ends = append(c.ends, c.Len()+n)
		c.styles = append(c.styles, style)
	}
}

// At returns a column's style or nil, and the first column that may have another.
func (c *ColumnStyles) At(column int) (style *Style, until int) {
	run, _ := slices.BinarySearch(c.ends, column+1)
	if run == len(c.ends) {
		return nil, math.MaxInt
	}
	return c.styles[run], c.ends[run]
}
