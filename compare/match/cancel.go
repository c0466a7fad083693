package match

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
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
		c.decide(func(e *edge) bool {
			claimed := 0
			for _, at := range e.ends {
				x := c.itemOf(at)
				claimed += count(b.hasCandidate(x, pass.Days))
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

// openAcross returns the open lines of the other side that have an item's amount, or enough to be too many.
// They are valid until the next call.
func (b *book) openAcross(x *item) []int32 {
	a := &b.contest.across
	if len(a.last) == 0 {
		a.last = scratch.Reuse(b.disk, a.last, len(b.buckets.list))
		clear(a.last)
		a.before = scratch.Reuse(b.disk, a.before, len(b.open))
		for n, i := range b.open {
			if y := &b.items[i]; y.open() && !y.has(sumless) {
				a.before[n], a.last[y.bucket][y.side&1] = a.last[y.bucket][y.side&1], int32(n+1)
			}
		}
	}
	a.lines = a.lines[:0]
	for n := a.last[x.bucket][1-x.side&1]; n != 0 && len(a.lines) <= mostAcross; n = a.before[n-1] {
		a.lines = append(a.lines, b.open[n-1])
	}
	return a.lines
}

// across chains the open lines of each bucket and side, by their places in book.open from 1.
// It is filled when first asked.
type across struct {
	last          [][2]int32
	before, lines []int32
}

// mostAcross is how many lines of one amount are looked through for a candidate.
const mostAcross = 4 * pairsPerLine

// hasCandidate reports whether an open line of the other side could be a line's partner.
func (b *book) hasCandidate(x *item, days int) bool {
	lines := b.openAcross(x)
	return len(lines) > mostAcross || slices.ContainsFunc(lines, func(i int32) bool {
		y := &b.items[i]
		return near(x, y, days) && (!b.isCommon(i) || b.weighText(x, y, nameShared).level > nothingShared)
	})
}
