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

// shortDecimal returns where a plain decimal of up to 16 bytes has its point, or 0.
func shortDecimal(text *window, n int) (point int) {
	sign := oneIf(text[0] == '-')
	others := nonDigits(text, uint(n)) &^ uint64(sign)
	point = bits.TrailingZeros64(others) & 15
	if others != 1<<point || text[point] != '.' || point+1 == n || text[sign]-'1' > 8 {
		return 0
	}
	return point
}

// windows returns those of two texts, if they have up to 16 bytes and room after them.
func windows(a, b []byte) (ours, theirs *window, ok bool) {
	if max(len(a), len(b)) > 16 || min(cap(a), cap(b)) < longestUsual {
		return nil, nil, false
	}
	return (*window)(a[:longestUsual]), (*window)(b[:longestUsual]), true
}

// zeroPadded reports whether two texts are one short plain decimal, with more zeros at the end of either.
func zeroPadded(a, b []byte) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	plain, padded, ok := windows(a, b)
	if !ok {
		return false
	}
	shared, whole := leadingMask(len(a)), leadingMask(len(b))
	differ := differIn(plain, padded, shared, 0) | differIn(plain, padded, shared, 8)
	differ |= differIn(&allZeros, padded, whole, 0) &^ binary.LittleEndian.Uint64(shared[:])
	differ |= differIn(&allZeros, padded, whole, 8) &^ binary.LittleEndian.Uint64(shared[8:])
	return differ == 0 && shortDecimal(plain, len(a)) > 0
}

var allZeros = window(bytes.Repeat([]byte{'0'}, longestUsual))

// withComma reports whether a text is a short plain decimal, and another of its length has a comma for its point.
func withComma(plain, local []byte) bool {
	ours, theirs, ok := windows(plain, local)
	if !ok {
		return false
	}
	point, within := shortDecimal(ours, len(plain)), leadingMask(len(plain))
	differ := [2]uint64{differIn(ours, theirs, within, 0), differIn(ours, theirs, within, 8)}
	differ[point/8&1] ^= ('.' ^ ',') << (point & 7 * 8)
	return point > 0 && differ[0]|differ[1] == 0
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
