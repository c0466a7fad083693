package match

import (
	"cmp"
	"context"
	"slices"
)

// matchGroups sets the sums of lines that share some columns against single lines, or against other sums.
func (b *book) matchGroups(ctx context.Context, pass *Pass) {
	items, text := len(b.items), len(b.text)
	defer func() { b.items, b.text, b.bundles = b.items[:items], b.text[:text], b.bundles[:0] }()
	grouped := [2]bool{b.layouts[0].keys[b.pass] != nil, b.layouts[1].keys[b.pass] != nil}
	c := b.startContest(terms{kind: Group, days: pass.Days})
	inBundle := map[int32]bool{}
	for _, lines := range b.openGroups(grouped) {
		if at := b.bundle(lines); !b.items[at].amount.IsZero() {
			c.enter(at, b.items[at].bucket, b.items[at].side)
		}
		if grouped[0] && grouped[1] {
			for _, i := range lines {
				inBundle[i] = true
			}
		}
	}
	for _, i := range b.open {
		x := &b.items[i]
		// A single line is a partner only for the other side's bundles.
		rivalOnly := !grouped[1-x.side] || inBundle[i]
		switch {
		case x.has(sumless):
		case c.hasEntrants(x.bucket):
			c.enter(i, x.bucket, x.side).rivalOnly = rivalOnly
		case !rivalOnly:
			c.orphans[x.account][x.side][0]++
		}
	}
	c.findEdges(ctx)
	c.decide(c.hasBundle)
}

func (c *contest) hasBundle(e *edge) bool {
	return c.itemOf(e.ends[0]).has(bundled) || c.itemOf(e.ends[1]).has(bundled)
}

// openGroups returns the sets of several open lines that have one account, side and key.
func (b *book) openGroups(grouped [2]bool) (groups [][]int32) {
	type member struct {
		group uint64
		item  int32
	}
	keys := b.keysOfPass()
	var members []member
	for _, i := range b.open {
		if x := &b.items[i]; grouped[x.side] && keys[i] != 0 && !x.has(sumless) {
			members = append(members, member{keys[i] + mix(uint64(x.account)<<1|uint64(x.side)), i})
		}
	}
	slices.SortFunc(members, func(m, n member) int { return cmp.Compare(m.group, n.group) })
	lines := make([]int32, len(members))
	for from, to := 0, 0; from < len(members); from = to {
		for ; to < len(members) && members[to].group == members[from].group; to++ {
			lines[to] = members[to].item
		}
		if to-from > 1 {
			groups = append(groups, lines[from:to])
		}
	}
	return groups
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
				b.text = append(b.text, w)
			}
		}
	}
	all.to = int32(len(b.text))
	all.bucket = b.buckets.of(all.account, all.amount)
	b.bundles = append(b.bundles, lines)
	b.items = append(b.items, all)
	return int32(len(b.items) - 1)
}

// appendLines appends an item, or the lines of a bundle.
func (b *book) appendLines(lines []int32, i int32) []int32 {
	if x := &b.items[i]; x.has(bundled) {
		return append(lines, b.bundles[x.row]...)
	}
	return append(lines, i)
}
