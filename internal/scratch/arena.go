package scratch

// Arena hands out bytes that the garbage collector frees in large pieces, which are
// quicker to fill. The zero Arena is ready, for one goroutine.
type Arena struct {
	spare  []byte
	issued int
}

// Room returns an empty slice with room for at least n bytes. Say with Take how many were used.
func (a *Arena) Room(n int) []byte {
	const largestPiece = 1 << 20
	if len(a.spare) >= n {
		return a.spare[:0]
	}
	size := max(n, min(a.issued, largestPiece))
	if size > n && Short() {
		size = n
	}
	a.spare = Prefault(make([]byte, size))
	return a.spare[:0]
}

// Take gives away the first n bytes of the room, or all of it if it had fewer.
func (a *Arena) Take(n int) {
	a.spare = a.spare[min(n, len(a.spare)):]
	a.issued += n
}

// Copy returns a copy of some bytes.
func (a *Arena) Copy(bytes []byte) []byte {
	kept := append(a.Room(len(bytes)), bytes...)
	a.Take(len(kept))
	return kept[:len(kept):len(kept)]
}
