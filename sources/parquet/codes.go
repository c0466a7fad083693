package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"sync"

	"github.com/zeebo/xxh3"
)

// codes numbers the texts of a column, over all its files. Each dictionary is looked up
// whole, long after the last, so it keeps to three arrays that come back into the cache quickly.
type codes struct {
	mu   sync.Mutex
	seed uint64
	// slots each have half of a text's hash, and then its code plus one. They are at most half full.
	slots []uint64
	// The text of a code starts where that of the one before it ends.
	data []byte
	ends []int
}

func newCodes() *codes { return &codes{seed: rand.Uint64(), slots: make([]uint64, 16), ends: []int{0}} }

func (c *codes) text(code uint32) []byte { return c.data[c.ends[code]:c.ends[code+1]] }

func (c *codes) size() int { return cap(c.data) + slotSize*(len(c.slots)+cap(c.ends)) }

// appendOf appends the codes of some texts, and returns how many bytes the new ones took.
func (c *codes) appendOf(dst []byte, texts values) (_ []byte, grown int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.size()
	for _, s := range texts.spans {
		dst = binary.LittleEndian.AppendUint32(dst, c.codeOf(texts.data[s.start:s.end]))
	}
	return dst, c.size() - before
}

func (c *codes) codeOf(text []byte) uint32 {
	hash := xxh3.HashSeed(text, c.seed) >> 32
	mask := uint64(len(c.slots) - 1)
	at := hash & mask
	for ; c.slots[at] != 0; at = (at + 1) & mask {
		if code := uint32(c.slots[at]) - 1; c.slots[at]>>32 == hash && bytes.Equal(c.text(code), text) {
			return code
		}
	}
	code := uint32(len(c.ends) - 1)
	c.slots[at] = hash<<32 | uint64(code+1)
	c.data = append(c.data, text...)
	c.ends = append(c.ends, len(c.data))
	if 2*len(c.ends) > len(c.slots) {
		c.grow()
	}
	return code
}

func (c *codes) grow() {
	old := c.slots
	c.slots = make([]uint64, 2*len(old))
	mask := uint64(len(c.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> 32 & mask
		for c.slots[at] != 0 {
			at = (at + 1) & mask
		}
		c.slots[at] = slot
	}
}
