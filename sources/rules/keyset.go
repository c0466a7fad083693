package rules

import (
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
)

// keyed is a record with its header. After that come the size of its key, the key's hash, and the key.
type keyed []byte

const keyedHeader = recordHeader + 8

func (k keyed) keyEnd() int  { return keyedHeader + int(binary.LittleEndian.Uint32(k[recordHeader:])) }
func (k keyed) hash() uint32 { return binary.LittleEndian.Uint32(k[recordHeader+4:]) }
func (k keyed) key() []byte  { return k[keyedHeader:k.keyEnd()] }

// rest returns what follows the key.
func (k keyed) rest() []byte { return k[k.keyEnd():] }

func (k keyed) origin(block blockID) origin {
	return origin{block, spot(binary.LittleEndian.Uint64(k)), binary.LittleEndian.Uint32(k[8:])}
}

func (k keyed) size() int { return recordHeader + int(binary.LittleEndian.Uint32(k[12:])) }

// hasKeyOf reports whether another record has the same key, given its own keyEnd.
// The sizes of the keys are compared with them.
func (k keyed) hasKeyOf(other keyed, end int) bool {
	return len(other) >= end && table.SameBytes(k[recordHeader:end], other[recordHeader:end])
}

// nextKeyed returns the first record, and the others.
func (r run) nextKeyed() (keyed, run) {
	end := keyed(r).size()
	return keyed(r[:end]), r[end:]
}

// keySet has an entry for each key, in the order that they came. An entry is the first record
// with its key, with other bytes after that. So one look at memory finds both the key and
// what is known of it, and there are no pointers for the garbage collector to follow.
type keySet struct {
	// A slot has the place of a key's entry: a chunk counting from one, and a word there.
	slots  slots.Table
	count  int
	chunks [][]byte
	// runs divide the entries by the blocks that they came from.
	runs  []entryRun
	arena scratch.Arena
}

// entryRun is some entries from one block.
type entryRun struct {
	block   blockID
	entries run
	count   int
}

const (
	wordBits     = 18
	largestChunk = 8 << wordBits
	// mostChunks leaves room below the limit of a slot for the entries of one more block.
	mostChunks = 1<<(32-wordBits) - 2048
)

// reset must be called before the set is first used.
func (s *keySet) reset() {
	if s.slots == nil {
		s.slots = make(slots.Table, 128)
	}
	clear(s.slots)
	if n := len(s.chunks); n > 0 {
		s.chunks = [][]byte{s.chunks[n-1][:0]}
	}
	s.runs = s.runs[:0]
	s.count = 0
}

func (s *keySet) entry(slot uint64) keyed {
	place := uint32(slot)
	return keyed(s.chunks[place>>wordBits-1][8*(place&(1<<wordBits-1)):])
}

// find returns what follows the key in the entry for a record, up to the end of
// its chunk. If there is no such entry, it returns nil and the slot for one.
func (s *keySet) find(record keyed) (rest []byte, vacancy int) {
	return s.findFrom(s.slots.Home(record.hash()), record)
}

// findFrom is find for a record that has been sought as far as some slot.
func (s *keySet) findFrom(at int, record keyed) (rest []byte, vacancy int) {
	for hash := record.hash(); ; at = s.slots.After(at) {
		var slot uint64
		if at, slot = s.slots.Seek(at, hash); slot == 0 {
			return nil, at
		}
		if entry, end := s.entry(slot), record.keyEnd(); record.hasKeyOf(entry, end) {
			return entry[end:], 0
		}
	}
}

// keep enters the record that find last missed, and returns its entry. Room for it must have been reserved.
func (s *keySet) keep(block blockID, record keyed, vacancy int) keyed {
	size := (len(record) + 7) &^ 7
	last := len(s.chunks) - 1
	fits := last >= 0 && len(s.chunks[last])+size <= min(cap(s.chunks[last]), largestChunk)
	if !fits {
		s.addChunk(size)
		last++
	}
	start := len(s.chunks[last])
	s.chunks[last] = s.chunks[last][:start+size]
	entry := s.chunks[last][start:]
	copy(entry, record)
	binary.LittleEndian.PutUint32(entry[12:], uint32(size-recordHeader))

	if n := len(s.runs); !fits || n == 0 || s.runs[n-1].block != block {
		s.runs = append(s.runs, entryRun{block: block, entries: entry[:0]})
	}
	latest := &s.runs[len(s.runs)-1]
	latest.entries = latest.entries[:len(latest.entries)+size]
	latest.count++

	s.slots[vacancy] = slots.Of(record.hash(), uint64(last+1)<<wordBits|uint64(start/8))
	s.count++
	return entry
}

func (s *keySet) addChunk(least int) {
	size := 4 << 10
	if n := len(s.chunks); n > 0 {
		size = min(2*cap(s.chunks[n-1]), largestChunk)
	}
	size = max(size, least)
	s.chunks = append(s.chunks, slices.Clip(s.arena.Room(size)[:size])[:0])
	s.arena.Take(size)
}

// reserve makes room for so many more keys, which may move the others to other slots.
func (s *keySet) reserve(more int) {
	const few = 1 << 20
	size := len(s.slots)
	for 2*(s.count+more) > size {
		if size < few {
			size *= 2
		}
		size *= 2
	}
	if size == len(s.slots) {
		return
	}
	old := s.slots
	s.slots = scratch.Array[uint64](nil, size)
	for _, slot := range old {
		if slot != 0 {
			s.slots.Move(slot)
		}
	}
}
