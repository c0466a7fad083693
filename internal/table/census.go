package table

import (
	"bytes"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/words"
)

// Census describes every row of a source whose table holds only some of them.
type Census struct {
	Rows int
	// Columns have the figures of each column. Nulls are left out.
	Columns [][]Figure
}

// Figure stands for cells that every reading treats alike: they have one shape,
// and if they are numbers, they differ only in their digits.
type Figure struct {
	// Class is the same for the figures of such cells in any source.
	Class string
	// Cell is one of them, and Count how many there are.
	Cell  Cell
	Count int
	// Digits adds up the cells with their signs, marks and exponents taken out.
	// Without it, they all have the same value.
	Digits string
	// InList is set if they are elements of lists, which have figures of their own.
	InList bool
}

// Total returns the sum of the cells, given the value of Cell. If that is no number, neither is the sum.
func (f *Figure) Total(value Value) Value {
	var unit, digits apd.Decimal
	if !value.Decimal(&unit) || unit.IsZero() {
		return value
	}
	times := new(apd.Decimal)
	if _, _, err := times.SetString(f.Digits); err != nil {
		times.SetInt64(int64(f.Count))
	} else {
		// What the marks make of one cell's digits, a sign and a power of ten, they make of all.
		mantissa := exponentPattern().ReplaceAll(f.Cell.Bytes, nil)
		_, _, _ = digits.SetString(string(bytes.Map(keepDigit, mantissa)))
		_, _ = apd.BaseContext.WithPrecision(1).Quo(&unit, &unit, &digits)
	}
	_, _ = apd.BaseContext.Mul(&unit, &unit, times)
	return new(Parser).Value(&Reading{}, Cell{Bytes: unit.Append(nil, 'f')})
}

// Exponent is the pattern for what Digits leaves out of a number, besides its other characters.
const Exponent = `[eE][-+]?[0-9]+`

var exponentPattern = words.Pattern(Exponent)

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}
