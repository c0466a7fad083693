package parquet

import (
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
)

// classes sorts keys by their hashes. Equal keys always get one class, and others seldom do.
// A class is the number of a slot, which has part of the hash and where its first record is.
type classes struct{ slots slots.Table }

// The place of a record is the number of a chunk, and an offset in it.
const (
	offsetBits = 24
	chunkBits  = slots.OwnBits - offsetBits
)

func slotsFor(rows int) int { return rows + rows*3/5 + 1 }

func newClasses(region *scratch.Region, rows int) (*classes, error) {
	table, err := scratch.Allocate[uint64](region, slotsFor(rows))
	if err != nil {
		return nil, err
	}
	// Memory that is first read and then written is faulted in twice.
	return &classes{scratch.Prefault(table)}, nil
}

// none is the class of a key that the held source lacks.
func (c *classes) none() uint32 { return uint32(len(c.slots)) }

// tagOf is the part of a hash that a slot has. It is never zero.
func tagOf(hash uint64) uint32 { return uint32(hash)%(1<<slots.HashBits) | 1 }

// seek finds the slot of each of a batch of hashes, or the empty one that would be.
func (c *classes) seek(hashes []uint64, found *slots.Found) {
	var homes, tags [batchSize]uint32
	for i, hash := range hashes {
		homes[i%batchSize] = slots.Hash(hash)
		tags[i%batchSize] = tagOf(hash)
	}
	c.slots.SeekAllFrom(homes[:len(hashes)], tags[:], found)
}

// enter returns the class of a hash, given where seek has led. If that is new, it is that of the record at a place.
func (c *classes) enter(at int, hash, place uint64) (class uint32, isNew bool) {
	tag := tagOf(hash)
	for {
		var slot uint64
		at, slot = c.slots.Seek(at, tag)
		if slot != 0 || c.slots.Replace(at, 0, slots.Of(tag, place)) {
			return uint32(at), slot == 0
		}
	}
}
