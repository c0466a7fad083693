package table

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

// Amounts have uneven lengths, so a loop over their digits ends where the processor did not
// expect. These functions take eight digits at a time instead.

// leadingDigits returns the number that the first n of eight bytes spell.
func leadingDigits(eight []byte, n int) int64 {
	word := binary.LittleEndian.Uint64(eight) & (ones * 0x0f) << uint(64-8*n)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32)
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Units reads a short plain decimal as units over ten to the power of scale. It agrees with
// Parser.Value, which must be asked about any cell that it gives up on. A nil Reading is the plain one.
func (r *Reading) Units(cell *Cell) (units int64, scale int, ok bool) {
	const longest = 16
	text := cell.Bytes
	if len(text) == 0 || len(text) > longest || cell.Type > TypeNumber {
		return 0, 0, false
	}
	if r != nil && (r.Text || r.Serials || r.Spelling != Spelling{} || r.Converts() || r.Nulls.Has(text)) {
		return 0, 0, false
	}
	sign := oneIf(text[0] == '-')
	n := len(text) - sign
	var ahead *window
	if cap(text) > len(ahead) {
		ahead = (*window)(text[sign : sign+len(ahead)])
	} else {
		ahead = new(window)
		copy(ahead[:], text[sign:])
	}
	others := nonDigits(ahead, uint(n))
	point := n
	if others != 0 {
		point = bits.TrailingZeros64(others) & (longest - 1)
		scale = n - point - 1
		if others&(others-1) != 0 || ahead[point] != '.' || scale == 0 || scale >= len(powersOfTen) {
			return 0, 0, false
		}
	}
	if point == 0 || ahead[0] == '0' && point > 1 {
		return 0, 0, false
	}
	if point <= 8 {
		units = leadingDigits(ahead[:], point)
	} else {
		units = leadingDigits(ahead[:], point-8)*1e8 + leadingDigits(ahead[point-8:], 8)
	}
	units = units*powersOfTen[scale] + leadingDigits(ahead[point+1:], scale)
	return units * int64(1-2*sign), scale, true
}

// EightDigits returns the digits of a number below 1e8, a byte for each and the first in the lowest.
// Each step divides all the parts so far at once, by multiplying.
func EightDigits(n uint64) uint64 {
	word := n/1e4 | n%1e4<<32
	hundreds := word * 10486 >> 20 & 0x0000007f0000007f
	word = hundreds | (word-100*hundreds)<<16
	tens := word * 103 >> 10 & 0x000f000f000f000f
	return tens | (word-10*tens)<<8
}

// AppendUnits appends units over ten to the power of scale, as the shortest plain decimal.
func AppendUnits(dst []byte, units int64, scale int) []byte {
	size := uint64(max(units, -units))
	if size >= 1e16 || scale >= len(powersOfTen) {
		return appendManyUnits(dst, units, scale)
	}
	const room = 32
	dst = slices.Grow(dst, room)
	out := dst[len(dst) : len(dst)+room]
	out[0] = '-'
	at := oneIf(units < 0)
	high, low := EightDigits(size/1e8), EightDigits(size%1e8)
	// The digits before the point move to the end of the two words, and those after it to a third.
	shift := uint(8 * scale)
	fraction := low >> (64 - shift)
	low = low<<shift | high>>(64-shift)
	high <<= shift
	if high != 0 {
		skipped := bits.TrailingZeros64(high) / 8
		binary.LittleEndian.PutUint64(out[at:], high>>(8*skipped)|zeros)
		binary.LittleEndian.PutUint64(out[at+8-skipped:], low|zeros)
		at += 16 - skipped
	} else {
		skipped := bits.TrailingZeros64(low|1<<56) / 8
		binary.LittleEndian.PutUint64(out[at:], low>>(8*skipped)|zeros)
		at += 8 - skipped
	}
	out[at] = '.'
	binary.LittleEndian.PutUint64(out[at+1:], fraction|zeros)
	decimals := (bits.Len64(fraction) + 7) / 8
	return dst[:len(dst)+at+decimals+oneIf(decimals > 0)]
}

func appendManyUnits(dst []byte, units int64, scale int) []byte {
	var parser Parser
	digits := strconv.AppendUint(nil, uint64(max(units, -units)), 10)
	return append(dst, parser.shifted(units < 0, digits, nil, -scale)...)
}
