package match

import (
	"context"
	"math/bits"
	"slices"
)

// mostInSubset bounds the lines among which a subset is sought.
// Each one more doubles the sums that may agree by chance.
const mostInSubset = 16

// matchSums matches the open lines that have one reference, if they add up. Several against several may
// be a party's whole account, which other passes can take apart, so those match only if many is set.
func (b *book) matchSums(kind Kind, pass *Pass, many bool) {
	b.dropMatched()
	var proposals []proposal
	for _, h := range b.referenceHolders() {
		fewer, more := min(len(h.lines[0]), len(h.lines[1])), max(len(h.lines[0]), len(h.lines[1]))
		if more == 1 || fewer > 1 != many || b.sumOf(h.lines[0]) != b.sumOf(h.lines[1]) {
			continue
		}
		if b.allNear(&h, pass.Days) && !b.haveAnAmount(h.lines[0], h.lines[1]) {
			says := "the lines add up, and " + b.sayShared(&b.items[slices.MinFunc(h.lines[0], b.byHash)], h.word)
			proposals = append(proposals, proposal{members: slices.Concat(h.lines[0], h.lines[1]), says: says})
		}
	}
	b.settle(kind, proposals)
}

// haveAnAmount reports whether a line of one set has the amount of a line of another.
// The two are then no parts of one sum.
func (b *book) haveAnAmount(first, second []int32) bool {
	amounts := make(map[Amount]bool, len(first))
	for _, i := range first {
		amounts[b.items[i].amount] = true
	}
	return slices.ContainsFunc(second, func(i int32) bool { return amounts[b.items[i].amount] })
}

// matchSubsets matches lines that the text connects, and that add up.
func (b *book) matchSubsets(ctx context.Context, pass *Pass) {
	b.matchSums(Subset, pass, true)
	b.dropMatched()
	byWord := map[[2]int32]*holders{}
	all := b.rareHolders()
	var targets []int32
	for n := range all {
		h := &all[n]
		byWord[[2]int32{h.word, b.items[h.lines[0][0]].account}] = h
		for side, lines := range h.lines {
			if len(h.lines[1-side]) > 1 {
				targets = append(targets, lines...)
			}
		}
	}
	slices.Sort(targets)
	s := subsetSearch{book: b, byWord: byWord, days: pass.Days, weights: make([]float32, len(b.items))}
	for _, target := range slices.Compact(targets) {
		if ctx.Err() == nil {
			s.search(target)
		}
	}
	// As for pairs, the risk is how many sums the vain searches could hit, against how many were found.
	vain := (float64(s.vain) + 0.5) / float64(max(1, len(s.proposals)+b.won[b.pass][textStratum]))
	for i := range s.proposals {
		if p := &s.proposals[i]; p.against == "" && s.chances[i]*vain > mostRisk {
			p.against = "among these lines a sum may be chance"
		}
	}
	before := len(b.matches)
	b.settle(Subset, s.proposals)
	b.won[b.pass][textStratum] += len(b.matches) - before
}

type subsetSearch struct {
	*book
	// byWord goes by word and account.
	byWord    map[[2]int32]*holders
	days      int
	proposals []proposal
	// chances go with the proposals, and vain counts the searches that found none.
	chances []float64
	vain    int
	sums    []Amount
	// weights go with the items, and met lists those that are not 0.
	weights []float32
	met     []int32
}

// search looks for the subsets of a line's connections that have its amount.
func (s *subsetSearch) search(target int32) {
	x := &s.items[target]
	lines, word := s.connected(x)
	switch {
	case len(lines) > mostInSubset:
		s.noteCutShort(target)
		return
	case len(lines) < 2:
		return
	}
	solutions := s.solve(x.amount, lines)
	if len(solutions) == 0 || len(solutions) == 1 && bits.OnesCount(solutions[0]) == 1 {
		s.vain++
		return
	}
	for _, solution := range solutions {
		p := proposal{members: []int32{target}, says: "the lines add up, and " + s.sayShared(x, word)}
		for at, i := range lines {
			switch {
			case solution>>at&1 != 0:
				p.members = append(p.members, i)
			case slices.ContainsFunc(solutions, func(other uint) bool { return other>>at&1 != 0 }):
				p.rivals = append(p.rivals, i)
			}
		}
		switch {
		case len(p.members) == 2:
			continue
		case len(solutions) > 1:
			p.against = "other lines add up to the same"
		}
		s.proposals = append(s.proposals, p)
		s.chances = append(s.chances, s.chance(x, lines))
	}
}

