package review

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
)

// Order is a way to sort differences. Ties stay in the order of their keys.
type Order uint8

// The orders.
const (
	KeyOrder Order = iota
	ColumnOrder
	// GapOrder has the widest gap first, and differences that are not between numbers last.
	GapOrder
)

// OrderNames are the names of the orders.
var OrderNames = [...]string{"key", "column", "size of gap"}

// Sorted returns the positions of all the differences in an order. They must not be changed.
func (x *Index) Sorted(order Order) []int { return x.orders[order]() }

func (x *Index) sort(order Order) []int {
	differences := x.result.Differences
	positions := make([]int, len(differences))
	if order == KeyOrder {
		for i := range positions {
			positions[i] = i
		}
		return positions
	}
	type ranked struct {
		rank     float64
		position int
	}
	ranks, in := make([]ranked, len(differences)), x.result.Inspect()
	for i := range differences {
		if ranks[i] = (ranked{float64(differences[i].Column), i}); order == GapOrder {
			_, size := WidestGap(in, &differences[i])
			ranks[i].rank = -size
		}
	}
	slices.SortFunc(ranks, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.position-b.position) })
	for i := range ranks {
		positions[i] = ranks[i].position
	}
	return positions
}

// Baseline returns the source that a difference's others are measured against:
// the first of the majority, or else the first.
func Baseline(d *compare.Difference) int {
	if majority := d.In &^ d.Outliers; majority != 0 {
		return majority.First()
	}
	return d.In.First()
}

// WidestGap returns the gap from the baseline to the number furthest from it,
// and its rough size. Without two numbers they are "" and -1.
func WidestGap(in *compare.Inspector, d *compare.Difference) (gap string, size float64) {
	size = -1
	if d.Kind != compare.KindValue {
		return "", size
	}
	baseline := Baseline(d)
	for source := range (d.In &^ (1 << baseline)).All() {
		if text, ok := in.Gap(d.Record, d.Column, baseline, source); ok {
			amount, _ := strconv.ParseFloat(text, 64) // out of range gives infinity, which sorts well
			if amount = math.Abs(amount); amount > size && amount > 0 {
				gap, size = text, amount
			}
		}
	}
	return gap, size
}
