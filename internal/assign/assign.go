// Package assign gives each of some things a partner of its own, at the least total cost.
package assign

import (
	"math"
	"slices"
)

// Cheapest returns the column for each row of a table of costs, which has no
// more rows than columns. It is the Hungarian method, and takes cubic time.
func Cheapest(costs [][]float64) []int {
	if len(costs) == 0 {
		return nil
	}
	columns := len(costs[0])
	h := hungarian{
		costs:       costs,
		rowPrice:    make([]float64, len(costs)),
		columnPrice: make([]float64, columns+1),
		holder:      slices.Repeat([]int{-1}, columns+1),
	}
	for row := range costs {
		h.place(row)
	}
	chosen := make([]int, len(costs))
	for column, row := range h.holder[:columns] {
		if row >= 0 {
			chosen[row] = column
		}
	}
	return chosen
}

// hungarian has one column more than the costs, where a row waits to be placed.
type hungarian struct {
	costs                 [][]float64
	rowPrice, columnPrice []float64
	holder                []int // by column: its row, or -1
}

// place finds the cheapest chain of moves that frees a column for a row, and makes them.
func (h *hungarian) place(row int) {
	start := len(h.holder) - 1
	h.holder[start] = row
	reach := slices.Repeat([]float64{math.Inf(1)}, start)
	via := make([]int, start)
	reached := make([]bool, start+1)
	at := start
	for h.holder[at] >= 0 {
		reached[at] = true
		mover, next := h.holder[at], -1
		for c, cost := range h.costs[mover] {
			if reached[c] {
				continue
			}
			if net := cost - h.rowPrice[mover] - h.columnPrice[c]; net < reach[c] {
				reach[c], via[c] = net, at
			}
			if next < 0 || reach[c] < reach[next] {
				next = c
			}
		}
		step := reach[next]
		for c := range reached {
			if reached[c] {
				h.rowPrice[h.holder[c]] += step
				h.columnPrice[c] -= step
			} else {
				reach[c] -= step
			}
		}
		at = next
	}
	for ; at != start; at = via[at] {
		h.holder[at] = h.holder[via[at]]
	}
}
