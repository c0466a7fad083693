package compare

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tieout-dev/tieout/internal/assign"
	"github.com/tieout-dev/tieout/internal/table"
)

// This file chooses among pairs of rows that differ in equally many cells: the
// pairing with the least distance in all.

// takeTied joins pairs that have the same cost.
func (n *nearest) takeTied(pairs []candidate) {
	pairs = slices.DeleteFunc(pairs, func(pair candidate) bool { return !n.joinable(pair.a, pair.b) })
	if len(pairs) == 1 {
		n.join(pairs[0].a, pairs[0].b)
	}
	if len(pairs) < 2 {
		return
	}
	between := map[[2]int][]candidate{}
	for _, pair := range pairs {
		if n.rankOf(pair.a) > n.rankOf(pair.b) {
			pair.a, pair.b = pair.b, pair.a
		}
		sources := [2]int{n.rankOf(pair.a), n.rankOf(pair.b)}
		between[sources] = append(between[sources], pair)
	}
	for sources := range n.sourcePairs() {
		open := slices.DeleteFunc(between[sources], func(pair candidate) bool { return !n.joinable(pair.a, pair.b) })
		for _, rivals := range connected(open) {
			n.takeNearest(rivals)
		}
	}
}

// rankOf places a row's source by what the sources hold, so that their order decides nothing.
func (n *nearest) rankOf(row int32) int {
	if n.ranks == nil {
		var contents [MaxSources]uint64
		for _, m := range n.members {
			contents[m.view.source] += m.exact
		}
		sources := slices.Collect(n.w.group.sources.All())
		slices.SortStableFunc(sources, func(a, b int) int { return cmp.Compare(contents[a], contents[b]) })
		n.ranks = new(counts)
		for rank, source := range sources {
			n.ranks[source] = rank
		}
	}
	return n.ranks[n.members[row].view.source]
}

// sourcePairs yields the ranks of every two sources.
func (n *nearest) sourcePairs() iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for second := range n.w.group.sources.Len() {
			for first := range second {
				if !yield([2]int{first, second}) {
					return
				}
			}
		}
	}
}

// connected divides pairs into sets that share no row.
func connected(pairs []candidate) (sets [][]candidate) {
	ofRow := map[int32][]int{}
	for i, pair := range pairs {
		ofRow[pair.a] = append(ofRow[pair.a], i)
		ofRow[pair.b] = append(ofRow[pair.b], i)
	}
	placed := make([]bool, len(pairs))
	for _, first := range pairs {
		var set []candidate
		for rows := []int32{first.a}; len(rows) > 0; rows = rows[1:] {
			for _, i := range ofRow[rows[0]] {
				if !placed[i] {
					placed[i] = true
					set = append(set, pairs[i])
					rows = append(rows, pairs[i].a+pairs[i].b-rows[0])
				}
			}
			delete(ofRow, rows[0])
		}
		if set != nil {
			sets = append(sets, set)
		}
	}
	return sets
}

// takeNearest chooses among pairs that compete for rows. Each has its a in one source, and its b in another.
func (n *nearest) takeNearest(pairs []candidate) {
	if len(pairs) == 1 {
		n.join(pairs[0].a, pairs[0].b)
		return
	}
	var left, right []int32
	for i := range pairs {
		pair := &pairs[i]
		pair.distance = n.measure().distance(pair.a, pair.b)
		left = append(left, pair.a)
		right = append(right, pair.b)
	}
	slices.Sort(left)
	slices.Sort(right)
	left, right = slices.Compact(left), slices.Compact(right)
	alike := !slices.ContainsFunc(pairs, func(pair candidate) bool { return pair.distance != pairs[0].distance })
	if !alike && len(left)+len(right) <= everyPairLimit {
		n.takeCheapest(pairs, left, right)
		return
	}
	slices.SortFunc(pairs, func(x, y candidate) int { return cmp.Or(cmp.Compare(x.distance, y.distance), byCost(x, y)) })
	for _, pair := range pairs {
		n.join(pair.a, pair.b)
	}
}

// takeCheapest makes as many of the pairs as it can, with the least distance in all.
func (n *nearest) takeCheapest(pairs []candidate, few, many []int32) {
	if len(few) > len(many) {
		few, many = many, few
	}
	barred := 1.0
	for _, pair := range pairs {
		barred = max(barred, 1+pair.distance*float64(len(few)))
	}
	costs := make([][]float64, len(few))
	for i := range costs {
		costs[i] = slices.Repeat([]float64{barred}, len(many))
	}
	for _, pair := range pairs {
		i, isFew := slices.BinarySearch(few, pair.a)
		if !isFew {
			pair.a, pair.b = pair.b, pair.a
			i, _ = slices.BinarySearch(few, pair.a)
		}
		j, _ := slices.BinarySearch(many, pair.b)
		costs[i][j] = pair.distance
	}
	for i, j := range assign.Cheapest(costs) {
		if costs[i][j] < barred {
			n.join(few[i], many[j])
		}
	}
}

// alongAxis pairs rows that are too many to weigh each pair, by their distance in one column.
func (n *nearest) alongAxis(rows []int32) {
	if len(rows) == 0 {
		return
	}
	r := n.measure()
	if column, ok := r.axis(rows); ok {
		var byRank [MaxSources][]int32
		for _, i := range rows {
			if r.points[i][column].kind != table.Empty {
				byRank[n.rankOf(i)] = append(byRank[n.rankOf(i)], i)
			}
		}
		for sources := range n.sourcePairs() {
			first, second := byRank[sources[0]], byRank[sources[1]]
			few, many := n.lacking(first, second), n.lacking(second, first)
			if len(few) > len(many) {
				few, many = many, few
			}
			for i, j := range assign.OnLine(r.along(column, few), r.along(column, many)) {
				n.join(few[i], many[j])
			}
		}
	}
	n.inTurn(slices.DeleteFunc(slices.Clone(rows), n.complete))
}

// lacking returns the rows whose sets have none from the source of some others.
func (n *nearest) lacking(rows, others []int32) []int32 {
	if len(others) == 0 {
		return nil
	}
	source := n.members[others[0]].view.source
	return slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return n.sources[n.find(i)].Has(source) })
}
