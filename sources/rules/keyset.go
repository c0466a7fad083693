package rules

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// keySet numbers the keys of a partition as they come. It has no pointers for the garbage collector to follow.
type keySet struct {
	seed uint64
	// A slot has the low half of a key's hash, and then its number plus one. Zero is empty.
	slots []uint64
	keys  byteList
}

// byteList holds strings of bytes end to end.
type byteList struct {
	bytes []byte
	ends  []int
}

func (l *byteList) add(item []byte) {
	l.bytes = append(l.bytes, item...)
	l.ends = append(l.ends, len(l.bytes))
}

func (l *byteList) at(i int) []byte {
	if i == 0 {
		return l.bytes[:l.ends[0]]
	}
	return l.bytes[l.ends[i-1]:l.ends[i]]
}

func (l *byteList) reset() { l.bytes, l.ends = l.bytes[:0], l.ends[:0] }

// reset must be called before the set is first used.
func (s *keySet) reset() {
	if s.slots == nil {
		s.slots = make([]uint64, 64)
	}
	clear(s.slots)
	s.keys.reset()
}

// vacancy is where a key would go.
type vacancy struct {
	at   int
	hash uint32
}

// find returns the number of a key, or else -1 and its place.
func (s *keySet) find(key []byte) (int, vacancy) {
	hash := uint32(xxh3.HashSeed(key, s.seed))
	mask := len(s.slots) - 1
	for at := int(hash) & mask; ; at = (at + 1) & mask {
		slot := s.slots[at]
		if slot == 0 {
			return -1, vacancy{at, hash}
		}
		if number := int(uint32(slot)) - 1; uint32(slot>>32) == hash && bytes.Equal(key, s.keys.at(number)) {
			return number, vacancy{}
		}
	}
}

// add enters the key that find last missed.
func (s *keySet) add(key []byte, place vacancy) {
	s.keys.add(key)
	count := len(s.keys.ends)
	s.slots[place.at] = uint64(place.hash)<<32 | uint64(count)
	if 3*count > len(s.slots) {
		s.grow()
	}
}

func (s *keySet) grow() {
	old := s.slots
	s.slots = make([]uint64, 2*len(old))
	mask := len(s.slots) - 1
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := int(slot>>32) & mask
		for s.slots[at] != 0 {
			at = (at + 1) & mask
		}
		s.slots[at] = slot
	}
}
