package rules

import (
	"encoding/binary"

	"github.com/tieout-dev/tieout/internal/table"
)

// memo remembers what a lookup found for some short cells. Most lookups are of a few
// codes, and then a cell need not be read for its value each time.
type memo [256]memoEntry

type memoEntry struct {
	// low and high are the cell's bytes, and kind its length, type and format.
	low, high, kind uint64
	found           []Found
}

// entry returns that of a cell, with nothing found if it is new. A long cell has none.
func (m *memo) entry(cell *table.Cell) *memoEntry {
	const longest = 16
	n := uint(len(cell.Bytes))
	if n > longest || cap(cell.Bytes) < longest {
		return nil
	}
	window := (*[longest]byte)(cell.Bytes[:longest])
	low := binary.LittleEndian.Uint64(window[:]) & (1<<(8*n) - 1)
	high := binary.LittleEndian.Uint64(window[8:]) & (1<<(8*(max(n, 8)-8)) - 1)
	kind := uint64(n) | uint64(cell.Type)<<8 | uint64(cell.Format)<<32
	const scatter = 0x9e3779b97f4a7c15
	e := &m[(low+high*scatter)*scatter>>56]
	if e.low != low || e.high != high || e.kind != kind {
		*e = memoEntry{low: low, high: high, kind: kind}
	}
	return e
}
