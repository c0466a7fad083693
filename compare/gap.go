package compare

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
)

// Gap is how far apart the numbers of one cell are: the largest less the smallest,
// as a tolerance measures it. Formulas, reports and the workbench all go by it.
type Gap struct {
	low, high table.Value
	// falls is set if there are two sources, and the second has the smaller number.
	falls bool
}

// Gap returns the gap of a difference, if it is in a cell that holds only numbers.
// It is valid until the inspector is asked about another record.
func (in *Inspector) Gap(d *Difference) (Gap, bool) {
	var gap Gap
	if !d.Kind.OfCell() {
		return gap, false
	}
	for source := range d.In.All() {
		value := in.Value(d.Record, source, d.Column)
		switch {
		case value.Kind != table.Number:
			return gap, false
		case source == d.In.First():
			gap.low, gap.high = value, value
		case in.below(value, gap.low):
			gap.low = value
			gap.falls = len(in.result.Sources) == 2
		case in.below(gap.high, value):
			gap.high = value
		}
	}
	return gap, true
}

func (in *Inspector) below(a, b table.Value) bool {
	in.buf = a.AppendOrdered(in.buf[:0])
	middle := len(in.buf)
	in.buf = b.AppendOrdered(in.buf)
	return bytes.Compare(in.buf[:middle], in.buf[middle:]) < 0
}

// Size returns the gap as a number that is never negative, unless it has too many digits.
func (g Gap) Size() (table.Value, bool) {
	var size table.Sum
	if !size.Add(g.high) || !size.Subtract(g.low) {
		return table.Value{}, false
	}
	return size.Value(), true
}

// Signed returns the gap as it is shown, with a sign. Between two sources, that
// is the second less the first.
func (g Gap) Signed() (string, bool) {
	if g.falls {
		return table.Subtract(g.low, g.high)
	}
	return table.Subtract(g.high, g.low)
}

// Baseline returns the source that a difference's others are set against: the
// first of the majority, or else the first.
func (d *Difference) Baseline() int {
	if majority := d.In &^ d.Outliers; majority != 0 {
		return majority.First()
	}
	return d.In.First()
}
