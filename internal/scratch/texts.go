package scratch

import (
	"runtime"
	"slices"
)

// StoreOf returns a store that gives back its pages by itself, and is closed once nothing refers to its owner.
func StoreOf[T any](owner *T) *Store {
	s := &Store{}
	s.DropPagesPeriodically()
	runtime.AddCleanup(owner, (*Store).Close, s)
	return s
}

// Texts are numbered from 0, in the order in which they are added. Those that come once memory is short
// go to disk. The zero Texts is ready. Any number of goroutines may read while none adds.
type Texts struct {
	// Open ends with the next text. Append to it, and call End.
	Open []byte
	// pieces are what Open held before, and start is where the next text starts in it.
	pieces [][]byte
	start  int
	// places go by number: first the full chunks, and then the latest.
	places [][]textPlace
	latest []textPlace
	store  *Store
}

// textPlace is in a piece, or in Open if that has yet to become the piece.
type textPlace struct{ piece, start, end uint32 }

const (
	textPieceSize = 256 << 10
	placesInChunk = 1 << 14
)

// Len is the number of texts.
func (t *Texts) Len() int { return len(t.places)*placesInChunk + len(t.latest) }

// End makes the next text of what was appended since the last. If the disk fails, it says so and keeps it in memory.
func (t *Texts) End() (err error) {
	t.latest = append(t.latest, textPlace{uint32(len(t.pieces)), uint32(t.start), uint32(len(t.Open))})
	t.start = len(t.Open)
	if len(t.Open) >= textPieceSize {
		t.pieces, err = appendKept(t, t.pieces, t.Open)
		t.Open = t.Open[:0]
		t.start = 0
	}
	if len(t.latest) < placesInChunk {
		return err
	}
	places, placesErr := appendKept(t, t.places, t.latest)
	t.places = places
	t.latest = t.latest[:0]
	if err != nil {
		return err
	}
	return placesErr
}

func appendKept[T any](t *Texts, all [][]T, items []T) ([][]T, error) {
	if t.store == nil && Short() {
		t.store = StoreOf(t)
	}
	if t.store == nil {
		return append(all, slices.Clone(items)), nil
	}
	kept, err := Keep(t.store, items)
	if err != nil {
		kept = slices.Clone(items)
	}
	return append(all, kept), err
}

// At returns a text. It is valid until another is added, and while something refers to t.
func (t *Texts) At(n int) []byte {
	chunk, piece := t.latest, t.Open
	if c := uint(n) / placesInChunk; c < uint(len(t.places)) {
		chunk = t.places[c]
	}
	place := chunk[uint(n)%placesInChunk]
	if uint(place.piece) < uint(len(t.pieces)) {
		piece = t.pieces[place.piece]
	}
	return piece[place.start:place.end]
}
