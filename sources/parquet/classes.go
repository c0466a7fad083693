package parquet

import (
	"context"
	"math/bits"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// classes sorts keys by their hashes. Equal keys always get one class, and others seldom do.
// A class is the number of a slot, which has part of the hash and where its first record is.
type classes struct{ slots []atomic.Uint64 }

const (
	// noClass is that of a key which the held source lacks. Its slot stays empty.
	noClass = 0

	// A slot is a tag that is never zero, the number of a chunk, and an offset in it.
	offsetBits = 24
	chunkBits  = 14
	tagShift   = offsetBits + chunkBits

	slotsPerRow = 2
)

func newClasses(ctx context.Context, region *scratch.Region, rows int) (*classes, error) {
	const hugeSlots = 1 << 18 // in a huge page
	slots, err := scratch.AllocateScattered[atomic.Uint64](region, slotsPerRow*rows+2)
	if err != nil {
		return nil, err
	}
	// Memory that is first read and then written is faulted in twice.
	pages := (len(slots) + hugeSlots - 1) / hugeSlots
	return &classes{slots}, parallel.Share(ctx, pages, func(_ context.Context, _, page int) error {
		slots[page*hugeSlots].Store(0)
		return nil
	})
}

func tagOf(hash uint64) uint64 { return (hash | 1) << tagShift }

// homes sets the first slot to try for each hash, and brings them all into the cache together.
func (c *classes) homes(hashes []uint64, homes []uint32) (fetched uint64) {
	for i, hash := range hashes {
		home, _ := bits.Mul64(hash, uint64(len(c.slots)-1))
		homes[i] = uint32(home) + 1
	}
	for _, home := range homes[:len(hashes)] {
		fetched += c.slots[home].Load()
	}
	return fetched
}

// seek goes from a slot to the first that is empty or has a tag.
func (c *classes) seek(at uint32, tag uint64) (uint32, uint64) {
	for {
		slot := c.slots[at].Load()
		if slot == 0 || (slot^tag)>>tagShift == 0 {
			return at, slot
		}
		at++
		if int(at) == len(c.slots) {
			at = noClass + 1
		}
	}
}

// enter returns the class of a hash, given its home. If that is new, it is that of the record at a place.
func (c *classes) enter(at uint32, hash, place uint64) uint32 {
	tag := tagOf(hash)
	for {
		var slot uint64
		at, slot = c.seek(at, tag)
		if slot != 0 || c.slots[at].CompareAndSwap(0, tag|place) {
			return at
		}
	}
}
