package match

import (
	"context"
	"slices"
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
		// Few amounts come with both signs, so only those enter.
		for _, wanted := range []bool{true, false} {
			for _, i := range b.open {
				x := &b.items[i]
				if x.side != side || !x.open() || x.has(sumless) || x.amount.Negative() != wanted {
					continue
				}
				bucket := x.bucket
				if wanted {
					bucket = b.buckets.find(x.account, x.amount.Negated())
				}
				if bucket >= 0 && (wanted || c.hasEntrants(bucket)) {
					c.enter(i, bucket, uint8(count(wanted)))
				} else {
					c.orphans[x.account][count(wanted)][0]++
				}
			}
		}
		c.findEdges(ctx)
		var across map[int32][]int32
		c.decide(func(e *edge) bool {
			if across == nil {
				across = b.openByBucket(1 - side)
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

func (b *book) openByBucket(side uint8) map[int32][]int32 {
	byBucket := map[int32][]int32{}
	for _, i := range b.open {
		x := &b.items[i]
		if x.side != side || !x.open() || x.has(sumless) {
			continue
		}
		if size := b.buckets.find(x.account, x.amount.Size()); size >= 0 && b.contest.hasEntrants(size) {
			byBucket[x.bucket] = append(byBucket[x.bucket], i)
		}
	}
	return byBucket
}

// hasCandidate reports whether one of some lines of the other side could be a line's partner.
func (b *book) hasCandidate(x *item, lines []int32, days int) bool {
	return len(lines) > 4*pairsPerLine || slices.ContainsFunc(lines, func(i int32) bool {
		return near(x, &b.items[i], days) && b.weighText(x, &b.items[i], nothingShared).doubt == noDoubt
	})
}
