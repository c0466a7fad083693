package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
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
	// places has those of one row's separators, in two bytes each.
	places []byte
}

// Cut returns a strip for each of the first fields of some rows, and one more with the rest of
// each row. The pieces of a row add up to it, byte for byte. The strips are valid until the next call.
func (c *Cutter) Cut(separator string, fields int, data []byte, rows []Span) []Strip {
	n := len(rows)
	c.bounds = slices.Grow(c.bounds[:0], (fields+2)*n)[:(fields+2)*n]
	for i, span := range rows {
		c.bounds[i], c.bounds[(fields+1)*n+i] = span.Start, span.End
		row := rowCut{bytes: data[span.Start:span.End], offset: span.Start, bounds: c.bounds[:(fields+1)*n], stride: n}
		if separator == "" {
			row.packed(n + i)
		} else {
			c.delimited(&row, n+i, separator, fields)
		}
	}
	c.strips = c.strips[:0]
	for f := range fields + 1 {
		starts, ends := c.bounds[f*n:(f+1)*n], c.bounds[(f+1)*n:(f+2)*n]
		c.strips = append(c.strips, Strip{Data: data, Starts: starts, Ends: ends, Separator: separator, First: f == 0})
	}
	return c.strips
}

// rowCut is a row that is being cut. The ends of its fields go into bounds, a stride apart.
type rowCut struct {
	bytes  []byte
	offset uint32
	bounds []uint32
	stride int
}

// packed writes the ends of the fields from bounds[to] on.
func (r *rowCut) packed(to int) {
	row, end := r.bytes, 0
	for at := 0; at < len(row) && to < len(r.bounds); {
		tag := row[at]
		var n int
		n, at = uvarint(row, at+1)
		if tag == gapTag {
			for ; n > 0 && to < len(r.bounds); n-- {
				r.bounds[to] = r.offset + uint32(end)
				to += r.stride
			}
			continue
		}
		if tag&hasFormat != 0 {
			n, at = uvarint(row, at)
		}
		at += n
		end = at
		r.bounds[to] = r.offset + uint32(end)
		to += r.stride
	}
	for ; to < len(r.bounds); to += r.stride {
		r.bounds[to] = r.offset + uint32(end)
	}
}

func (c *Cutter) delimited(r *rowCut, to int, separator string, fields int) {
	var places []byte
	if len(separator) == 1 {
		places = c.separatorPlaces(r.bytes, separator[0], fields)
	}
	for start := 0; ; {
		to, start, places = r.unquoted(to, start, places)
		if to >= len(r.bounds) {
			return
		}
		end := len(r.bytes)
		if start < end {
			c.unescaped = c.unescaped[:0]
			_, end = c.field(r.bytes, start, separator)
		}
		r.bounds[to] = r.offset + uint32(end)
		to += r.stride
		start = end + len(separator)
		for len(places) > 0 && int(binary.LittleEndian.Uint16(places)) <= end {
			places = places[2:]
		}
	}
}

// unquoted cuts up to a field that may be quoted. It makes no calls, so that all it uses stays in registers.
//
//go:noinline
func (r *rowCut) unquoted(to, start int, places []byte) (int, int, []byte) {
	row, bounds, offset, stride := r.bytes, r.bounds, r.offset, r.stride
	at := 0
	for ; uint(to) < uint(len(bounds)) && at+1 < len(places); at += 2 {
		if uint(start) < uint(len(row)) && (row[start] == '"' || row[start] == ' ') {
			break
		}
		end := min(int(places[at])|int(places[at+1])<<8, len(row))
		bounds[to] = offset + uint32(end)
		to += stride
		start = end + 1
	}
	return to, start, places[at:]
}

// bitPlaces has, for each byte, the places of its bits in eight lanes of 16 bits, and how many bytes those take.
type bitPlaces struct {
	lanes [256][2]uint64
	size  [256]uint8
}

var placesOfBits = sync.OnceValue(func() *bitPlaces {
	var p bitPlaces
	for b := range p.lanes {
		for rest, lane := uint(b), 0; rest != 0; rest, lane = rest&(rest-1), lane+1 {
			p.lanes[b][lane/4] |= uint64(bits.TrailingZeros(rest)) << (lane % 4 * 16)
			p.size[b] += 2
		}
	}
	return &p
})

// separatorPlaces returns the places of a row's separators, quoted or not, and then some at or past
// its end. It may stop once it has somewhat more than are wanted, or give none.
func (c *Cutter) separatorPlaces(row []byte, separator byte, wanted int) []byte {
	const word, lanes = 8, 0x0001000100010001
	const low7, gather = ones * 0x7f, 0x0002040810204081
	if len(row) > math.MaxUint16-word || cap(row)-len(row) < word {
		return nil
	}
	enough := 2 * (wanted + wanted/4 + 1)
	if len(c.places) < enough+2*word {
		c.places = Apart[byte](enough + 2*word)
	}
	known, places, text := placesOfBits(), c.places, row[:len(row)+word]
	pattern := ones * uint64(separator)
	size, at := 0, 0
	for ; at < len(row) && size < enough; at += word {
		other := binary.LittleEndian.Uint64(text[at:at+word]) ^ pattern
		found := uint8(^((other&low7 + low7) | other | low7) * gather >> 56)
		room := (*[2 * word]byte)(places[size : size+2*word])
		binary.LittleEndian.PutUint64(room[:], known.lanes[found][0]+uint64(at)*lanes)
		binary.LittleEndian.PutUint64(room[word:], known.lanes[found][1]+uint64(at)*lanes)
		size += int(known.size[found])
	}
	if at < len(row) {
		return places[:size]
	}
	return binary.LittleEndian.AppendUint16(places[:size], uint16(len(row)))
}
