package columnar

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// longestPrefix is the most bytes that pieces are found to start with.
const longestPrefix = 16

// withRoom returns data with Room more bytes, whatever they are.
func withRoom(data []byte) []byte { return slices.Grow(data, Room)[:len(data)+Room] }

// move copies n bytes, and perhaps up to Room more.
func move(to, from []byte, n int) {
	const half = Room / 2
	if n > Room {
		copy(to, from[:n])
		return
	}
	dst, src := (*[Room]byte)(to), (*[Room]byte)(from)
	*(*[half]byte)(dst[:]) = [half]byte(src[:])
	*(*[half]byte)(dst[half:]) = [half]byte(src[half:])
}

// appendPieces gives an empty piece the length 0, and any other one more than it has after the prefix.
func (e *Encoder) appendPieces(dst []byte, strip *table.Strip) []byte {
	prefix := prefixOf(strip)
	e.lengths = slices.Grow(e.lengths[:0], strip.Len())[:strip.Len()]
	e.rest = slices.Grow(e.rest[:0], len(strip.Data))
	size, least, most := gather(e.rest[:len(strip.Data)], e.lengths, strip, uint32(len(prefix)))
	dst = appendNumbers(table.AppendSized(dst, prefix), e.lengths, least, most)
	return e.texts.append(dst, e.rest[:size], e.Thorough)
}

// prefixOf returns what all the pieces that are not empty start with.
func prefixOf(strip *table.Strip) []byte {
	data, starts := strip.Data, strip.Starts
	ends := strip.Ends[:len(starts)]
	i := 0
	for i < len(starts) && starts[i] == ends[i] {
		i++
	}
	if i == len(starts) {
		return nil
	}
	first := data[starts[i]:]
	low, high := binary.LittleEndian.Uint64(first), binary.LittleEndian.Uint64(first[8:])
	var otherLow, otherHigh uint64
	shortest := uint32(longestPrefix)
	for ; i < len(starts); i++ {
		if start, end := starts[i], ends[i]; start != end {
			piece := (*[longestPrefix]byte)(data[start : start+longestPrefix])
			otherLow |= low ^ binary.LittleEndian.Uint64(piece[:])
			otherHigh |= high ^ binary.LittleEndian.Uint64(piece[8:])
			shortest = min(shortest, end-start)
		}
	}
	same := bits.TrailingZeros64(otherLow)
	if otherLow == 0 {
		same += bits.TrailingZeros64(otherHigh)
	}
	return first[:min(same/8, int(shortest))]
}

// gather puts the pieces together without their prefix. It returns their size, and the range of their lengths.
func gather(to []byte, lengths []uint32, strip *table.Strip, prefix uint32) (size int, least, most uint32) {
	data, starts, ends := strip.Data, strip.Starts[:len(lengths)], strip.Ends[:len(lengths)]
	least = largestBlock + 1
	for i := range lengths {
		var length uint32
		if start, end := starts[i]+prefix, ends[i]; starts[i] != end {
			move(to[size:], data[start:], int(end-start))
			size += int(end - start)
			length = end - start + 1
		}
		lengths[i] = length
		least, most = min(least, length), max(most, length)
	}
	return size, least, most
}

func (d *Decoder) readPieces(r *reader, n int, into *Field) error {
	var prefix [Room]byte
	prefixSize := copy(prefix[:], r.sized())
	d.lengths = r.numbers(d.lengths, n)
	rest, err := d.texts.read(r)
	if err != nil || len(r.rest) > 0 || prefixSize > longestPrefix {
		return ErrMalformed
	}
	left := len(rest)
	rest = withRoom(rest)
	size := left + n*prefixSize + Room
	data := slices.Grow(into.Data[:0], size)[:size]
	offsets := slices.Grow(into.offsets[:0], n+1)[:n+1]
	at := 0
	for i, length := range d.lengths {
		offsets[i] = uint32(at)
		if length == 0 {
			continue
		}
		own := int(length - 1)
		if left -= own; left < 0 {
			return ErrMalformed
		}
		*(*[longestPrefix]byte)(data[at:]) = [longestPrefix]byte(prefix[:])
		move(data[at+prefixSize:], rest, own)
		rest = rest[own:]
		at += prefixSize + own
	}
	if left > 0 {
		return ErrMalformed
	}
	offsets[n] = uint32(at)
	into.Data, into.offsets = data, offsets
	into.Starts, into.Ends = offsets[:n], offsets[1:]
	return nil
}
