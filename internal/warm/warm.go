// Package warm brings scattered memory into the processor's cache before it is used.
//
// Misses that do not depend on each other overlap, but only within a few hundred instructions.
// So the places are worked out first, and then loaded by a loop that does nothing else.
package warm

import "unsafe"

const (
	cacheLine = 64
	mostLines = 1024
)

// Lines are some places in memory. It keeps the latest 1024, and belongs on the stack.
type Lines struct {
	places [mostLines]*byte
	n      uint
}

func (l *Lines) add(place *byte) {
	l.places[l.n%mostLines] = place
	l.n++
}

// Add adds the start of something.
func Add[T any](l *Lines, thing *T) { l.add((*byte)(unsafe.Pointer(thing))) }

// AddShort adds all of some bytes if they are up to 128, as most rows are. Of more, it adds the middle and the ends.
func (l *Lines) AddShort(bytes []byte) {
	if n := len(bytes); n > 0 {
		l.add(&bytes[0])
		l.add(&bytes[n/2])
		l.add(&bytes[n-1])
	}
}

// AddAll adds all of some bytes.
func (l *Lines) AddAll(bytes []byte) {
	for at := 0; at < len(bytes); at += cacheLine {
		l.add(&bytes[at])
	}
}

// Load brings the places into the cache, and forgets them.
func (l *Lines) Load() {
	load(l.places[:min(l.n, mostLines)])
	l.n = 0
}

// load returns a sum and is never inlined, or the compiler would drop its loads.
//
//go:noinline
func load(places []*byte) (sum byte) { //nolint:unparam // see above
	for _, place := range places {
		sum += *place
	}
	return sum
}

// Short is AddShort and Load, for bytes that are too few to be worth collecting.
func Short(bytes []byte) {
	if n := len(bytes); n > 0 {
		load([]*byte{&bytes[0], &bytes[n/2], &bytes[n-1]})
	}
}