// connected returns the open lines in the window that share the most of a line's name, and one word of it.
// If those are too many, it tries the usual window.
func (s *subsetSearch) connected(x *item) (lines []int32, word int32) {
	s.met = s.met[:0]
	var heaviest, most float32
	for _, w := range s.wordsOf(x) {
		h := s.byWord[[2]int32{w, x.account}]
		if h == nil || len(h.lines[1-x.side]) < 2 {
			continue
		}
		if len(h.lines[1-x.side]) > pairsPerLine*mostInSubset {
			for _, i := range s.met {
				s.weights[i] = 0
			}
			return h.lines[1-x.side], w
		}
		weight := s.words[w].weight
		if weight > heaviest || weight == heaviest && s.words[w].key < s.words[word].key {
			heaviest, word = weight, w
		}
		for _, i := range h.lines[1-x.side] {
			if near(x, &s.items[i], s.days) {
				if s.weights[i] == 0 {
					s.met = append(s.met, i)
				}
				s.weights[i] += weight
				most = max(most, s.weights[i])
			}
		}
	}
	oneWay := true
	for _, i := range s.met {
		if most-s.weights[i] < margin {
			lines = append(lines, i)
			oneWay = oneWay && s.items[i].amount.Negative() == x.amount.Negative()
		}
		s.weights[i] = 0
	}
	if oneWay {
		lines = slices.DeleteFunc(lines, func(i int32) bool { return s.items[i].amount.Size().Compare(x.amount.Size()) > 0 })
	}
	if len(lines) > mostInSubset {
		lines = slices.DeleteFunc(lines, func(i int32) bool { return !near(x, &s.items[i], DefaultDays) })
	}
	slices.SortFunc(lines, s.byHash)
	return lines, word
}

// solve returns, as bits, a few of the subsets of some lines that have a sum.
// It sets the sums of one half against the other's.
func (s *subsetSearch) solve(sum Amount, lines []int32) (solutions []uint) {
	const enough = 3
	half := len(lines) / 2
	s.sums = s.appendSums(s.appendSums(s.sums[:0], lines[:half]), lines[half:])
	low, high := s.sums[:1<<half], s.sums[1<<half:]
	// Most sums are ruled out by a bit of their hash.
	var may [1 << 6]uint64
	for _, part := range low {
		hash := part.hash()
		may[hash>>58] |= 1 << (hash & 63)
	}
	for upper, part := range high {
		wanted := sum.Minus(part)
		if hash := wanted.hash(); may[hash>>58]>>(hash&63)&1 == 0 {
			continue
		}
		for lower := range low {
			if low[lower] == wanted && upper+lower > 0 {
				solutions = append(solutions, uint(upper<<half|lower))
			}
		}
		if len(solutions) >= enough {
			return solutions[:enough]
		}
	}
	return solutions
}

func (s *subsetSearch) appendSums(sums []Amount, lines []int32) []Amount {
	start := len(sums)
	sums = append(sums, Amount{})
	for _, i := range lines {
		for _, sum := range sums[start:] {
			sums = append(sums, sum.Plus(s.items[i].amount))
		}
	}
	return sums
}

// chance sets the subsets that could have a line's amount against the sums that they could have had.
func (s *subsetSearch) chance(x *item, lines []int32) float64 {
	form := x.amount.form()
	parts := 0
	for _, i := range lines {
		y := &s.items[i]
		own := y.amount.form()
		// A finer part would need another to round it off.
		asRound := int(own.length)-int(own.significant) >= int(form.length)-int(form.significant)-1
		parts += count(asRound && y.amount.Size().Compare(x.amount.Size()) < 0)
	}
	return float64(max(1, int(1)<<parts-parts-1)) / form.values()
}
