package compare

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// index finds the rows that have a key. It is an open-addressing table of one
// 8-byte slot per key; rows with the same key are chained behind the slot.
type index struct {
	slots []atomic.Uint64
	keys  int // an upper bound
	// judged has the slots of the keys that were judged while streaming.
	judged bitset.Set

	mu    sync.Mutex
	pages []page
	// entered is how many pages have their rows in the slots.
	entered int
	// spare is room for the arrays of pages, and issued is how much has been handed out.
	spare  []uint32
	issued int
}

// A slot holds a key's hash, a flag, and the first row of its chain. Zero is empty.
const (
	hashBits  = 30
	hashShift = 64 - hashBits
	// repeated marks a key that some source has more than once.
	repeated = 1 << 33
)

var errTooManyRows = errors.New("the sources have more rows than one comparison can hold; " +
	"split them by a part of the key")

func newIndex() *index {
	return &index{pages: make([]page, 1), entered: 1} // no ref may be zero
}

// room returns an array for a page. Any goroutine may call it.
func (x *index) room(n int) []uint32 {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.spare) < n {
		x.spare = scratch.Scattered[uint32](max(n, min(4*x.issued, 1<<22)))
	}
	room := x.spare[:n:n]
	x.spare = x.spare[n:]
	x.issued += n
	return room
}

// hold adds rows, to be entered later. Any goroutine may call it.
func (x *index) hold(rows *hashedRows) {
	for from := 0; from < len(rows.Rows); from += pageRows {
		p := newPage(rows, from, min(from+pageRows, len(rows.Rows)), x.room)
		x.mu.Lock()
		x.pages = append(x.pages, p)
		x.mu.Unlock()
	}
}

// reserve makes room for every row held so far to have a key of its own.
func (x *index) reserve() error {
	for _, p := range x.pages[x.entered:] {
		x.keys += len(p.links)
	}
	if len(x.pages) > maxPages || x.keys > 1<<hashBits {
		return errTooManyRows
	}
	if x.keys < len(x.slots)/5*4 {
		return nil
	}
	old := x.slots
	x.slots = scratch.Scattered[atomic.Uint64](x.keys/5*8 + 16)
	for i := range old {
		if slot := old[i].Load(); slot != 0 && !x.judged.Has(i) {
			at := x.home(uint32(slot >> hashShift))
			for x.slots[at].Load() != 0 {
				at = x.after(at)
			}
			x.slots[at].Store(slot)
		}
	}
	x.judged = nil // Those keys will not come again, and were left behind.
	return nil
}

// noSlots returns an empty set with room for them all.
func (x *index) noSlots() bitset.Set {
	set := make(bitset.Set, (len(x.slots)+63)/64)
	clear(set) // Memory that is first read and then written is faulted in twice.
	return set
}

func home(hash uint32, slots int) int { return int(uint64(hash) * uint64(slots) >> hashBits) }

func (x *index) home(hash uint32) int { return home(hash, len(x.slots)) }

func (x *index) after(at int) int {
	at++
	if at == len(x.slots) {
		return 0
	}
	return at
}

// seek returns the first slot from at onwards that is empty or has the hash.
func (x *index) seek(at int, hash uint32) (int, uint64) {
	for {
		if slot := x.slots[at].Load(); slot == 0 || uint32(slot>>hashShift) == hash {
			return at, slot
		}
		at = x.after(at)
	}
}

func (x *index) place(r ref) (*page, int) { return &x.pages[r>>pageBits], int(r & (pageRows - 1)) }

func (x *index) row(r ref) (held row) {
	p, i := x.place(r)
	p.read(i, &held)
	return held
}

// next returns the row after r in its chain.
func (x *index) next(r ref) ref {
	p, i := x.place(r)
	return ref(p.links[i])
}

// batch is how many slots are fetched together. Each is a likely cache miss,
// and the processor overlaps misses that do not depend on each other.
const batch = 64

// enter puts the rows of a page in the slots. Sources must be entered one after
// another, so that a repeat always finds its own source at the head of the chain.
func (x *index) enter(number int, wasEmpty bool, sameKey func(a, b *row) bool) (fetched byte) {
	p := &x.pages[number]
	for i, hash := range p.links {
		if i%batch == 0 {
			hashes := p.links[i:min(i+batch, len(p.links))]
			x.fetchSlots(hashes)
			if !wasEmpty { // or the keys are unlikely to be there
				fetched += x.fetchHeads(p, i, hashes)
			}
		}
		self := ref(number<<pageBits | i)
		for at := x.home(hash); ; {
			var slot uint64
			at, slot = x.seek(at, hash)
			flags := slot & repeated
			if slot != 0 {
				head := x.row(ref(slot))
				if own := x.row(self); !sameKey(&head, &own) {
					at = x.after(at)
					continue
				}
				if head.view.source == p.view.source {
					flags = repeated
				}
			}
			p.links[i] = uint32(slot)
			if x.slots[at].CompareAndSwap(slot, uint64(hash)<<hashShift|flags|uint64(self)) {
				break
			}
		}
	}
	return fetched
}

// fetchHeads brings into the cache the rows that already have the keys of a batch of a page's rows.
func (x *index) fetchHeads(p *page, from int, hashes []uint32) (fetched byte) {
	var refs [batch]ref
	heads := refs[:0]
	for i, hash := range hashes {
		if _, slot := x.seek(x.home(hash), hash); slot != 0 {
			var own row
			p.read(from+i, &own)
			heads = append(heads, ref(slot))
			fetched += touch(own.bytes)
		}
	}
	return fetched + x.fetchRows(heads)
}

func (x *index) fetchSlots(hashes []uint32) {
	slots := x.slots
	for _, hash := range hashes {
		slots[home(hash, len(slots))].Load()
	}
}

// fetchRows brings some held rows into the cache, and replaces each ref with the next of its chain.
func (x *index) fetchRows(refs []ref) (fetched byte) {
	var rows [batch][]byte
	for i, r := range refs {
		if r != 0 {
			rows[i] = x.row(r).bytes
			refs[i] = x.next(r)
		}
	}
	for _, row := range rows[:len(refs)] {
		fetched += touch(row)
	}
	return fetched
}

// touch loads from each cache line of a short row. The compiler keeps the loads
// only if their sum is used.
func touch(row []byte) byte {
	if len(row) == 0 {
		return 0
	}
	return row[0] + row[len(row)/2] + row[len(row)-1]
}

// unjudged has a bit for each of 64 slots, if it is empty or its key is yet to be judged.
func (x *index) unjudged(first int) uint64 {
	left := uint64(1)<<min(64, len(x.slots)-first) - 1
	if x.judged != nil {
		left &^= x.judged[first/64]
	}
	return left
}
