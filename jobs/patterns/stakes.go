package patterns

import (
	"math"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

// Stakes tell how much money single differences of a result involve.
type Stakes struct {
	amounts []bool
}

// StakesOf returns those of a result.
func StakesOf(r *compare.Result) Stakes { return Stakes{amountColumns(r)} }

// Of returns the gap in a column of amounts, or the largest amount of an unpaired or rejected row,
// without its sign, and the column that it is in. The amount is empty if there is none.
func (s Stakes) Of(in *compare.Inspector, d *compare.Difference) (amount table.Value, column int) {
	var low, high table.Value
	switch {
	case d.Kind == compare.KindValue && s.amounts[d.Column]:
		column = d.Column
		low, high = extremes(in, d)
	case d.Kind == compare.KindRow || d.Kind == compare.KindRejected:
		largest := 0.0
		for c, isAmount := range s.amounts {
			if !isAmount {
				continue
			}
			value := in.Value(d.Record, d.In.First(), c)
			if size := math.Abs(roughly(value)); size > largest {
				largest, column = size, c
				low, high = withZero(value)
			}
		}
	}
	var sum table.Sum
	added := sum.Add(high)
	if subtracted := sum.Subtract(low); added || subtracted {
		amount = sum.Value()
	}
	return amount, column
}
