package table

import "bytes"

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
	ends := s.general.separators(row, p.separator[0], len(p.targets))
	if n := len(p.targets); n == 0 || len(ends) < n || start+int(ends[n-1]) > s.quote {
		return s.general.splitAt(p, row, ends)
	}
	pickFields(row, ends, p.wanted, s.cells)
	return s.cells
}

// pickFields makes no calls, so that all it uses stays in registers.
//
//go:noinline
func pickFields(row []byte, ends []uint32, wanted []wantedField, cells []Cell) {
	for _, w := range wanted {
		start, end := 0, int(ends[w.field])
		if w.field > 0 {
			start = int(ends[w.field-1]) + 1
		}
		if start < len(row) {
			cells[w.place].Bytes = piece(row, start, end)
		} else {
			cells[w.place].Bytes = nil
		}
	}
}
