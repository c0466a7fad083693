package match

import (
	"context"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// contest sets items against those of the same amount. Every pass that goes by
// equal amounts is one: they differ in who enters, and in the terms.
type contest struct {
	terms
	entrants []entrant
	// touched are the buckets that have entrants, under stamp.
	touched []int32
	stamp   int32
	edges   []edge
	// orphans counts, by account, half and class, the items that have no candidate.
	orphans [][2][2]int32
	// held has a bit, for each word, for the sides on which an open line has it. It is filled when first asked.
	held   []uint8
	isRead bool
	across across
	book   *book

	// Scratch space.
	halves, holders [2][]int32
	postings, pairs []uint64
	winners         []*edge
	around          around
}

// terms say what a contest is for.
type terms struct {
	kind Kind
	days int
	// least is what two lines must share to be candidates.
	least level
	// byWords looks for candidates in a large bucket only among lines that share a rare word.
	byWords bool
}

// entrant is an item in a contest, with its twins: the lines that nothing tells from it.
type entrant struct {
	item, bucket int32
	// before chains the entrants of a bucket, and twin those that it stands for. Both count from 1.
	before, twin int32
	// count is how many lines it stands for, or 0 if another stands for it.
	count int32
	// best and second are the scores of its two best edges, and edge is the best, from 1.
	best, second float32
	edge         int32
	half         uint8
	// unseen is set if it has candidates that were too many to weigh.
	unseen bool
	// rivalOnly is set if it may stand in the way of a match, and not be in one.
	rivalOnly bool
}

// edge is a candidate pair of entrants, one from each half.
type edge struct {
	ends  [2]int32
	score float32
	evidence
}

const (
	// margin is by how much a candidate must beat its rivals, in nats: about fifty to one.
	margin = 4
	// fewPairs is how many pairs are weighed without first looking for the likely ones.
	fewPairs = 9
	// pairsPerLine bounds the search in a bucket, so that it takes linear time.
	pairsPerLine = 64
)

func (b *book) startContest(t terms) *contest {
	c := &b.contest
	c.terms = t
	// A bundle has at least two lines.
	c.entrants = scratch.Grow(b.disk, c.entrants[:0], len(b.open)+len(b.open)/2)
	c.touched = scratch.Grow(b.disk, c.touched[:0], len(b.open))
	c.edges = c.edges[:0]
	c.stamp = b.newStamp()
	c.across.last = c.across.last[:0]
	c.orphans = slices.Grow(c.orphans[:0], b.accounts)[:b.accounts]
	clear(c.orphans)
	return c
}

func (c *contest) enter(item, bucket int32, half uint8) *entrant {
	own := &c.book.buckets.list[bucket]
	if own.stamp != c.stamp {
		own.stamp, own.last = c.stamp, 0
		c.touched = append(c.touched, bucket)
	}
	none := float32(math.Inf(-1))
	c.entrants = append(c.entrants,
		entrant{item: item, bucket: bucket, before: own.last, count: 1, best: none, second: none, half: half})
	own.last = int32(len(c.entrants))
	return &c.entrants[own.last-1]
}

func (c *contest) hasEntrants(bucket int32) bool { return c.book.buckets.list[bucket].stamp == c.stamp }

func (c *contest) itemOf(entrant int32) *item { return &c.book.items[c.entrants[entrant].item] }

// isHeld reports whether an open line of a side has a word.
func (c *contest) isHeld(w int32, side uint8) bool {
	c.readHeld()
	return c.held[w]>>side&1 != 0
}

const bothSides = 1<<0 | 1<<1

func (c *contest) readHeld() {
	if c.isRead {
		return
	}
	b := c.book
	held := slices.Grow(c.held[:0], len(b.words))[:len(b.words)]
	clear(held)
	for _, i := range b.open {
		x := &b.items[i]
		for _, w := range b.wordsOf(x) {
			held[w] |= 1 << (x.side & 1)
		}
	}
	c.held, c.isRead = held, true
}

// findEdges weighs the candidates in every bucket.
func (c *contest) findEdges(ctx context.Context) {
	for n, bucket := range c.touched {
		last := c.book.buckets.list[bucket].last
		if c.entrants[last-1].before == 0 {
			continue
		}
		if n%4096 == 0 && ctx.Err() != nil {
			return
		}
		halves := &c.halves
		halves[0], halves[1] = halves[0][:0], halves[1][:0]
		for at := last; at != 0; at = c.entrants[at-1].before {
			half := c.entrants[at-1].half & 1
			halves[half] = append(halves[half], at-1)
		}
		if len(halves[0])*len(halves[1]) <= fewPairs {
			for _, a := range halves[0] {
				for _, z := range halves[1] {
					c.weigh(a, z)
				}
			}
			continue
		}
		c.searchBucket()
	}
}

func (c *contest) searchBucket() {
	const crowd = 2048
	halves := &c.halves
	if fewer := min(len(halves[0]), len(halves[1])); fewer > crowd || fewer > pairsPerLine && !c.byWords {
		halves[0], halves[1] = c.withoutTwins(halves[0]), c.withoutTwins(halves[1])
	}
	c.pairs = c.pairs[:0]
	if c.byWords {
		c.pairByWords()
	} else {
		c.pairByDays(halves[0], halves[1])
	}
	for _, pair := range c.pairs {
		c.weigh(int32(pair>>32), int32(pair))
	}
}

// withoutTwins leaves one of each set of entrants that have the same day and words.
func (c *contest) withoutTwins(entrants []int32) []int32 {
	first := make(map[uint64]int32, 64)
	// The one with the least hash stands for the others, whatever the order of the rows.
	slices.SortFunc(entrants, c.byContents)
	return slices.DeleteFunc(entrants, func(at int32) bool {
		signature := c.signature(at)
		lead, known := first[signature]
		if !known {
			first[signature] = at
			return false
		}
		own, leader := &c.entrants[at], &c.entrants[lead]
		own.count, own.twin = 0, leader.twin
		leader.count++
		leader.twin = at + 1
		return true
	})
}

// signature leaves out the numbers that no candidate can share, such as a bank's own trace numbers.
func (c *contest) signature(entrant int32) uint64 {
	b, x := c.book, c.itemOf(entrant)
	signature := mix(uint64(x.day)<<1 | uint64(count(c.entrants[entrant].rivalOnly)))
	if x.has(refused) {
		signature += x.hash
	}
	for _, w := range b.wordsOf(x) {
		word := &b.words[w]
		if word.key.isWord() || word.onBothSides() || c.kind == Cancel && word.lines[x.side] > 1 {
			signature += mix(uint64(word.key))
		}
	}
	return signature
}

// pairByWords lists the pairs in c.halves that share a rare word.
func (c *contest) pairByWords() {
	b := c.book
	// Only the words of the smaller half need be listed for the larger.
	small := count(len(c.halves[1]) < len(c.halves[0]))
	stamp := b.newStamp()
	c.postings = c.postings[:0]
	for _, half := range [2]int{small, 1 - small} {
		for _, at := range c.halves[half] {
			x := c.itemOf(at)
			for _, w := range b.wordsOf(x) {
				word := &b.words[w]
				if half == small && c.tells(word, x.side) {
					word.mark = stamp
				}
				if word.mark == stamp {
					c.postings = append(c.postings, uint64(w)<<32|uint64(at))
				}
			}
		}
	}
	slices.Sort(c.postings)
	for rest := c.postings; len(rest) > 0; {
		holders := &c.holders
		holders[0], holders[1] = holders[0][:0], holders[1][:0]
		for w := rest[0] >> 32; len(rest) > 0 && rest[0]>>32 == w; rest = rest[1:] {
			half := c.entrants[int32(rest[0])].half & 1
			holders[half] = append(holders[half], int32(rest[0]))
		}
		c.pairByDays(holders[0], holders[1])
	}
	slices.Sort(c.pairs)
	c.pairs = slices.Compact(c.pairs)
}

// tells reports whether sharing a word makes two lines candidates.
func (c *contest) tells(word *entry, side uint8) bool {
	if c.kind == Cancel {
		return word.lines[side] > 1 && word.isRareOn(side) && (c.least < referenceShared || word.isOfOneEvent(side))
	}
	// Among many thousands of lines, a word that is not rare is no part of a name.
	const mostNamesakes = 200
	if c.kind == Name && max(word.lines[0], word.lines[1]) <= mostNamesakes {
		return word.weight >= telling
	}
	return word.weight >= rare && (c.least < referenceShared || word.key.isReference())
}

// pairByDays lists the pairs of some entrants that are within the window, unless they are too many.
func (c *contest) pairByDays(first, second []int32) {
	start := len(c.pairs)
	if len(first)*len(second) <= fewPairs {
		for _, a := range first {
			for _, z := range second {
				c.pairs = append(c.pairs, uint64(a)<<32|uint64(z))
			}
		}
		return
	}
	byDay := func(a, z int32) int { return int(c.itemOf(a).day - c.itemOf(z).day) }
	slices.SortFunc(first, byDay)
	slices.SortFunc(second, byDay)
	from, days := 0, int32(c.days)
	for _, a := range first {
		day := c.itemOf(a).day
		for from < len(second) && c.itemOf(second[from]).day < day-days {
			from++
		}
		for at := from; at < len(second) && c.itemOf(second[at]).day <= day+days; at++ {
			c.pairs = scratch.Append(c.book.disk, c.pairs, uint64(a)<<32|uint64(second[at]))
		}
		if len(c.pairs)-start > pairsPerLine*(len(first)+len(second)) {
			c.pairs = c.pairs[:start]
			c.giveUp(first)
			c.giveUp(second)
			return
		}
	}
}

func (c *contest) giveUp(entrants []int32) {
	for _, at := range entrants {
		c.entrants[at].unseen = true
		for _, i := range c.lines(nil, at) {
			c.book.noteCutShort(i)
		}
	}
}

// lines appends the items that an entrant stands for, with those of a bundle.
func (c *contest) lines(items []int32, entrant int32) []int32 {
	for at := entrant + 1; at != 0; at = c.entrants[at-1].twin {
		items = c.book.appendLines(items, c.entrants[at-1].item)
	}
	return items
}

// near reports whether two lines are within some days. One without a date is near nothing.
func near(x, y *item, days int) bool {
	return x.day != noDay && y.day != noDay && int(max(x.day-y.day, y.day-x.day)) <= days
}

// weigh adds the edge between two entrants, if they are candidates.
func (c *contest) weigh(a, z int32) {
	b, x, y := c.book, c.itemOf(a), c.itemOf(z)
	undated := (x.day == noDay || y.day == noDay) && c.kind == Reference
	if !near(x, y, c.days) && !undated {
		return
	}
	if x.has(refused) && y.has(refused) && b.parted(c.lines(c.lines(nil, a), z)...) {
		return
	}
	e := edge{ends: [2]int32{a, z}, evidence: b.weighText(x, y, c.least)}
	if e.level < c.least {
		return
	}
	e.score = e.shared - e.missed + c.lagScore(x, y)
	c.edges = scratch.Append(b.disk, c.edges, e)
	for end, at := range e.ends {
		own := &c.entrants[at]
		if e.score > own.best {
			own.best, own.second, own.edge = e.score, own.best, int32(len(c.edges))
		} else {
			own.second = max(own.second, e.score)
		}
		if c.entrants[e.ends[1-end]].count > 1 {
			own.second = max(own.second, e.score)
		}
	}
}

// lagScore is the log of how likely the lag between two lines is, if they are a pair.
func (c *contest) lagScore(x, y *item) float32 {
	if x.side == y.side {
		return float32(-math.Log(float64(2*c.days + 1)))
	}
	return c.book.habits.lags[lagPlace(lagBetween(x, y))]
}
