package browse

import (
	"cmp"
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
	ranks := make([]ranked, len(differences))
	in := x.result.Inspect()
	for i := range differences {
		ranks[i] = ranked{float64(differences[i].Column), i}
		if order == GapOrder {
			ranks[i].rank = -gapSize(in, &differences[i])
		}
	}
	slices.SortFunc(ranks, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.position-b.position) })
	for i := range ranks {
		positions[i] = ranks[i].position
	}
	return positions
}

// gapSize returns the rough size of a difference's gap, or -1 if it is not between numbers.
func gapSize(in *compare.Inspector, d *compare.Difference) float64 {
	gap, found := in.Gap(d)
	if !found || d.Kind != compare.KindValue {
		return -1
	}
	exact, _ := gap.Size()
	size, _ := strconv.ParseFloat(string(exact.Text), 64) // out of range gives infinity, which sorts well
	return size
}
