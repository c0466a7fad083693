package patterns

import (
	"cmp"
	"maps"
	"slices"
)

// repeats finds, among what no formula explains, the values that come up again and again.
func (g *group) repeats(rd *reader) []Pattern {
	const mostPairs = 12
	free := slices.DeleteFunc(g.free(), func(m int32) bool { return !g.members[m].plain })
	values := func(m int32) (base, odd string) {
		cell := rd.read(&rd.result.Differences[g.members[m].position])
		return string(cell.values[0].Text), string(cell.values[1].Text)
	}
	t := g.tally(free)
	var patterns []Pattern
	for side, flipped := range []bool{true, false} {
		if members := t.standIn(free, side); members != nil {
			base, odd := values(members[0])
			always := claim{cause: constant, flipped: flipped, a: either(flipped, base, odd)}
			patterns = append(patterns, g.take(always, members))
			free = slices.DeleteFunc(free, func(m int32) bool { return g.members[m].taken })
			t = g.tally(free)
		}
	}
	pairs := t.frequent(free)
	seldomAgrees := 20*rd.result.Columns[g.column].Cells.Equal() <= len(g.members)
	if codes := t.codes(pairs, seldomAgrees); codes != nil {
		members := slices.Concat(codes...)
		slices.Sort(members)
		base, odd := values(codes[0][0])
		patterns = append(patterns, g.take(claim{cause: recoded, n: len(codes), a: base, b: odd}, members))
		pairs = slices.DeleteFunc(pairs, func(members []int32) bool { return g.members[members[0]].taken })
	}
	for _, members := range pairs {
		if len(pairs) <= mostPairs || 20*len(members) >= len(free) {
			base, odd := values(members[0])
			patterns = append(patterns, g.take(claim{cause: pair, a: base, b: odd}, members))
		}
	}
	return patterns
}

// tally counts the values of some members: each side's, and the two together.
type tally struct {
	*group
	sides [2]map[uint64]int
	pairs map[[2]uint64]int
}

func (g *group) tally(members []int32) tally {
	t := tally{g, [2]map[uint64]int{{}, {}}, map[[2]uint64]int{}}
	for _, m := range members {
		t.sides[0][g.members[m].hash[0]]++
		t.sides[1][g.members[m].hash[1]]++
	}
	for _, m := range members {
		if hash := g.members[m].hash; t.sides[0][hash[0]] > 1 && t.sides[1][hash[1]] > 1 {
			t.pairs[hash]++
		}
	}
	return t
}

// standIn returns the members in which a side has one value in the place of
// many, such as 0 or 1900-01-01, if they are most of them.
func (t tally) standIn(free []int32, side int) []int32 {
	const fewestValues = 5
	for hash, count := range t.sides[side] {
		if 2*count <= len(free) {
			continue
		}
		members := slices.DeleteFunc(slices.Clone(free), func(m int32) bool { return t.members[m].hash[side] != hash })
		others := map[uint64]int{}
		for _, m := range members {
			others[t.members[m].hash[1-side]]++
		}
		if len(others) >= fewestValues && 2*slices.Max(slices.Collect(maps.Values(others))) < count {
			return members
		}
	}
	return nil
}

// frequent returns the members of each pair of values that is no accident, the largest first.
func (t tally) frequent(free []int32) [][]int32 {
	byPair := map[[2]uint64][]int32{}
	for _, i := range free {
		m := &t.members[i]
		n := t.pairs[m.hash]
		usual := 2*n >= min(t.sides[0][m.hash[0]], t.sides[1][m.hash[1]]) || 10*n >= len(free)
		repeated := n > 2 || n == 2 && m.text
		if usual && repeated {
			byPair[m.hash] = append(byPair[m.hash], i)
		}
	}
	return slices.SortedFunc(maps.Values(byPair), func(a, b []int32) int { return cmp.Or(len(b)-len(a), int(a[0]-b[0])) })
}

// codes returns the pairs that translate one vocabulary into another. It takes
// several to tell that from separate changes, unless the column seldom agrees.
func (t tally) codes(pairs [][]int32, seldomAgrees bool) [][]int32 {
	const several = 4
	codes := slices.DeleteFunc(slices.Clone(pairs), func(members []int32) bool {
		m := &t.members[members[0]]
		shared := t.sides[0][m.hash[1]] >= len(members)/2 || t.sides[1][m.hash[0]] >= len(members)/2
		return !m.text || shared || 10*len(members) < 9*t.sides[1][m.hash[1]]
	})
	if len(codes) >= several || len(codes) > 1 && seldomAgrees {
		return codes
	}
	return nil
}
