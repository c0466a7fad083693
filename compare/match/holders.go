package match

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// holders is the open lines of one account that have a word, by side.
type holders struct {
	word  int32
	lines [2][]int32
}

// holding is scratch space for finding holders. They are valid until others are asked for.
type holding struct {
	postings []uint64
	lines    []int32
	all      []holders
}

// referenceHolders returns the holders of each reference that open lines have on both sides.
func (b *book) referenceHolders() []holders {
	postings := b.holding.postings[:0]
	for _, i := range b.open {
		x := &b.items[i]
		if !x.has(quotedAcross) {
			continue
		}
		for _, w := range b.wordsOf(x) {
			if b.quoted[w][0]&quotedAcross != 0 {
				postings = scratch.Append(b.disk, postings, uint64(w)<<32|uint64(i))
			}
		}
	}
	return b.holdersOf(postings)
}

// rareHolders is the same for every rare word.
func (b *book) rareHolders() []holders {
	b.contest.readHeld()
	postings := b.holding.postings[:0]
	for _, i := range b.open {
		for _, w := range b.wordsOf(&b.items[i]) {
			if b.contest.held[w] == bothSides && b.words[w].weight >= rare {
				postings = scratch.Append(b.disk, postings, uint64(w)<<32|uint64(i))
			}
		}
	}
	return b.holdersOf(postings)
}

// holdersOf gathers postings, which are each a word and an item.
func (b *book) holdersOf(postings []uint64) []holders {
	// Items go by account and then by side.
	slices.Sort(postings)
	lines, all := scratch.Reuse(b.disk, b.holding.lines, len(postings)), b.holding.all[:0]
	for from, to := 0, 0; from < len(postings); from = to {
		w, account := int32(postings[from]>>32), b.items[int32(postings[from])].account
		middle := from
		for ; to < len(postings) && int32(postings[to]>>32) == w && b.items[int32(postings[to])].account == account; to++ {
			lines[to] = int32(postings[to])
			middle += count(b.items[lines[to]].side == 0)
		}
		if from < middle && middle < to {
			all = scratch.Append(b.disk, all, holders{w, [2][]int32{lines[from:middle:middle], lines[middle:to:to]}})
		}
	}
	b.holding = holding{postings, lines, all}
	return all
}

func (b *book) sumOf(lines []int32) (sum Amount) {
	for _, i := range lines {
		sum = sum.Plus(b.items[i].amount)
	}
	return sum
}

// allNear reports whether each line of one side is within some days of a line of the other.
func (b *book) allNear(h *holders, days int) bool {
	var first, last [2]int32
	for side, lines := range h.lines {
		first[side], last[side] = b.items[lines[0]].day, b.items[lines[0]].day
		for _, i := range lines {
			first[side], last[side] = min(first[side], b.items[i].day), max(last[side], b.items[i].day)
		}
	}
	return int(max(first[0]-first[1], first[1]-first[0], last[0]-last[1], last[1]-last[0])) <= days
}
