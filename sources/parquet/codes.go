package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/warm"
)

// codes numbers the texts of a column from one, over all its files. Each dictionary is looked up
// whole, long after the last, so it keeps to three arrays that come back into the cache quickly.
type codes struct {
	mu   sync.Mutex
	seed uint64
	// slots each have a code. They are at most half full.
	slots slots.Table
	// The text of a code starts where that of the one before it ends.
	data []byte
	ends []int
}

func newCodes() *codes { return &codes{seed: rand.Uint64(), ends: []int{0}} }

func (c *codes) text(code uint32) []byte { return c.data[c.ends[code-1]:c.ends[code]] }

func (c *codes) count() int { return len(c.ends) - 1 }

func (c *codes) size() int { return cap(c.data) + slotSize*(len(c.slots)+cap(c.ends)) }

// appendOf appends the codes of some texts, in so many bytes each, and returns how many bytes the new ones took.
func (c *codes) appendOf(dst []byte, texts values, width int) (_ []byte, grown int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.size()
	var hashes [batchSize]uint32
	var found slots.Found
	for spans := range slices.Chunk(texts.spans, batchSize) {
		for i, s := range spans {
			hashes[i] = slots.Hash(xxh3.HashSeed(texts.data[s.start:s.end], c.seed))
		}
		c.reserve(len(spans))
		c.slots.SeekAll(hashes[:len(spans)], &found)
		c.warmTexts(found.Slots[:len(spans)])
		for i, s := range spans {
			code := c.codeOf(texts.data[s.start:s.end], hashes[i], int(found.Places[i]))
			dst = binary.LittleEndian.AppendUint32(dst, code)[:len(dst)+width]
		}
	}
	if !fits(c.count(), width) {
		err = errTooNarrow
	}
	return dst, c.size() - before, err
}

func (c *codes) warmTexts(found []uint64) {
	var lines warm.Lines
	for _, slot := range found {
		if start := c.ends[max(uint32(slot), 1)-1]; start < len(c.data) {
			warm.Add(&lines, &c.data[start])
		}
	}
	lines.Load()
}

// codeOf seeks a text from some slot on.
func (c *codes) codeOf(text []byte, hash uint32, at int) uint32 {
	for {
		var slot uint64
		if at, slot = c.slots.Seek(at, hash); slot == 0 {
			break
		}
		if bytes.Equal(c.text(uint32(slot)), text) {
			return uint32(slot)
		}
		at = c.slots.After(at)
	}
	c.data = append(c.data, text...)
	c.ends = append(c.ends, len(c.data))
	c.slots[at] = slots.Of(hash, uint64(c.count()))
	return uint32(c.count())
}

// reserve makes room for so many more texts.
func (c *codes) reserve(more int) {
	wanted := 2 * (c.count() + more)
	if wanted <= len(c.slots) {
		return
	}
	old := c.slots
	c.slots = make(slots.Table, 2*wanted)
	for _, slot := range old {
		if slot != 0 {
			c.slots.Move(slot)
		}
	}
}
