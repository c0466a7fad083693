package compare

import (
	"iter"
	"math/bits"
)

// SourceSet is a set of sources, by position.
type SourceSet uint32

func allSources(n int) SourceSet { return SourceSet(uint64(1)<<n - 1) }

// Has reports whether a source is in the set.
func (s SourceSet) Has(source int) bool { return s>>source&1 != 0 }

// Len is the number of sources in the set.
func (s SourceSet) Len() int { return bits.OnesCount32(uint32(s)) }

// First is the first source of a set that is not empty.
func (s SourceSet) First() int { return bits.TrailingZeros32(uint32(s)) }

// All yields the sources in order.
func (s SourceSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(rest.First()) {
				return
			}
		}
	}
}
