package compare

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/table"
)

// index finds the rows that have a key. It is an open-addressing table of one
// 8-byte slot per key; rows with the same key are chained behind the slot.
type index struct {
	slots []atomic.Uint64
	keys  int // an upper bound

	mu    sync.Mutex
	pages []page
	// entered is how many pages have their rows in the slots.
	entered int
	// shared is set once a source has been entered, so that the next is likely to meet its keys.
	shared bool
	// spare is room for entries, and issued is how many have been handed out.
	spare  []entry
	issued int
}

// A slot holds a key's hash, two flags, and the first row of its chain. Zero is empty.
const (
	hashBits  = 30
	hashShift = 64 - hashBits
	// repeated marks a key that some source has more than once.
	repeated = 1 << 33
	// claimed marks a key that was judged while streaming.
	claimed = 1 << 32
)

// ref names a held row by its page and its place there. Zero is no row.
type ref uint32

const (
	pageBits = 10
	pageRows = 1 << pageBits
	maxPages = 1 << (32 - pageBits)
)

// page is up to pageRows held rows of one block.
type page struct {
	view *view
	data []byte
	line int
	rows []entry
}

type entry struct {
	table.Span
	// link is the key's hash until the row is entered, and then the next ref of its chain.
	link uint32
}

var errTooManyRows = errors.New("the sources have more rows than one comparison can hold; split them by a part of the key")

func newIndex() *index {
	return &index{pages: make([]page, 1), entered: 1} // no ref may be zero
}

// entries returns room for n entries. Any goroutine may call it.
func (x *index) entries(n int) []entry {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.spare) < n {
		x.spare = scattered[entry](max(n, min(4*x.issued, 1<<20)))
	}
	entries := x.spare[:n:n]
	x.spare, x.issued = x.spare[n:], x.issued+n
	return entries
}

// hold adds rows, to be entered later. Any goroutine may call it.
func (x *index) hold(p page) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for rest := p.rows; len(rest) > 0; rest = rest[len(p.rows):] {
		p.rows = rest[:min(len(rest), pageRows)]
		x.pages = append(x.pages, p)
	}
}

// reserve makes room for every row held so far to have a key of its own.
func (x *index) reserve() error {
	for _, p := range x.pages[x.entered:] {
		x.keys += len(p.rows)
	}
	if len(x.pages) > maxPages || x.keys > 1<<hashBits {
		return errTooManyRows
	}
	if x.keys < len(x.slots)/5*4 {
		return nil
	}
	old := x.slots
	x.slots = scattered[atomic.Uint64](x.keys/5*8 + 16)
	for i := range old {
		if slot := old[i].Load(); slot != 0 {
			at := x.home(uint32(slot >> hashShift))
			for x.slots[at].Load() != 0 {
				at = x.after(at)
			}
			x.slots[at].Store(slot)
		}
	}
	return nil
}

func home(hash uint32, slots int) int { return int(uint64(hash) * uint64(slots) >> hashBits) }

func (x *index) home(hash uint32) int { return home(hash, len(x.slots)) }

func (x *index) after(at int) int {
	if at++; at == len(x.slots) {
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

// row returns a held row, and the next of its chain.
func (x *index) row(r ref) (row, ref) {
	p := &x.pages[r>>pageBits]
	e := &p.rows[r&(pageRows-1)]
	return row{view: p.view, bytes: p.data[e.Start:e.End], line: p.line + int(e.Line)}, ref(e.link)
}

// fetchEntry brings a held row's entry into the cache. It is far shorter than row,
// so that more of its misses overlap.
func (x *index) fetchEntry(r ref) byte { return byte(x.pages[r>>pageBits].rows[r&(pageRows-1)].link) }

// batch is how many slots are fetched together. Each is a likely cache miss,
// and the processor overlaps misses that do not depend on each other.
const batch = 64

// enter puts the rows of a page in the slots. Sources must be entered one after
// another, so that a repeat always finds its own source at the head of the chain.
func (x *index) enter(number int, sameKey func(a, b *row) bool) (fetched byte) {
	p := &x.pages[number]
	for i := range p.rows {
		if i%batch == 0 {
			fetched += x.fetchHeads(p, p.rows[i:min(i+batch, len(p.rows))])
		}
		e, self := &p.rows[i], ref(number<<pageBits|i)
		hash := e.link
		for at := x.home(hash); ; {
			var slot uint64
			at, slot = x.seek(at, hash)
			flags := slot & repeated
			if slot != 0 {
				head, _ := x.row(ref(slot))
				if own, _ := x.row(self); !sameKey(&head, &own) {
					at = x.after(at)
					continue
				}
				if head.view.source == p.view.source {
					flags = repeated
				}
			}
			e.link = uint32(slot)
			if x.slots[at].CompareAndSwap(slot, uint64(hash)<<hashShift|flags|uint64(self)) {
				break
			}
		}
	}
	return fetched
}

// fetchHeads brings into the cache the slots of some entries, and the rows that
// already have their keys.
func (x *index) fetchHeads(p *page, entries []entry) (fetched byte) {
	slots := x.slots
	for i := range entries {
		slots[home(entries[i].link, len(slots))].Load()
	}
	if !x.shared {
		return 0
	}
	var refs [batch]ref
	heads := refs[:0]
	for _, e := range entries {
		if _, slot := x.seek(x.home(e.link), e.link); slot != 0 {
			heads, fetched = append(heads, ref(slot)), fetched+touch(p.data[e.Start:e.End])
		}
	}
	return fetched + x.fetchRows(heads)
}

// fetchRows brings some held rows into the cache, and replaces each ref with the next of its chain.
func (x *index) fetchRows(refs []ref) (fetched byte) {
	var rows [batch][]byte
	for i, r := range refs {
		if r != 0 {
			var held row
			held, refs[i] = x.row(r)
			rows[i] = held.bytes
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

// unclaim forgets which keys were judged.
func (x *index) unclaim() {
	for i := range x.slots {
		if slot := x.slots[i].Load(); slot&claimed != 0 {
			x.slots[i].Store(slot &^ claimed)
		}
	}
}
