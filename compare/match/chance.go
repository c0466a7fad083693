package match

import (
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
