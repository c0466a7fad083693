package match

import (
	"cmp"
	"slices"
)

// holders is the open lines of one account that have a word, by side.
type holders struct {
	word  int32
	lines [2][]int32
}

// openHolders returns the holders of each wanted word that open lines have on both sides.
func (b *book) openHolders(wanted func(*entry) bool) (all []holders) {
	b.contest.readHeld()
	held := b.contest.held
	var postings []uint64
	for _, i := range b.open {
		x := &b.items[i]
		for _, w := range b.wordsOf(x) {
			if held[w] == bothSides && wanted(&b.words[w]) {
				postings = append(postings, uint64(w)<<32|uint64(i))
			}
		}
	}
	// Items go by account and then by side.
	slices.Sort(postings)
	lines := make([]int32, len(postings))
	for from, to := 0, 0; from < len(postings); from = to {
		w, account := int32(postings[from]>>32), b.items[int32(postings[from])].account
		middle := from
		for ; to < len(postings) && int32(postings[to]>>32) == w && b.items[int32(postings[to])].account == account; to++ {
			lines[to] = int32(postings[to])
			middle += count(b.items[lines[to]].side == 0)
		}
		if from < middle && middle < to {
			all = append(all, holders{w, [2][]int32{lines[from:middle:middle], lines[middle:to:to]}})
		}
	}
	return all
}

// proposal is a match that some search found.
type proposal struct {
	members []int32
	// says is what speaks for it. against is what keeps it from being confirmed, if anything does.
	says, against string
	rivals        []int32
}

// settle confirms the proposals that nothing speaks against, and that share no line with another.
// In the last round it suggests them all.
func (b *book) settle(kind Kind, proposals []proposal) {
	hashOf := func(p proposal) (hash uint64) {
		for _, i := range p.members {
			hash += b.items[i].hash
		}
		return hash
	}
	for _, p := range proposals {
		slices.Sort(p.members)
	}
	proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return b.parted(p.members...) })
	slices.SortFunc(proposals, func(p, q proposal) int {
		return cmp.Or(cmp.Compare(hashOf(p), hashOf(q)), slices.Compare(p.members, q.members),
			cmp.Compare(p.against, q.against), cmp.Compare(p.says, q.says))
	})
	proposals = slices.CompactFunc(proposals, func(p, q proposal) bool { return slices.Equal(p.members, q.members) })
	uses := map[int32]int{}
	for _, p := range proposals {
		for _, i := range p.members {
			uses[i]++
		}
	}
	for _, p := range proposals {
		if p.against == "" && slices.ContainsFunc(p.members, func(i int32) bool { return uses[i] > 1 }) {
			p.against = "one of its lines fits another match as well"
		}
		switch {
		case b.suggesting:
			b.propose(kind, p.members, p.says, p.against, b.asRivals(p.rivals, "it fits as well"))
		case p.against == "":
			b.confirm(kind, p.members...)
		}
	}
}

func (b *book) asRivals(lines []int32, why string) (rivals []Rival) {
	slices.SortFunc(lines, func(i, j int32) int { return cmp.Compare(b.items[i].hash, b.items[j].hash) })
	for _, i := range lines[:min(len(lines), mostRivals)] {
		rivals = append(rivals, Rival{b.rowOf(i), why})
	}
	return rivals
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

// isOwnReference reports whether a word is a reference that one side gives to few lines. The other may give it to a batch.
func (b *book) isOwnReference(word *entry) bool {
	return word.key.isReference() && (word.isRareOn(0) || word.isRareOn(1))
}
