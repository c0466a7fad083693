package table

import "encoding/binary"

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
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	pattern := ones * uint64(c)
	eight := func(at int) uint64 {
		word := binary.LittleEndian.Uint64(window[at:]) ^ pattern
		return ^((word&low7 + low7) | word | low7) * gather >> 56 << at
	}
	found := eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
	return found & (EndBit(text) - 1)
}

// EndBit is the bit after the last byte of text, or 0 if text has 64 bytes or more.
func EndBit(text []byte) uint64 { return 1 << uint(len(text)) }
