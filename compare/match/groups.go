package match

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// group is the open lines that have one account, side and key.
type group struct {
	key uint64
	sum Amount
	// last ends the chain of its lines, from 1.
	last, lines int32
	// in and out are set if it has a line above zero, and below.
	in, out bool
}

// grouping is scratch space for finding groups.
type grouping struct {
	// slots have places in groups, from 1.
	slots  []int32
	groups []group
	// of and before go with book.open: each line's group, and the line before it there. Both count from 1.
	of, before []int32
	lines      []int32
}

// matchGroups sets the sums of lines that share some columns against single lines, or against other sums.
func (b *book) matchGroups(ctx context.Context, pass *Pass) {
	items, text := len(b.items), len(b.text)
	defer func() { b.items, b.text, b.bundles = b.items[:items], b.text[:text], b.bundles[:0] }()
	grouped := [2]bool{b.layouts[0].keys[b.pass] != nil, b.layouts[1].keys[b.pass] != nil}
	c := b.startContest(terms{kind: Group, days: pass.Days, byWords: true})
	g := b.findGroups(grouped)
	for n := range g.groups {
		if g.groups[n].lines > 1 {
			b.enterGroup(&g.groups[n], grouped[0] && grouped[1])
		}
	}
	if len(c.entrants) == 0 {
		return
	}
	named := b.newStamp()
	for _, w := range b.text[text:] {
		if b.words[w].weight >= rare {
			b.words[w].mark = named
		}
	}
	isNamed := func(w int32) bool { return b.words[w].mark == named }
	for n, i := range b.open {
		x := &b.items[i]
		// A single line is a partner only for the other side's groups.
		rivalOnly := !grouped[1-x.side] || g.of[n] > 0 && g.groups[g.of[n]-1].lines > 1
		switch {
		case x.has(sumless):
		case c.hasEntrants(x.bucket) && (!b.isCommon(i) || slices.ContainsFunc(b.wordsOf(x), isNamed)):
			c.enter(i, x.bucket, x.side).rivalOnly = rivalOnly
		case !rivalOnly:
			c.orphans[x.account][x.side][0]++
		}
	}
	c.findEdges(ctx)
	c.decide(c.isGroupMatch)
	c.markContested()
}

func (c *contest) hasBundle(e *edge) bool {
	return c.itemOf(e.ends[0]).has(bundled) || c.itemOf(e.ends[1]).has(bundled)
}

func (c *contest) isGroupMatch(e *edge) bool {
	// Lines of a common amount that share no name did not enter, so such a pair may have rivals.
	if !c.hasBundle(e) || e.level == nothingShared && c.book.isCommon(c.entrants[e.ends[0]].item) {
		return false
	}
	bothBundled := c.itemOf(e.ends[0]).has(bundled) && c.itemOf(e.ends[1]).has(bundled)
	return !bothBundled || !c.book.haveAnAmount(c.lines(nil, e.ends[0]), c.lines(nil, e.ends[1]))
}

// markContested keeps later passes from a line that a group with its name fits as well as anything does.
func (c *contest) markContested() {
	for i := range c.edges {
		e := &c.edges[i]
		if e.level == nothingShared || !c.contends(e, 0) || !c.contends(e, 1) || !c.isGroupMatch(e) {
			continue
		}
		for _, at := range e.ends {
			c.itemOf(at).is |= contested
		}
	}
}

