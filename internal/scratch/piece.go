package scratch

import "unsafe"

// Pieces hands out memory that the garbage collector frees, but does not look into: to it, a million
// small linked things are then a few large ones. Whatever they point at must be in the same piece,
// or be held by the Anchor, which lasts as long as any piece is in use. It is for one goroutine.
type Pieces struct {
	Anchor any

	issued int
}

// LargestRequest is the most that Next may be asked for.
const LargestRequest = 256<<10 - 64

// piece has its one pointer first, and the collector reads no further.
type piece[Room any] struct {
	anchor any
	room   Room
}

// Next returns a new piece of at least n zero bytes, aligned for any type. Pieces grow with demand.
func (p *Pieces) Next(n int) []byte {
	const small = 8<<10 - 64
	var room []byte
	if n <= small && p.issued < LargestRequest/4 {
		room = roomOf(&piece[[small]byte]{anchor: p.Anchor})
	} else {
		room = Prefault(roomOf(&piece[[LargestRequest]byte]{anchor: p.Anchor}))
	}
	p.issued += len(room)
	return room
}

// Issued is the size of all its pieces so far.
func (p *Pieces) Issued() int { return p.issued }

func roomOf[Room any](p *piece[Room]) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&p.room)), unsafe.Sizeof(p.room))
}
