package match

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A pair that has no rival may still be chance: two lines whose own partners are missing, and that
// happen to agree. The risk of that is how many such pairs the lines without candidates would
// make, against how many pairs of the same sort the book has. So a round amount with nothing else
// is confirmed where nearly every line finds its partner, and not between unrelated files.

// mostRisk is the highest odds of chance at which a match is confirmed. Most are far below it.
const mostRisk = 0.05

// The strata are the sorts of pair. Those that share nothing go by whether each line expects a name.
const (
	textStratum    = 0
	plainStratum   = 1
	doubtedStratum = plainStratum + 4
	strata         = doubtedStratum + int(doubts)
)

// odds is what a contest as a whole says of its pairs.
type odds struct {
	*contest
	// chances is how many pairs the orphans could make, and pairs how many were found, by stratum.
	chances [strata]float64
	pairs   [strata]int
}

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
			winners = append(winners, e)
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

func (c *contest) stratumOf(e *edge) int {
	switch {
	case e.doubt != noDoubt:
		return doubtedStratum + int(e.doubt)
	case e.level == referenceShared || e.level == nameShared && c.kind != Cancel:
		return textStratum
	}
	return plainStratum + 2*c.classOf(e.ends[0]) + c.classOf(e.ends[1])
}

// classOf is 1 for a line that should share a name with its partner, if that matters in the contest.
func (c *contest) classOf(entrant int32) int {
	b, x := c.book, c.itemOf(entrant)
	if c.kind != SameAmount && c.kind != Alike {
		return 0
	}
	return count(slices.ContainsFunc(b.wordsOf(x), func(w int32) bool { return b.habits.words[w][x.side].expectsName }))
}

func (c *contest) odds() *odds {
	o := &odds{contest: c, pairs: c.book.won[c.book.pass]}
	for at := range c.entrants {
		if own := &c.entrants[at]; own.edge == 0 && !own.rivalOnly {
			c.orphans[c.itemOf(int32(at)).account][own.half&1][c.classOf(int32(at))] += own.count
		}
	}
	// Where every line has a candidate, one may yet lack its partner.
	const unseen = 0.5
	for _, n := range c.orphans {
		for classes := range 4 {
			o.chances[plainStratum+classes] += (float64(n[0][classes/2]) + unseen) * (float64(n[1][classes%2]) + unseen)
		}
		o.chances[textStratum] += (float64(n[0][0]+n[0][1]) + unseen) * (float64(n[1][0]+n[1][1]) + unseen)
	}
	for stratum := doubtedStratum; stratum < strata; stratum++ {
		o.chances[stratum] = o.chances[textStratum]
	}
	if c.kind != Cancel && c.kind != Group {
		o.pairs[textStratum] = len(c.book.matches)
	}
	return o
}

// risk is the odds that an edge is chance. lines counts those of its match.
func (o *odds) risk(e *edge, lines int) float64 {
	// Where many pairs disagree in one way, the text is no guide.
	const fewestDoubted, oneIn = 10, 20
	b, stratum := o.book, o.stratumOf(e)
	pairs := o.pairs[stratum]
	if e.doubt != noDoubt && (pairs < fewestDoubted || oneIn*pairs < len(b.matches)) {
		return 1
	}
	surprise := float64(e.surprise() + o.lagScore(o.itemOf(e.ends[0]), o.itemOf(e.ends[1])))
	risk := o.chances[stratum] / b.habits.days / float64(max(1, pairs))
	// The powers of 2 are below those of e, and are far quicker.
	if bound := risk / float64(uint64(1)<<int(max(0, min(surprise, 60)))); surprise > 0 && bound <= mostRisk {
		return bound // whatever the amount
	}
	return risk * math.Exp(-surprise) * b.commonness(o.entrants[e.ends[0]].bucket, lines)
}

// isNoise reports whether so many lines have no candidate that a bare amount is not even worth a look.
func (o *odds) isNoise(e *edge) bool {
	const manyPairs, evenOdds = 10_000, 0.2
	b, stratum := o.book, o.stratumOf(e)
	inWindow := min(1, float64(2*o.days+1)/b.habits.days)
	chance := o.chances[stratum] * inWindow * b.commonness(o.entrants[e.ends[0]].bucket, 2)
	return o.chances[stratum] > manyPairs && chance > evenOdds*float64(o.pairs[stratum])
}

// byContents orders entrants by day, and then in a way that the order of the rows does not affect.
func (c *contest) byContents(a, z int32) int {
	x, y := c.itemOf(a), c.itemOf(z)
	return cmp.Or(cmp.Compare(x.day, y.day), cmp.Compare(x.hash, y.hash), cmp.Compare(x.row, y.row))
}
