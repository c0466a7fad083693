// Package slots is the hash table with which rows are aligned, sifted and grouped.
// It holds only hashes, so its users compare the keys.
package slots

import "sync/atomic"

// Table has a word for each key: a hash of HashBits, and below that whatever its user likes.
// Zero is empty. A key is in the first slot from its home on that was empty when it came.
// Any goroutine may use a Table, if all write with package atomic. One slot must stay empty.
type Table []uint64

const (
	// HashBits is the size of a hash.
	HashBits = 30
	// OwnBits is the size of the rest of a slot.
	OwnBits = 64 - HashBits
	// Batch is the most keys that are sought together.
	Batch = 256
)

// Hash shortens a hash to HashBits.
func Hash(long uint64) uint32 { return uint32(long >> OwnBits) }

// Of returns the slot that has a hash and some OwnBits.
func Of(hash uint32, own uint64) uint64 { return uint64(hash)<<OwnBits | own }

// At returns a slot.
func (t Table) At(place int) uint64 { return atomic.LoadUint64(&t[place]) }

// Replace sets a slot, unless another goroutine has changed it.
func (t Table) Replace(place int, old, slot uint64) bool {
	return atomic.CompareAndSwapUint64(&t[place], old, slot)
}

// Home is the first place to try for a hash.
func (t Table) Home(hash uint32) int { return int(uint64(hash) * uint64(len(t)) >> HashBits) }

// After is the next place to try.
func (t Table) After(place int) int {
	place++
	if place == len(t) {
		return 0
	}
	return place
}

// Seek returns the first slot from a place on that is empty or has the hash.
func (t Table) Seek(place int, hash uint32) (int, uint64) {
	for {
		if slot := t.At(place); slot == 0 || Hash(slot) == hash {
			return place, slot
		}
		place = t.After(place)
	}
}

// Move enters a slot of another table. No other goroutine may be using this one.
func (t Table) Move(slot uint64) {
	place := t.Home(Hash(slot))
	for t[place] != 0 {
		place = t.After(place)
	}
	t[place] = slot
}

// Found is where Seek has led each key of a batch.
type Found struct {
	Places [Batch]uint32
	Slots  [Batch]uint64
}

// SeekAll is Seek for a batch of hashes, each from its home.
func (t Table) SeekAll(hashes []uint32, found *Found) { t.SeekAllFrom(hashes, hashes, found) }

// SeekAllFrom is SeekAll for keys with two hashes: one for the home, and one in the slot. Far fewer keys share both.
//
// It takes a step for every key that is still astray, and then another. A loop for each
// key would end where the processor did not expect, and its cache misses would not overlap.
func (t Table) SeekAllFrom(homes, hashes []uint32, found *Found) {
	var astray [Batch]uint8
	for i, hash := range homes {
		found.Places[uint8(i)] = uint32(t.Home(hash))
		astray[uint8(i)] = uint8(i)
	}
	for left := astray[:len(homes)]; len(left) > 0; {
		t.look(left, found)
		left = left[:t.step(left, hashes, found)]
	}
}

//go:noinline
func (t Table) look(keys []uint8, found *Found) {
	for _, i := range keys {
		found.Slots[i] = atomic.LoadUint64(&t[found.Places[i]])
	}
}

// step moves on the keys whose slots are taken by others. It puts those first, and returns their number.
//
//go:noinline
func (t Table) step(keys []uint8, hashes []uint32, found *Found) (astray int) {
	for _, i := range keys {
		slot := found.Slots[i]
		taken := nonZero(slot) & nonZero(uint64(Hash(slot)^hashes[i]))
		place := uint64(found.Places[i]) + taken
		if place == uint64(len(t)) {
			place = 0
		}
		found.Places[i] = uint32(place)
		keys[astray] = i
		astray += int(taken)
	}
	return astray
}

// nonZero is 0 or 1, without a branch.
func nonZero(n uint64) uint64 { return (n | -n) >> 63 }

// Filled is 0 for an empty slot and otherwise 1, for counting without a branch.
func Filled(slot uint64) int { return int(nonZero(slot)) }
