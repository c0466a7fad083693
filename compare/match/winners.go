package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

func (b *book) matchAmounts(ctx context.Context, pass *Pass) {
	least := map[Kind]level{Reference: referenceShared, Name: nameShared}[pass.Kind]
	c := b.startContest(terms{kind: pass.Kind, days: pass.Days, least: least, byWords: least > nothingShared})
	for _, i := range b.open {
		switch x := &b.items[i]; {
		case x.has(sumless):
		case least == referenceShared && !x.has(quotedAcross):
			c.orphans[x.account][x.side&1][0]++
		default:
			c.enter(i, x.bucket, x.side)
		}
	}
	c.findEdges(ctx)
	if pass.Kind == Alike && !b.suggesting {
		c.confirmAlike()
		return
	}
	c.decide(func(*edge) bool { return true })
}

// decide confirms the winners that are allowed and are no likely chance, or in the last round suggests.
func (c *contest) decide(allowed func(*edge) bool) {
	if c.book.suggesting {
		c.suggest()
		return
	}
	o := c.odds()
	winners := c.winners[:0]
	for i := range c.edges {
		if e := &c.edges[i]; c.wins(e, int32(i+1)) {
			winners = scratch.Append(c.book.disk, winners, e)
			o.pairs[c.stratumOf(e)]++
		}
	}
	winners = slices.DeleteFunc(winners, func(e *edge) bool { return o.risk(e, 2) > mostRisk || !allowed(e) })
	c.winners = winners
	var members []int32
	confirming := c.book.confirming()
	for _, e := range winners {
		if kind := c.kindOf(e); confirming[kind] {
			members = c.lines(c.lines(members[:0], e.ends[0]), e.ends[1])
			c.book.confirm(kind, members...)
			c.book.won[c.book.pass][c.stratumOf(e)]++
		}
	}
}

// confirming says of each kind whether the job lets it confirm. A wider pass must not overrule a narrower one.
func (b *book) confirming() (confirming [Balance]bool) {
	for kind := range confirming {
		listed := func(suggest bool) bool {
			return slices.ContainsFunc(b.Rules.Passes, func(p Pass) bool { return p.Kind == Kind(kind) && p.Suggest == suggest })
		}
		confirming[kind] = listed(false) || !listed(true)
	}
	return confirming
}

func (c *contest) kindOf(e *edge) Kind {
	if c.kind == Cancel || c.kind == Group {
		return c.kind
	}
	return e.level.kind()
}

// wins reports whether an edge is by far the best at both its ends.
func (c *contest) wins(e *edge, number int32) bool {
	for _, at := range e.ends {
		own := &c.entrants[at]
		if c.kind != Group && e.level < referenceShared && c.itemOf(at).has(contested) {
			return false
		}
		if own.edge != number || own.count > 1 || own.rivalOnly || own.best-own.second < margin || c.mayHaveRival(own, e) {
			return false
		}
	}
	return true
}

// mayHaveRival reports whether a candidate that was not weighed could be as good as an edge.
func (c *contest) mayHaveRival(own *entrant, e *edge) bool {
	if !own.unseen {
		return false
	}
	// Such candidates share only words that many lines have.
	b, x := c.book, &c.book.items[own.item]
	var crowded float32
	for _, w := range b.wordsOf(x) {
		if word := &b.words[w]; !c.byWords || max(word.lines[0], word.lines[1]) > pairsPerLine {
			crowded += word.weight
		}
	}
	return !c.byWords || c.kind == Cancel || e.score < crowded+margin
}

// byContents orders entrants by day, and then in a way that the order of the rows does not affect.
func (c *contest) byContents(a, z int32) int {
	x, y := c.itemOf(a), c.itemOf(z)
	return cmp.Or(cmp.Compare(x.day, y.day), cmp.Compare(x.hash, y.hash), cmp.Compare(x.row, y.row))
}
