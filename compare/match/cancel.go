package match

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/bitset"
)

// matchCancelling sets each side's money in against its own money out.
func (b *book) matchCancelling(ctx context.Context, pass *Pass) {
	// Entries that share no reference wait until the other passes have had their turn.
	least := nothingShared
	if b.round == 0 {
		least = referenceShared
	}
	for side := range uint8(2) {
		c := b.startContest(terms{kind: Cancel, days: pass.Days, least: least, byWords: true})
		c.enterOpposites(side)
		c.findEdges(ctx)
		var across map[int32][]int32
		c.decide(func(e *edge) bool {
			if across == nil {
				across = c.openAcross(1 - side)
			}
			claimed := 0
			for _, at := range e.ends {
				x := c.itemOf(at)
				claimed += count(b.hasCandidate(x, across[x.bucket], pass.Days))
			}
			// A reference outranks a bare amount, unless the other side has both entries too.
			return claimed == 0 || claimed == 1 && e.level == referenceShared
		})
	}
}

// enterOpposites enters a side's lines under the sizes of their amounts. Few come with both signs, so only those enter.
func (c *contest) enterOpposites(side uint8) {
	b := c.book
	var positive []int32
	for _, i := range b.open {
		x := &b.items[i]
		if x.side != side || !x.open() || x.has(sumless) {
			continue
		}
		bucket := int32(-1)
		switch {
		case c.least == referenceShared && !x.has(quotedBeside):
		case !x.amount.Negative():
			positive = append(positive, i)
			continue
		default:
			bucket = b.buckets.find(x.account, x.amount.Negated())
		}
		if bucket >= 0 {
			c.enter(i, bucket, 1)
		} else {
			c.orphans[x.account][count(x.amount.Negative())][0]++
		}
	}
	for _, i := range positive {
		if x := &b.items[i]; c.hasEntrants(x.bucket) {
			c.enter(i, x.bucket, 0)
		} else {
			c.orphans[x.account][0][0]++
		}
	}
}

// openAcross returns, by bucket, the open lines of a side that have the amount of a line with an edge.
func (c *contest) openAcross(side uint8) map[int32][]int32 {
	b := c.book
	wanted := make(bitset.Set, len(b.buckets.list)/64+1)
	for i := range c.edges {
		for _, at := range c.edges[i].ends {
			wanted.Put(int(c.itemOf(at).bucket), true)
		}
	}
	byBucket := map[int32][]int32{}
	for _, i := range b.open {
		if x := &b.items[i]; x.side == side && wanted.Has(int(x.bucket)) && x.open() && !x.has(sumless) {
			byBucket[x.bucket] = append(byBucket[x.bucket], i)
		}
	}
	return byBucket
}

// hasCandidate reports whether one of some lines of the other side could be a line's partner.
func (b *book) hasCandidate(x *item, lines []int32, days int) bool {
	return len(lines) > 4*pairsPerLine || slices.ContainsFunc(lines, func(i int32) bool {
		y := &b.items[i]
		return near(x, y, days) && (!b.isCommon(i) || b.weighText(x, y, nameShared).level > nothingShared)
	})
}