func (b *book) findGroups(grouped [2]bool) *grouping {
	g, keys := &b.grouping, b.keysOfPass()
	size := 1 << bits.Len(uint(len(b.open)+len(b.open)/2))
	g.slots = scratch.Reuse(b.disk, g.slots, size)
	clear(g.slots)
	g.groups, g.lines = g.groups[:0], scratch.Grow(b.disk, g.lines[:0], len(b.open))
	g.of = scratch.Reuse(b.disk, g.of, len(b.open))
	g.before = scratch.Reuse(b.disk, g.before, len(b.open))
	clear(g.of)
	for n, i := range b.open {
		x := &b.items[i]
		if !grouped[x.side&1] || keys[i] == 0 || x.has(sumless) {
			continue
		}
		key := keys[i] + (uint64(x.account)<<1|uint64(x.side))*0x9e3779b97f4a7c15
		at := int(key >> 32)
		for g.slots[at&(size-1)] != 0 && g.groups[g.slots[at&(size-1)]-1].key != key {
			at++
		}
		slot := &g.slots[at&(size-1)]
		if *slot == 0 {
			g.groups = scratch.Append(b.disk, g.groups, group{key: key})
			*slot = int32(len(g.groups))
		}
		own := &g.groups[*slot-1]
		g.of[n], g.before[n] = *slot, own.last
		own.sum, own.last = own.sum.Plus(x.amount), int32(n+1)
		own.lines++
		own.in = own.in || !x.amount.Negative() && !x.amount.IsZero()
		own.out = own.out || x.amount.Negative()
	}
	return g
}

// enterGroup enters a group in the contest, unless nothing can have its sum.
func (b *book) enterGroup(own *group, againstGroups bool) {
	g, c := &b.grouping, &b.contest
	last := &b.items[b.open[own.last-1]]
	if own.sum.IsZero() || !againstGroups && b.buckets.find(last.account, own.sum) < 0 {
		c.orphans[last.account][last.side][0]++
		return
	}
	start := len(g.lines)
	for n := own.last; n != 0; n = g.before[n-1] {
		g.lines = append(g.lines, b.open[n-1])
	}
	if own.in && own.out && b.hidesLines(g.lines[start:], own.sum) {
		return
	}
	at := b.bundle(g.lines[start:])
	c.enter(at, b.items[at].bucket, b.items[at].side)
}

// hidesLines reports whether some lines of a group add up to nothing, and may belong elsewhere.
// Its sum says nothing of those.
func (b *book) hidesLines(lines []int32, sum Amount) bool {
	amounts := make(map[Amount]bool, len(lines))
	for _, i := range lines {
		amounts[b.items[i].amount] = true
	}
	return amounts[sum] || slices.ContainsFunc(lines, func(i int32) bool {
		x := &b.items[i]
		return !x.amount.IsZero() && amounts[x.amount.Negated()] && b.hasCandidate(x, b.contest.days)
	})
}

// bundle adds an item that stands for some lines. It has their sum, their last day,
// the words that they all have, and the references of each if they are few.
func (b *book) bundle(lines []int32) int32 {
	const fewLines = 12
	first := b.items[lines[0]]
	all := item{row: int32(len(b.bundles)), account: first.account, day: noDay, side: first.side, is: bundled | refused}
	all.from = int32(len(b.text))
	// Each line moves on the marks of the words that all before it have had.
	common := b.newStamp()
	for _, w := range b.wordsOf(&first) {
		b.words[w].mark = common
	}
	for _, i := range lines {
		x := &b.items[i]
		all.amount = all.amount.Plus(x.amount)
		all.hash += x.hash
		all.day = max(all.day, x.day)
		all.is &= x.is | bundled
		next := b.newStamp()
		for _, w := range b.wordsOf(x) {
			if b.words[w].mark == common {
				b.words[w].mark = next
			}
		}
		common = next
	}
	for _, i := range lines[:min(len(lines), fewLines)] {
		for _, w := range b.wordsOf(&b.items[i]) {
			word := &b.words[w]
			quoted := len(lines) <= fewLines && word.weight >= rare && word.key.isReference()
			if word.mark == common || quoted && word.mark != common+1 {
				word.mark = common + 1
				b.text = scratch.Append(b.disk, b.text, w)
			}
		}
	}
	all.to = int32(len(b.text))
	all.bucket = b.buckets.of(all.account, all.amount)
	b.bundles = append(b.bundles, lines)
	b.items = scratch.Append(b.disk, b.items, all)
	return int32(len(b.items) - 1)
}

// appendLines appends an item, or the lines of a bundle.
func (b *book) appendLines(lines []int32, i int32) []int32 {
	if x := &b.items[i]; x.has(bundled) {
		return append(lines, b.bundles[x.row]...)
	}
	return append(lines, i)
}
