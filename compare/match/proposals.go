package match

import (
	"cmp"
	"slices"
)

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
