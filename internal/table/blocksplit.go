package table

import (
	"bytes"
	"math/bits"
)

// BlockSplitter splits the rows of one block after another. It knows where the block's next
// quote is, so it need not look at the start of each field, and it sets only the cells that
// the projection fills. The caller may keep what it likes in the others, but not count on it.
type BlockSplitter struct {
	projection *Projection
	cells      []Cell
	data       []byte
	// quote is the place of the first quote from the start of some earlier row on.
	quote   int
	general Splitter
}

// Start makes ready for the rows of a block, which must then come in order.
func (s *BlockSplitter) Start(p *Projection, block *Block) {
	if s.projection != p {
		s.projection = p
		s.cells = Apart[Cell](p.width)
	}
	s.data = block.Data
	s.quote = -1
}

// Split returns the projected cells of a row. They are valid until the next call.
func (s *BlockSplitter) Split(span Span) []Cell {
	p := s.projection
	row := s.data[span.Start:span.End]
	if len(p.separator) != 1 {
		return s.general.Split(p, row)
	}
	start := int(span.Start)
	if s.quote < start {
		s.quote = len(s.data)
		if n := bytes.IndexByte(s.data[start:], '"'); n >= 0 {
			s.quote = start + n
		}
	}
	if s.quote == start || !s.splitUnquoted(row, s.quote-start) {
		return s.general.Split(p, row)
	}
	return s.cells
}

// splitUnquoted gives up if the row lacks a field, or has its first quote among those wanted.
func (s *BlockSplitter) splitUnquoted(row []byte, quote int) bool {
	separator, targets := s.projection.separator[0], s.projection.targets
	start := 0
	for window := 0; len(targets) > 0; window += 64 {
		if window > min(len(row), quote) {
			return false
		}
		ends := Positions(row[window:], separator) | EndBit(row[window:])
		targets, start = windowFields(row, start, window, ends, targets, s.cells)
	}
	return start <= quote+1
}

// windowFields takes the fields that end in one window, and returns the targets that
// are left. It makes no calls, so that all it uses stays in registers.
//
//go:noinline
func windowFields(row []byte, start, window int, ends uint64, targets []int32, cells []Cell) ([]int32, int) {
	for i, target := range targets {
		if ends == 0 {
			return targets[i:], start
		}
		end := window + bits.TrailingZeros64(ends)
		ends &= ends - 1
		if target >= 0 {
			cells[target].Bytes = row[start:end]
		}
		start = end + 1
	}
	return nil, start
}
