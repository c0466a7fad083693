// Package bitset holds sets of positions, a bit for each.
package bitset

import (
	"math/bits"
	"slices"
)

// Set is a set of positions. The zero Set is empty.
type Set []uint64

// Of returns the set of some positions.
func Of(positions []int) Set {
	if len(positions) == 0 {
		return nil
	}
	s := make(Set, slices.Max(positions)>>6+1)
	for _, i := range positions {
		s[i>>6] |= 1 << (i & 63)
	}
	return s
}

// Has reports whether a position is in the set.
func (s Set) Has(i int) bool { return i>>6 < len(s) && s[i>>6]>>(i&63)&1 != 0 }

// Put adds or removes a position.
func (s *Set) Put(i int, in bool) {
	for i>>6 >= len(*s) {
		*s = append(*s, 0)
	}
	if in {
		(*s)[i>>6] |= 1 << (i & 63)
	} else {
		(*s)[i>>6] &^= 1 << (i & 63)
	}
}

// Len is the number of positions in the set.
func (s Set) Len() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Positions returns the positions in order.
func (s Set) Positions() []int {
	positions := make([]int, 0, s.Len())
	for w, word := range s {
		for ; word != 0; word &= word - 1 {
			positions = append(positions, w<<6+bits.TrailingZeros64(word))
		}
	}
	return positions
}
