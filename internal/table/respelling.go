package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"time"
)

// Respelling is how two text files spell a column. Where they differ in that, so does nearly every
// cell, and the usual ones can be seen to be equal in a fraction of the time that their values take.
type Respelling [2]Spelling

// NewRespelling reports false unless the readings do no more than spell numbers and dates.
func NewRespelling(a, b *Reading) (Respelling, bool) {
	onlySpells := func(r *Reading) bool {
		return r.Spelling.Extras == 0 && !r.Text && r.Nulls == "" && !r.Serials && !r.Converts()
	}
	return Respelling{a.Spelling, b.Spelling}, onlySpells(a) && onlySpells(b)
}

// Equal returns the kind of two cells that surely have one value, and otherwise Empty.
func (r *Respelling) Equal(a, b *Cell) Kind {
	x, y := a.Bytes, b.Bytes
	ours, theirs := &r[0], &r[1]
	switch {
	case a.Type != Untyped || b.Type != Untyped:
		return Empty
	case len(x) != len(y):
		if ours.hasPoint() && theirs.hasPoint() && zeroPadded(x, y) {
			return Number
		}
		return Empty
	case ours.hasPoint() && theirs.Decimal == DecimalComma && withComma(x, y),
		theirs.hasPoint() && ours.Decimal == DecimalComma && withComma(y, x):
		return Number
	case reordered(x, y, theirs.Dates), reordered(y, x, ours.Dates):
		return Date
	}
	return Empty
}

func (s *Spelling) hasPoint() bool { return s.Decimal <= DecimalPoint }

func isPlainDecimal(text []byte) bool {
	shape := usualNumber(text)
	return shape == PlainPoint || shape == PointOrMark
}

// zeroPadded reports whether two texts are one plain decimal, with more zeros at the end of either.
func zeroPadded(a, b []byte) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 || !bytes.Equal(a, b[:len(a)]) {
		return false
	}
	for _, c := range b[len(a):] {
		if c != '0' {
			return false
		}
	}
	return isPlainDecimal(a)
}

// withComma reports whether a text is a short plain decimal, and another of its length has a comma for its point.
func withComma(plain, local []byte) bool {
	const longest = 16
	n := uint(len(plain))
	if n-1 >= longest || cap(plain) < longestUsual || cap(local) < longestUsual {
		return false
	}
	ours, theirs := (*window)(plain[:longestUsual]), (*window)(local[:longestUsual])
	sign := oneIf(ours[0] == '-')
	others := nonDigits(ours, n) &^ uint64(sign)
	point := uint(bits.TrailingZeros64(others)) % longest
	if others != 1<<point || ours[point] != '.' || point+1 == n || ours[sign]-'1' > 8 {
		return false
	}
	var differ [2]uint64
	for half := range differ {
		within := binary.LittleEndian.Uint64(leadingMask(int(n))[8*half:]) >> 7 * 0xff
		differ[half] = (binary.LittleEndian.Uint64(ours[8*half:]) ^ binary.LittleEndian.Uint64(theirs[8*half:])) & within
	}
	differ[point/8] ^= ('.' ^ ',') << (point % 8 * 8)
	return differ[0]|differ[1] == 0
}

// reordered reports whether a text is an ISO date, and another of its length has that day in some order.
func reordered(iso, local []byte, order DateOrder) bool {
	if len(iso) != len(time.DateOnly) || order != DayFirst && order != MonthFirst {
		return false
	}
	day, month := local[:2], local[3:5]
	if order == MonthFirst {
		day, month = month, day
	}
	same := [4]byte(iso) == [4]byte(local[6:]) && [2]byte(iso[5:]) == [2]byte(month) && [2]byte(iso[8:]) == [2]byte(day)
	return same && local[2] == local[5] && isDateMark(local[2]) && iso[4] == '-' && usualDate(iso) == PlainDate
}
