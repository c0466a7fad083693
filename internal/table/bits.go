package table

import (
	"bytes"
	"encoding/binary"
)

const ones = 0x0101010101010101

// Positions has a bit for each c among the first 64 bytes of text. Fields are
// short and uneven, so finding them all without a branch beats a search for each.
func Positions(text []byte, c byte) uint64 {
	var window *[64]byte
	if cap(text) >= len(window) {
		window = (*[64]byte)(text[:len(window)])
	} else {
		window = new([64]byte)
		copy(window[:], text)
	}
	return positionsIn(window, c) & (EndBit(text) - 1)
}

func positionsIn(window *[64]byte, c byte) uint64 {
	return gatherEqual(window, ones*uint64(c), ones*0x7f, tops, 0x0002040810204081)
}

// gatherEqual is given its constants, since the compiler would otherwise load each anew for every word.
//
//go:noinline
func gatherEqual(window *[64]byte, pattern, low7, tops, gather uint64) uint64 {
	others := func(at int) uint64 {
		word := binary.LittleEndian.Uint64(window[at:]) ^ pattern
		return ((word&low7 + low7) | word) & tops * gather >> 56 << at
	}
	return ^(others(0) | others(8) | others(16) | others(24) | others(32) | others(40) | others(48) | others(56))
}

// EndBit is the bit after the last byte of text, or 0 if text has 64 bytes or more.
func EndBit(text []byte) uint64 { return 1 << uint(len(text)) }

// composed reports whether text of eight bytes or more has no control characters, and none from
// U+0300 on, where combining marks start. Such text is in NFC.
func composed(text []byte) bool {
	if len(text) < 8 {
		return false
	}
	others := func(eight []byte) uint64 { return uncomposed(binary.LittleEndian.Uint64(eight)) }
	seen := others(text[len(text)-8:])
	for ; len(text) > 8; text = text[8:] {
		seen |= others(text)
	}
	return seen&tops == 0
}

// uncomposed sets the top bit of each byte that composed does not allow, and leaves the other bits as they come.
func uncomposed(word uint64) uint64 {
	low := word & (ones * 0x7f)
	return ^(low+ones*(0x80-' '))&^word | (low+ones*(0x100-0xcc))&word
}

// SameBytes is bytes.Equal for texts that are likely to be equal, and whose lengths vary. It
// compares pieces that overlap, where a loop would end when the processor did not expect.
func SameBytes(a, b []byte) bool {
	const small, large = 16, 64
	n := len(a)
	switch {
	case n != len(b):
		return false
	case n < small || n > 2*large:
		return bytes.Equal(a, b)
	case n > large:
		return bytes.Equal(a[:large], b[:large]) && bytes.Equal(a[n-large:], b[n-large:])
	}
	differ := func(at int) uint64 {
		x, y := (*[small]byte)(a[at:]), (*[small]byte)(b[at:])
		first := binary.LittleEndian.Uint64(x[:]) ^ binary.LittleEndian.Uint64(y[:])
		return first | (binary.LittleEndian.Uint64(x[8:]) ^ binary.LittleEndian.Uint64(y[8:]))
	}
	last := n - small
	return differ(0)|differ(min(small, last))|differ(min(2*small, last))|differ(last) == 0
}

// SurelyIdentical has a bit for each of the first 64 places at which two rows of cells have
// identical short ones. It makes no calls, so that all it uses stays in registers.
//
//go:noinline
func SurelyIdentical(a, b []Cell) (places uint64) {
	a = a[:min(len(a), 64)]
	b = b[:len(a)]
	for i := range a {
		x, y := &a[i], &b[i]
		n := len(x.Bytes)
		if n != len(y.Bytes) || n > longestUsual {
			continue
		}
		differ := uint64(x.Type^y.Type) | uint64(x.Format^y.Format)
		if min(cap(x.Bytes), cap(y.Bytes)) < longestUsual {
			differ |= uint64(n)
		} else {
			ours, theirs, within := (*window)(x.Bytes[:longestUsual]), (*window)(y.Bytes[:longestUsual]), leadingMask(n)
			differ |= differIn(ours, theirs, within, 0) | differIn(ours, theirs, within, 8)
			if n > 16 {
				differ |= differIn(ours, theirs, within, 16) | differIn(ours, theirs, within, 24)
			}
		}
		places |= uint64(oneIf(differ == 0)) << (i & 63)
	}
	return places
}
