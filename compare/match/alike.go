package match

import (
	"maps"
	"slices"
)

// tangle is some entrants that are each other's rivals, and the edges among them.
type tangle struct {
	ends  [2][]int32
	edges []*edge
	// leaks is set if one of them fits a line outside it as well.
	leaks bool
}

// confirmAlike makes one match of each tangle that has as many lines on one side as on the other.
// Which of them go together nobody can say, and nothing depends on it.
func (c *contest) confirmAlike() {
	b, o := c.book, c.odds()
	tangles := slices.DeleteFunc(c.tangles(), func(t *tangle) bool { return t.leaks || !c.pairsOff(t) })
	for stratum := plainStratum; stratum < doubtedStratum; stratum++ {
		for _, won := range b.won {
			o.pairs[stratum] = max(o.pairs[stratum], won[stratum])
		}
	}
	for _, t := range tangles {
		o.pairs[c.stratumOf(t.edges[0])]++
	}
	var confirmed [][]int32
	for _, t := range tangles {
		var members []int32
		for _, at := range slices.Concat(t.ends[0], t.ends[1]) {
			members = c.lines(members, at)
		}
		risky := func(e *edge) bool { return o.risk(e, len(members)) > mostRisk }
		if !slices.ContainsFunc(t.edges, risky) && !b.parted(members...) {
			confirmed = append(confirmed, members)
		}
	}
	for _, members := range confirmed {
		b.confirm(Alike, members...)
	}
}

// contends reports whether an edge is about as good as the best at one of its ends.
func (c *contest) contends(e *edge, end int) bool {
	return c.entrants[e.ends[end]].best-e.score < margin
}

func (c *contest) tangles() []*tangle {
	leader := make([]int32, len(c.entrants))
	for at := range leader {
		leader[at] = int32(at)
	}
	find := func(at int32) int32 {
		for leader[at] != at {
			leader[at] = leader[leader[at]]
			at = leader[at]
		}
		return at
	}
	for i := range c.edges {
		if e := &c.edges[i]; c.contends(e, 0) && c.contends(e, 1) {
			leader[find(e.ends[0])] = find(e.ends[1])
		}
	}
	byLeader := map[int32]*tangle{}
	of := func(at int32) *tangle {
		if byLeader[find(at)] == nil {
			byLeader[find(at)] = &tangle{}
		}
		return byLeader[find(at)]
	}
	for i := range c.edges {
		e := &c.edges[i]
		inside := find(e.ends[0]) == find(e.ends[1])
		for end, at := range e.ends {
			if !inside && c.contends(e, end) {
				of(at).leaks = true
			}
		}
		if inside && c.contends(e, 0) && c.contends(e, 1) {
			of(e.ends[0]).edges = append(of(e.ends[0]).edges, e)
		}
	}
	for at, own := range c.entrants {
		if t := byLeader[find(int32(at))]; t != nil {
			t.ends[own.half&1] = append(t.ends[own.half&1], int32(at))
			t.leaks = t.leaks || own.unseen || c.itemOf(int32(at)).has(contested)
		}
	}
	return slices.Collect(maps.Values(byLeader))
}

// pairsOff reports whether a tangle is several lines that could each have a partner in it.
func (c *contest) pairsOff(t *tangle) bool {
	var lines [2]int32
	left := map[int32]int32{}
	for half, ends := range t.ends {
		for _, at := range ends {
			left[at] = c.entrants[at].count
			lines[half] += left[at]
		}
	}
	if lines[0] != lines[1] || lines[0] < 2 {
		return false
	}
	// The earliest lines have the fewest partners left to choose from.
	slices.SortFunc(t.edges, func(e, f *edge) int {
		early, late := c.inOrder(e), c.inOrder(f)
		return slices.CompareFunc(early[:], late[:], c.byContents)
	})
	for _, e := range t.edges {
		n := min(left[e.ends[0]], left[e.ends[1]])
		left[e.ends[0]] -= n
		left[e.ends[1]] -= n
		lines[0] -= n
	}
	return lines[0] == 0
}

// inOrder returns an edge's ends in an order that does not depend on which side is first.
func (c *contest) inOrder(e *edge) [2]int32 {
	if c.byContents(e.ends[0], e.ends[1]) > 0 {
		return [2]int32{e.ends[1], e.ends[0]}
	}
	return e.ends
}
