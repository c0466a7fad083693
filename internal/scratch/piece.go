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
const LargestRequest = 256 << 10

// piece has its one pointer first, and the collector reads no further.
type piece[Room any] struct {
	anchor any
	room   Room
}

// Next returns a new piece of at least n zero bytes, aligned for any type. Pieces grow with demand.
func (p *Pieces) Next(n int) []byte {
	const small, large, largest = 8<<10 - 64, 4*hugePage - 64, 16*hugePage - 64
	var room []byte
	switch {
	case n <= small && p.issued < LargestRequest/4:
		room = roomOf(&piece[[small]byte]{anchor: p.Anchor})
	case p.issued < hugePage || Short():
		room = roomOf(&piece[[LargestRequest]byte]{anchor: p.Anchor})
	case p.issued < large || Shares(64*largest) > 1:
		room = onHugePages(roomOf(&piece[[large]byte]{anchor: p.Anchor}))
	default:
		room = onHugePages(roomOf(&piece[[largest]byte]{anchor: p.Anchor}))
	}
	p.issued += len(room)
	return room
}

func roomOf[Room any](p *piece[Room]) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&p.room)), unsafe.Sizeof(p.room))
}

// onHugePages asks for those. The ends of the room stay on small ones, which take far longer to fill.
func onHugePages(room []byte) []byte {
	adviseHuge(room[-uintptr(unsafe.Pointer(&room[0]))%hugePage:])
	return room
}
