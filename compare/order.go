package compare

import (
	"fmt"
	"slices"
	"sort"
)

// order gives the place of each of the plan's columns in one part, or 0.
type order []int

// displacedColumns marks the fewest columns that account for every one that is at another place.
func (p *plan) displacedColumns() []bool {
	var orders [][]order
	for _, s := range p.byName() {
		if own := p.ordersOf(s); own != nil {
			orders = append(orders, own)
		}
	}
	displaced := make([]bool, len(p.columns))
	for i, ours := range orders {
		for _, theirs := range orders[i+1:] {
			for n := range max(len(ours), len(theirs)) {
				p.markDisplaced(displaced, ours[min(n, len(ours)-1)], theirs[min(n, len(theirs)-1)])
			}
		}
	}
	return displaced
}

// ordersOf returns the different orders that a source's parts have. Ignored columns are in none.
func (p *plan) ordersOf(source int) []order {
	var orders []order
	seen := map[string]bool{fmt.Sprint(make(order, len(p.columns))): true}
	for _, part := range p.sources[source].Table.Parts {
		own := make(order, len(p.columns))
		for c, at := range p.at[source] {
			if p.columns[c].Role != Ignored {
				own[c] = part.Layout.Heading(at).Place
			}
		}
		if text := fmt.Sprint(own); !seen[text] {
			seen[text] = true
			orders = append(orders, own)
		}
	}
	slices.SortFunc(orders, slices.Compare)
	return orders
}

// markDisplaced marks the columns that left their order. Of the others it marks the first after
// each gap that no difference tells of, such as an empty or an ignored column that only one side has.
func (p *plan) markDisplaced(displaced []bool, a, b order) {
	shared := p.columnsWhere(func(c int) bool { return a[c] > 0 && b[c] > 0 })
	slices.SortFunc(shared, func(x, y int) int { return a[x] - a[y] })
	steady := longestRun(shared, b)
	isSteady := make([]bool, len(p.columns))
	for _, c := range steady {
		isSteady[c] = true
	}
	// These are the places of the columns that are differences in their own right.
	var toldA, toldB []int
	for c, column := range p.columns {
		moved := a[c] > 0 && b[c] > 0 && a[c] != b[c] && !isSteady[c]
		displaced[c] = displaced[c] || moved
		if !moved && (column.In == p.all || a[c] > 0 && b[c] > 0) {
			continue
		}
		if a[c] > 0 {
			toldA = append(toldA, a[c])
		}
		if b[c] > 0 {
			toldB = append(toldB, b[c])
		}
	}
	slices.Sort(toldA)
	slices.Sort(toldB)
	shift := 0
	for _, c := range steady {
		untold := (a[c] - sort.SearchInts(toldA, a[c])) - (b[c] - sort.SearchInts(toldB, b[c]))
		if a[c] != b[c] && untold != shift {
			displaced[c] = true
		}
		shift = untold
	}
}

// longestRun returns the most of some columns that keep their order in another part.
func longestRun(columns []int, other order) []int {
	// ends has, for each length, the run of that length which ends furthest to the left.
	var ends []int
	previous := make([]int, len(columns))
	for i, c := range columns {
		length := sort.Search(len(ends), func(n int) bool { return other[columns[ends[n]]] > other[c] })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	run := make([]int, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		run[n] = columns[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return run
}
