package match

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// matchGaps matches the open lines that have one reference, if their amounts nearly agree.
func (b *book) matchGaps(pass *Pass) {
	// Numbers also agree by chance, the short ones more often, and then the amounts are close about one time in twenty.
	const fewShort = 5
	isLong := func(h *holders) bool { return !b.words[h.word].key.isNumber() || b.words[h.word].series != 0 }
	var nearly []holders
	var closeBy, apart [2]int
	for _, h := range b.referenceHolders() {
		switch {
		case min(len(h.lines[0]), len(h.lines[1])) > 1 || !b.allNear(&h, pass.Days):
		case b.isSmallGap(&h, pass.AtMost):
			nearly = append(nearly, h)
			closeBy[count(isLong(&h))]++
		default:
			apart[count(isLong(&h))]++
		}
	}
	seldomChance := [2]bool{closeBy[0] >= fewShort && 2*closeBy[0] > apart[0], closeBy[1] > apart[1]}
	var proposals []proposal
	for _, h := range nearly {
		x, y := &b.items[slices.MinFunc(h.lines[0], b.byHash)], &b.items[slices.MinFunc(h.lines[1], b.byHash)]
		p := proposal{members: slices.Concat(h.lines[0], h.lines[1]), says: b.sayShared(x, h.word)}
		if !seldomChance[count(isLong(&h))] && !b.sharesName(x, y) {
			p.against = "the amounts differ, and so short or common a number may agree by chance"
		}
		proposals = append(proposals, p)
	}
	if b.suggesting || b.Tolerance != nil {
		proposals = append(proposals, b.gapsByName(pass)...)
	}
	b.settle(Gap, proposals)
}

func (b *book) isSmallGap(h *holders, limit *table.Tolerance) bool {
	first, second := b.sumOf(h.lines[0]), b.sumOf(h.lines[1])
	if first == second || first.Negative() != second.Negative() {
		return false
	}
	values := []table.Value{first.Value(), second.Value()}
	return limit.Allows(values) || b.Tolerance.Allows(values)
}

// sharesName reports whether two lines have a rare word in common that is no reference.
func (b *book) sharesName(x, y *item) bool {
	return slices.ContainsFunc(b.wordsOf(x), func(w int32) bool {
		return b.words[w].weight >= rare && b.words[w].key.isWord() && slices.Contains(b.wordsOf(y), w)
	})
}

// gapsByName proposes lines that share a name and nearly the amount. Only a stated tolerance confirms them.
func (b *book) gapsByName(pass *Pass) (proposals []proposal) {
	for _, h := range b.rareHolders() {
		if len(h.lines[0])*len(h.lines[1]) > pairsPerLine {
			continue
		}
		for _, i := range h.lines[0] {
			for _, j := range h.lines[1] {
				x, y := &b.items[i], &b.items[j]
				pair := holders{lines: [2][]int32{{i}, {j}}}
				if !near(x, y, min(pass.Days, DefaultDays)) || !b.isSmallGap(&pair, pass.AtMost) {
					continue
				}
				p := proposal{members: []int32{i, j}, says: b.sayShared(x, h.word)}
				if !b.Tolerance.Allows([]table.Value{x.amount.Value(), y.amount.Value()}) {
					p.against = "the amounts differ, and no reference shows the lines to be one"
				}
				if p.against == "" || b.suggesting {
					proposals = append(proposals, p)
				}
			}
		}
	}
	return proposals
}
