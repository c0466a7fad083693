package compare

import (
	"fmt"
	"math"
	"strconv"
)

// RowCounts counts aligned rows. A row is paired when at least two sources have it.
type RowCounts struct {
	Paired, Different int
}

// CellCounts counts cells outside the key and the ignored columns, and the key cells that are differences.
type CellCounts struct {
	Compared, Different int
	// Uncompared are the cells of every row or column that some source lacks.
	Uncompared int
	// Respelled and Tolerated are equal cells that are not written the same.
	Respelled, Tolerated int
}

// Equal is how many of the compared cells agree.
func (c CellCounts) Equal() int { return c.Compared - c.Different }

// Paired is the match rate of the cells that were compared.
func (c CellCounts) Paired() Rate { return Rate{c.Equal(), c.Compared} }

// Overall counts uncompared cells too. Otherwise a wrong key would pair
// nothing, find no differences, and look like a clean run.
func (c CellCounts) Overall() Rate { return Rate{c.Equal(), c.Compared + c.Uncompared} }

// Add adds other counts to these.
func (c *CellCounts) Add(other CellCounts) {
	c.Compared += other.Compared
	c.Different += other.Different
	c.Uncompared += other.Uncompared
	c.Respelled += other.Respelled
	c.Tolerated += other.Tolerated
}

// Rate is a share of cells. It has no value when Of is zero.
type Rate struct {
	Equal, Of int
}

// Scaled returns the rate out of scale, rounded, but never up to perfect.
func (r Rate) Scaled(scale int) int {
	scaled := (2*r.Equal*scale + r.Of) / (2 * r.Of)
	if r.Equal < r.Of {
		return min(scaled, scale-1)
	}
	return scaled
}

// Fraction returns the rate from 0 to 1 with so many decimals at most, or nothing if it has no value.
func (r Rate) Fraction(places int) string {
	if r.Of == 0 {
		return ""
	}
	scale := math.Pow10(places)
	return strconv.FormatFloat(float64(r.Scaled(int(scale)))/scale, 'f', -1, 64)
}

// String returns the rate as in "99.95%", or "n/a".
func (r Rate) String() string {
	if r.Of == 0 {
		return "n/a"
	}
	scaled := r.Scaled(10000)
	return fmt.Sprintf("%d.%02d%%", scaled/100, scaled%100)
}
