package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Pick returns one of a row's projected cells, in a fraction of the time that splitting takes.
// It reports false if the row must be split after all, as when a quote comes before the cell's end.
func (p *Projection) Pick(row []byte, place int) (Cell, bool) {
	if len(p.separator) != 1 {
		return Cell{}, false
	}
	field := int(p.fields[place])
	if field < 0 {
		return Cell{}, true
	}
	rest, found := skipFields(row, p.separator[0], field)
	if !found {
		return Cell{}, false
	}
	text, plain := leadingField(rest, p.separator[0])
	return Cell{Bytes: text}, plain || len(rest) == 0
}

// skipFields returns what follows so many fields. It reports false if the row has fewer, or they have a quote.
func skipFields(row []byte, separator byte, n int) (rest []byte, found bool) {
	if n == 0 {
		return row, true
	}
	for window := 0; window < len(row); window += 64 {
		ahead := Positions(row[window:], separator)
		if count := bits.OnesCount64(ahead); count < n {
			n -= count
			continue
		}
		for range n - 1 {
			ahead &= ahead - 1
		}
		end := window + bits.TrailingZeros64(ahead)
		return row[end+1:], bytes.IndexByte(row[:end], '"') < 0
	}
	return nil, false
}

// SplitBeside is Split for a row that may differ from another, whose cells are given, in just one field.
// Its other cells are then the other row's own. Only those between from and to can be different.
func (s *Splitter) SplitBeside(p *Projection, row, other []byte, cells []Cell) (own []Cell, from, to int) {
	if len(p.separator) != 1 {
		return s.Split(p, row), 0, p.width
	}
	separator := p.separator[0]
	same := sharedStart(row, other)
	start := same
	for start > 0 && row[start-1] != separator {
		start--
	}
	end, otherEnd := fieldEnd(row, same, separator), fieldEnd(other, same, separator)
	if !bytes.Equal(row[end:], other[otherEnd:]) ||
		bytes.IndexByte(row[:end], '"') >= 0 || bytes.IndexByte(other[same:otherEnd], '"') >= 0 {
		return s.Split(p, row), 0, p.width
	}
	if cap(s.cells) < p.width {
		s.cells = Apart[Cell](p.width)
	}
	own = s.cells[:0]
	own = append(own, cells...)
	field := bytes.Count(row[:start], []byte{separator})
	if field >= len(p.targets) || p.targets[field] < 0 {
		return own, 0, 0
	}
	place := int(p.targets[field])
	own[place] = Cell{Bytes: row[start:end]}
	return own, place, place + 1
}

// sharedStart counts the bytes that two texts start with alike.
func sharedStart(a, b []byte) int {
	n, at := min(len(a), len(b)), 0
	for ; at+8 <= n; at += 8 {
		if differ := binary.LittleEndian.Uint64(a[at:]) ^ binary.LittleEndian.Uint64(b[at:]); differ != 0 {
			return at + bits.TrailingZeros64(differ)/8
		}
	}
	for at < n && a[at] == b[at] {
		at++
	}
	return at
}

// fieldEnd returns the place of the first separator from some place on, or the row's end.
func fieldEnd(row []byte, from int, separator byte) int {
	if n := bytes.IndexByte(row[from:], separator); n >= 0 {
		return from + n
	}
	return len(row)
}
