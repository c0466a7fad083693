package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

const (
	// everyPairLimit is the most rows of one key for which every pair is weighed.
	everyPairLimit = 128
	// rareLimit is the most rows that may share a value for it to suggest pairs.
	rareLimit = 8
)

// nearest pairs the rows of a repeated key that have no identical partner,
// closest first. A set of paired rows takes at most one from each source.
type nearest struct {
	w       *worker
	members []member
	// leader gives the first row of each row's set, and sources each leader's sources.
	leader  []int32
	sources []SourceSet
	// ruler and ranks are made once there is a tie.
	ruler *ruler
	ranks *counts
}

// candidate is a possible pair. As members are in order of content, a and b
// break ties in a way that does not depend on the order of the input.
type candidate struct {
	cost int
	a, b int32
	// distance is measured only among pairs of one cost.
	distance float64
}

// pairNearest moves every member of the group to a tuple, alone if it must be.
func (w *worker) pairNearest(ctx context.Context) {
	g := &w.group
	slices.SortFunc(g.members, func(a, b member) int { return cmp.Or(byContent(a, b), byPlace(&a, &b)) })
	n := nearest{w: w, members: g.members}
	for i, m := range g.members {
		n.leader = append(n.leader, int32(i))
		n.sources = append(n.sources, 1<<m.view.source)
	}
	// A large group is whittled down by steps that take linear time.
	for _, step := range []func(context.Context, []int32){n.oneCellApart, n.sharingRareValues} {
		if open := n.open(); len(open) > everyPairLimit {
			step(ctx, open)
		}
	}
	if open := n.open(); len(open) <= everyPairLimit {
		n.takeClosest(n.appendPairs(nil, open))
	}
	n.alongAxis(n.open())

	tuples := make([][]member, len(g.members))
	for i, m := range g.members {
		leader := n.find(int32(i))
		tuples[leader] = append(tuples[leader], m)
	}
	g.tuples = append(g.tuples, slices.DeleteFunc(tuples, func(t []member) bool { return t == nil })...)
}

func (n *nearest) find(i int32) int32 {
	for n.leader[i] != i {
		i = n.leader[i]
	}
	return i
}

// join unites the sets of two rows, unless a source has a row in both.
func (n *nearest) join(a, b int32) {
	a, b = n.find(a), n.find(b)
	if n.sources[a]&n.sources[b] == 0 {
		n.leader[max(a, b)] = min(a, b)
		n.sources[min(a, b)] = n.sources[a] | n.sources[b]
	}
}

func (n *nearest) joinable(a, b int32) bool { return n.sources[n.find(a)]&n.sources[n.find(b)] == 0 }

// complete reports whether a row's set has every source.
func (n *nearest) complete(i int32) bool { return n.sources[n.find(i)] == n.w.group.sources }

// open returns the rows whose set still lacks a source, if any of them can pair.
func (n *nearest) open() []int32 {
	var open []int32
	var seen SourceSet
	for i := range n.members {
		if !n.complete(int32(i)) {
			open = append(open, int32(i))
			seen |= 1 << n.members[i].view.source
		}
	}
	if seen.Len() < 2 {
		return nil
	}
	return open
}

// appendPairs appends every pair of the rows that come from different sources.
func (n *nearest) appendPairs(pairs []candidate, rows []int32) []candidate {
	for i, a := range rows {
		for _, b := range rows[i+1:] {
			if n.members[a].view.source != n.members[b].view.source {
				pairs = append(pairs, candidate{a: a, b: b})
			}
		}
	}
	return pairs
}

func (n *nearest) takeClosest(pairs []candidate) {
	for i := range pairs {
		pairs[i].cost = n.cost(&n.members[pairs[i].a], &n.members[pairs[i].b])
	}
	slices.SortFunc(pairs, byCost)
	for len(pairs) > 0 {
		tied := 1
		for tied < len(pairs) && pairs[tied].cost == pairs[0].cost {
			tied++
		}
		n.takeTied(pairs[:tied])
		pairs = pairs[tied:]
	}
}

