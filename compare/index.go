package compare

import (
	"errors"
	"sync"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/warm"
)

// index finds the rows that have a key. Each key has a slot, behind which its rows are chained.
type index struct {
	slots slots.Table
	keys  int // an upper bound
	// judged has the slots of the keys that were judged while streaming.
	judged bitset.Set

	mu    sync.Mutex
	pages []page
	// entered is how many pages have their rows in the slots.
	entered int
	// spare is what is left of the rooms for the arrays of pages, and issued is how much has been handed out.
	spare  []uint32
	rooms  [][]uint32
	issued int
}

// A slot holds a key's hash, a flag, and the first row of its chain.
// The flag marks a key that some source has more than once.
const repeated = 1 << 33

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
		x.spare = scratch.Array[uint32](nil, max(n, min(x.issued, 1<<16)))
		x.rooms = append(x.rooms, x.spare)
	}
	room := x.spare[:n:n]
	x.spare = x.spare[n:]
	x.issued += n
	return room
}

// discard frees its arrays, since a result needs as much again for its lists.
func (x *index) discard() {
	scratch.Discard(x.slots)
	for _, room := range x.rooms {
		scratch.Discard(room)
	}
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
	if len(x.pages) > maxPages || x.keys > 1<<slots.HashBits {
		return errTooManyRows
	}
	if x.keys < len(x.slots)/5*4 {
		return nil
	}
	old := x.slots
	x.slots = scratch.Array[uint64](nil, x.keys/5*8+16)
	for i, slot := range old {
		if slot != 0 && !x.judged.Has(i) {
			x.slots.Move(slot)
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

// batch is how many rows are looked up together.
const batch = slots.Batch

// enter puts the rows of a page in the slots. Sources must be entered one after
// another, so that a repeat always finds its own source at the head of the chain.
func (x *index) enter(number int, wasEmpty bool, sameKey func(a, b *row) bool) {
	p := &x.pages[number]
	var found slots.Found
	for i, hash := range p.links {
		if i%batch == 0 {
			hashes := p.links[i:min(i+batch, len(p.links))]
			x.slots.SeekAll(hashes, &found)
			if !wasEmpty { // or the keys are unlikely to be there
				x.warmHeads(p, i, found.Slots[:len(hashes)])
			}
		}
		self := ref(number<<pageBits | i)
		for at := int(found.Places[i%batch]); ; {
			var slot uint64
			at, slot = x.slots.Seek(at, hash)
			flags := slot & repeated
			if slot != 0 {
				head := x.row(ref(slot))
				if own := x.row(self); !sameKey(&head, &own) {
					at = x.slots.After(at)
					continue
				}
				if head.view.source == p.view.source {
					flags = repeated
				}
			}
			p.links[i] = uint32(slot)
			if x.slots.Replace(at, slot, slots.Of(hash, flags|uint64(self))) {
				break
			}
		}
	}
}

// warmHeads brings into the cache those of a batch of a page's rows whose keys have slots, and the rows there.
func (x *index) warmHeads(p *page, from int, found []uint64) {
	var heads [batch]ref
	var lines warm.Lines
	for i, slot := range found {
		if slot != 0 {
			var own row
			p.read(from+i, &own)
			lines.AddShort(own.bytes)
			heads[i] = ref(slot)
		}
	}
	lines.Load()
	var rows [batch]row
	x.fetch(heads[:len(found)], rows[:])
}

// fetch sets the row of each ref that is not zero, with its bytes in the cache.
func (x *index) fetch(refs []ref, rows []row) {
	var lines warm.Lines
	for _, r := range refs {
		if r != 0 {
			p, at := x.place(r)
			p.addPlace(at, &lines)
		}
	}
	lines.Load()
	for i, r := range refs {
		if r != 0 {
			p, at := x.place(r)
			p.read(at, &rows[i])
			lines.AddShort(rows[i].bytes)
		}
	}
	lines.Load()
}

// warmChains brings into the cache so many of the rows that follow each ref.
func (x *index) warmChains(refs []ref, length int) {
	var rows [batch]row
	for range length {
		for i, r := range refs {
			if r != 0 {
				refs[i] = x.next(r)
			}
		}
		x.fetch(refs, rows[:])
	}
}

// unjudged has a bit for each of 64 slots, if it is empty or its key is yet to be judged.
func (x *index) unjudged(first int) uint64 {
	left := uint64(1)<<min(64, len(x.slots)-first) - 1
	if x.judged != nil {
		left &^= x.judged[first/64]
	}
	return left
}
