package scratch

import (
	"runtime"
	"unsafe"
)

// Pieces hands out memory that the garbage collector frees, but does not look into: to it, a million
// small linked things are then a few large ones. Whatever they point at must be in the same piece,
// or be held by the Anchor, which lasts as long as any piece is in use. It is for one goroutine.
type Pieces struct {
	Anchor any

	issued int
}

// UsualPiece is the size of all pieces but the first few, and those that must be larger.
const UsualPiece = 256<<10 - 64

// piece has its one pointer first, and the collector reads no further.
type piece[Room any] struct {
	anchor any
	room   Room
}

// Next returns a new piece of at least n zero bytes, aligned for any type. Pieces grow with demand.
func (p *Pieces) Next(n int) []byte {
	const small = 8<<10 - 64
	var room []byte
	switch {
	case n > UsualPiece:
		room = Prefault(make([]byte, n))
		runtime.AddCleanup(&room[0], func(any) {}, p.Anchor) // which holds it until then
	case n <= small && p.issued < UsualPiece/4:
		room = roomOf(&piece[[small]byte]{anchor: p.Anchor})
	default:
		room = Prefault(roomOf(&piece[[UsualPiece]byte]{anchor: p.Anchor}))
	}
	p.issued += len(room)
	return room
}

// Issued is the size of all its pieces so far.
func (p *Pieces) Issued() int { return p.issued }

func roomOf[Room any](p *piece[Room]) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&p.room)), unsafe.Sizeof(p.room))
}
