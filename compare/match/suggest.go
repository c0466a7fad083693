package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

const (
	mostRivals = 4
	// farDays is the least window in which an equal amount is worth suggesting, if nothing nearer is.
	farDays = 30
	// yearDays is the same for an equal amount and reference.
	yearDays = 260
)

// suggest makes every pass once more. A row is in the first suggestion that has it, and in no other.
func (b *book) suggest(ctx context.Context) {
	confirmed := len(b.matches)
	days := farDays
	for i, pass := range b.Rules.Passes {
		days = max(days, pass.Days)
		if b.pass = i; pass.Kind != Alike {
			b.makePass(ctx)
		}
	}
	if at := slices.IndexFunc(b.Rules.Passes, func(p Pass) bool { return p.Kind.NeedsAmount() }); at >= 0 {
		cutShort := b.cutShort
		b.pass, b.cutShort = at, map[int32]Kind{}
		b.open = slices.DeleteFunc(b.open, b.isSuggested)
		b.matchAmounts(ctx, &Pass{Kind: Reference, Days: max(days, yearDays)})
		b.open = slices.DeleteFunc(b.open, func(i int32) bool { return b.isSuggested(i) || b.isCommon(i) })
		b.matchAmounts(ctx, &Pass{Kind: SameAmount, Days: days})
		b.cutShort = cutShort
	}
	// Copies of a row would give suggestions of one id.
	copies := map[uint64]uint64{}
	for i := confirmed; i < len(b.matches); i++ {
		id := &b.matches[i].ID
		copies[*id]++
		*id += copies[*id] - 1
	}
}

// isCommon reports whether so many lines have an item's amount that it alone suggests nothing.
func (b *book) isCommon(i int32) bool {
	const many = 12
	return b.items[i].has(sumless) || b.buckets.list[b.items[i].bucket].lines > many
}

func (b *book) isSuggested(i int32) bool { return b.items[i].has(suggested) }

// propose adds a suggestion, unless one of its lines is in another.
func (b *book) propose(kind Kind, members []int32, says, against string, rivals []Rival) {
	if slices.ContainsFunc(members, b.isSuggested) {
		return
	}
	for _, i := range members {
		b.items[i].is |= suggested
	}
	if against == "" {
		against = "the job lets the pass " + kind.String() + " only suggest"
	}
	b.add(kind, members, Detail{Why: says + "; but " + against, Rivals: rivals})
}

// suggest proposes a contest's edges, best first.
func (c *contest) suggest() {
	b, o := c.book, c.odds()
	for i := range c.edges {
		if first := c.edges[i].ends[0]; c.entrants[first].edge == int32(i+1) {
			o.pairs[c.stratumOf(&c.edges[i])]++
		}
	}
	ranked := scratch.Reuse(b.disk, c.winners, len(c.edges))
	c.winners = ranked
	for i := range c.edges {
		ranked[i] = &c.edges[i]
	}
	slices.SortFunc(ranked, func(e, f *edge) int {
		if e.score != f.score {
			return cmp.Compare(f.score, e.score)
		}
		first, second := c.inOrder(e), c.inOrder(f)
		return slices.CompareFunc(first[:], second[:], c.byContents)
	})
	c.listAround(ranked)
	for _, e := range ranked {
		first, second := &c.entrants[e.ends[0]], &c.entrants[e.ends[1]]
		switch {
		case b.isSuggested(first.item) || b.isSuggested(second.item) || first.rivalOnly || second.rivalOnly:
		case c.kind == Group && !c.isGroupMatch(e):
		case e.level == nothingShared && (e.doubt != noDoubt || c.kind == Cancel) && b.isCommon(first.item):
		case e.level == nothingShared && o.isNoise(e):
		default:
			c.suggestEdge(e)
		}
	}
}

// around has the edges of each entrant, from its start up to that of the next.
type around struct {
	starts []int32
	edges  []*edge
}

// listAround gives each entrant its edges, in the order of the ranking.
func (c *contest) listAround(ranked []*edge) {
	a := &c.around
	a.starts = scratch.Reuse(c.book.disk, a.starts, len(c.entrants)+1)
	a.edges = scratch.Reuse(c.book.disk, a.edges, 2*len(ranked))
	clear(a.starts)
	for _, e := range ranked {
		a.starts[e.ends[0]]++
		a.starts[e.ends[1]]++
	}
	for at := 1; at < len(a.starts); at++ {
		a.starts[at] += a.starts[at-1]
	}
	for _, e := range slices.Backward(ranked) {
		for _, at := range e.ends {
			a.starts[at]--
			a.edges[a.starts[at]] = e
		}
	}
}

func (a *around) of(entrant int32) []*edge { return a.edges[a.starts[entrant]:a.starts[entrant+1]] }

func (c *contest) suggestEdge(e *edge) {
	b := c.book
	x, y := c.itemOf(e.ends[0]), c.itemOf(e.ends[1])
	says := b.sayPair(x, y)
	var members, spare []int32
	pairs := min(c.entrants[e.ends[0]].count, c.entrants[e.ends[1]].count)
	for _, end := range e.ends {
		for n, at := int32(0), end+1; at != 0; n, at = n+1, c.entrants[at-1].twin {
			if n < pairs {
				members = b.appendLines(members, c.entrants[at-1].item)
			} else {
				spare = b.appendLines(spare, c.entrants[at-1].item)
			}
		}
	}
	equals := len(spare)
	rivals := b.asRivals(spare, says)
	for end, at := range e.ends {
		for _, other := range c.around.of(at) {
			rival := &c.entrants[other.ends[1-end]]
			if other == e || e.score-other.score >= margin {
				continue
			}
			equals += int(rival.count)
			if len(rivals) < mostRivals {
				line := slices.MinFunc(b.appendLines(nil, rival.item), b.byHash)
				rivals = append(rivals, Rival{b.rowOf(line), b.sayPair(c.itemOf(other.ends[0]), c.itemOf(other.ends[1]))})
			}
		}
	}
	b.propose(c.kindOf(e), members, says, c.sayAgainst(e, equals), rivals)
}
