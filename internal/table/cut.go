package table

import (
	"encoding/binary"
	"slices"
)

// MostPieces bounds the memory of a Cutter.
const MostPieces = 1 << 19

// RowsPerCut is how many rows of so many fields may be cut at once.
func RowsPerCut(fields int) int { return max(1, MostPieces/(fields+1)) }

// FieldsFor is how many fields must be cut to reach some columns, given the Fields of a part.
func FieldsFor(fields, columns []int) (n int) {
	for _, c := range columns {
		n = max(n, fields[c]+1)
	}
	return n
}

// Cutter cuts rows into strips, for work that goes column by column. Neighbouring cells of a column
// are alike, so that takes the same branches again and again, where work on a row cannot.
type Cutter struct {
	Splitter
	strips []Strip
	// bounds has the start of every row, then where each has its first field end, and so on.
	bounds []uint32
}

// Cut returns a strip for each of the first fields of some rows, and one more with the rest of
// each row. The pieces of a row add up to it, byte for byte. The strips are valid until the next call.
func (c *Cutter) Cut(separator string, fields int, data []byte, rows []Span) []Strip {
	n := len(rows)
	c.bounds = slices.Grow(c.bounds[:0], (fields+2)*n)[:(fields+2)*n]
	for i, span := range rows {
		c.bounds[i], c.bounds[(fields+1)*n+i] = span.Start, span.End
	}
	c.strips = c.strips[:0]
	for f := range fields + 1 {
		starts, ends := c.bounds[f*n:(f+1)*n], c.bounds[(f+1)*n:(f+2)*n]
		c.strips = append(c.strips, Strip{Data: data, Starts: starts, Ends: ends, Separator: separator, First: f == 0})
	}
	if separator == "" {
		for i, span := range rows {
			cutPacked(data[:span.End], int(span.Start), c.bounds[n+i:max(n+i, (fields+1)*n)], n)
		}
		return c.strips
	}
	// So many rows stay in the nearest cache from one field to the next.
	const tile = 128
	rowEnds := c.strips[fields].Ends
	for from := 0; from < n; from += tile {
		for f := range fields {
			c.findEnds(&c.strips[f], from, rowEnds[:min(from+tile, n)])
		}
	}
	return c.strips
}

// cutPacked writes where the fields of a row end, a stride apart. The row is the data from a place on.
func cutPacked(data []byte, at int, ends []uint32, stride int) {
	to, end := 0, uint32(at)
	for at < len(data) && to < len(ends) {
		tag := data[at]
		var n int
		n, at = uvarint(data, at+1)
		if tag == gapTag {
			for ; n > 0 && to < len(ends); n-- {
				ends[to] = end
				to += stride
			}
			continue
		}
		if tag&hasFormat != 0 {
			n, at = uvarint(data, at)
		}
		at += n
		end = uint32(at)
		ends[to] = end
		to += stride
	}
	for ; to < len(ends); to += stride {
		ends[to] = end
	}
}

// findEnds fills in those of a delimited strip, from one row to the last whose end is given.
func (c *Cutter) findEnds(strip *Strip, from int, rowEnds []uint32) {
	for i := from; ; i++ {
		if len(strip.Separator) == 1 {
			i = strip.findUnquotedEnds(i, rowEnds)
		}
		if i == len(rowEnds) {
			return
		}
		end := int(rowEnds[i])
		if start := int(strip.Starts[i] + strip.lead()); start < end {
			c.unescaped = c.unescaped[:0]
			_, end = c.field(strip.Data[:end], start, strip.Separator)
		}
		strip.Ends[i] = uint32(end)
	}
}

// findUnquotedEnds stops at a field that may be quoted, or is near the end of the data.
// It makes no calls, so that all it uses stays in registers.
//
//go:noinline
func (s *Strip) findUnquotedEnds(from int, rowEnds []uint32) (stop int) {
	const word, places = 8, 0x0001020304050607
	data, starts, ends := s.Data, s.Starts[:len(rowEnds)], s.Ends[:len(rowEnds)]
	pattern, lead, last := ones*uint64(s.Separator[0]), uint(s.lead()), len(data)-word
	for i := uint(from); i < uint(len(rowEnds)); i++ {
		at := uint(starts[i]) + lead
		if int(at) > last || data[at]|('"'^' ') == '"' {
			return int(i)
		}
		for {
			other := binary.LittleEndian.Uint64(data[at:at+word]) ^ pattern
			// The lowest bit is that of the first separator.
			if found := (other - ones) &^ other & tops; found != 0 {
				at += uint(found & -found >> 7 * places >> 56)
				break
			}
			if at += word; at >= uint(rowEnds[i]) {
				break
			}
			if int(at) > last {
				return int(i)
			}
		}
		ends[i] = min(uint32(at), rowEnds[i])
	}
	return len(rowEnds)
}