func byCost(x, y candidate) int {
	return cmp.Or(cmp.Compare(x.cost, y.cost), cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b))
}

// cost counts the cells in which two rows differ, and after them those that are
// only within tolerance.
func (n *nearest) cost(a, b *member) int {
	w, hashes := n.w, n.w.group.cells
	both := SourceSet(1)<<a.view.source | 1<<b.view.source
	cost, split := 0, false
	for i := range w.plan.checks {
		check := &w.plan.checks[i]
		if hashes[a.cells+i] == hashes[b.cells+i] || check.in&both != both {
			continue
		}
		if check.tolerance != nil {
			if !split {
				w.cells[a.view.source] = w.splitters[a.view.source].Split(a.view.checked, a.bytes)
				w.cells[b.view.source] = w.splitters[b.view.source].Split(b.view.checked, b.bytes)
				w.parser.Reset()
				split = true
			}
			w.readValues(i, both, w.plan.readings)
			if check.tolerance.Allows(w.values) {
				cost++
				continue
			}
		}
		cost += table.MaxColumns
	}
	return cost
}

// oneCellApart pairs rows that are equal in all columns but one.
func (n *nearest) oneCellApart(ctx context.Context, open []int32) {
	hashes := n.w.group.cells
	hashOfOthers := func(m *member, column int) uint64 { return m.value - hashes[m.cells+column] }
	n.eachBucket(ctx, open, hashOfOthers, func(rows []int32) {
		if len(rows) <= rareLimit {
			n.takeClosest(n.appendPairs(nil, rows))
		} else {
			n.alongAxis(rows)
		}
	})
}

// sharingRareValues weighs the pairs of rows that share a value few others have.
func (n *nearest) sharingRareValues(ctx context.Context, open []int32) {
	hashes := n.w.group.cells
	var pairs []candidate
	n.eachBucket(ctx, open, func(m *member, column int) uint64 { return hashes[m.cells+column] }, func(rows []int32) {
		if len(rows) <= rareLimit {
			pairs = n.appendPairs(pairs, rows)
		}
	})
	slices.SortFunc(pairs, byCost)
	n.takeClosest(slices.Compact(pairs))
}

// eachBucket visits, column by column, each set of open rows that have the same hash.
func (n *nearest) eachBucket(
	ctx context.Context,
	open []int32,
	hash func(m *member, column int) uint64,
	visit func(rows []int32),
) {
	var sorted []hashed
	var rows []int32
	for _, column := range n.w.group.columnsByName() {
		sorted = sorted[:0]
		for _, i := range open {
			if !n.complete(i) && ctx.Err() == nil {
				sorted = append(sorted, hashed{hash: hash(&n.members[i], column), place: i})
			}
		}
		slices.SortFunc(sorted, func(a, b hashed) int {
			return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.place, b.place))
		})
		for i, item := range sorted {
			rows = append(rows, item.place)
			if i+1 == len(sorted) || sorted[i+1].hash != item.hash {
				if len(rows) > 1 {
					visit(rows)
				}
				rows = rows[:0]
			}
		}
	}
}

// inTurn pairs rows among which there is nothing to choose.
func (n *nearest) inTurn(rows []int32) {
	// waiting holds, by source, the rows whose sets lacked it when they were seen.
	var waiting [MaxSources][]int32
	for _, i := range rows {
		queue := &waiting[n.members[i].view.source]
		for len(*queue) > 0 && n.find(i) == i && n.sources[n.find((*queue)[0])].Has(n.members[i].view.source) {
			*queue = (*queue)[1:]
		}
		if len(*queue) > 0 {
			n.join((*queue)[0], i)
		}
		if n.find(i) == i {
			for s := range (n.w.group.sources &^ n.sources[i]).All() {
				waiting[s] = append(waiting[s], i)
			}
		}
	}
}
