package table

import (
	"bytes"
	"encoding/binary"
)

// These tests look at a cell eight bytes at a time. They all inline, so the loops that use them make no calls.

// longestUsual is how many bytes of a cell are looked at in one go.
const longestUsual = 32

// window is the memory from a cell's start on, which may run past its end.
type window = [longestUsual]byte

const zeros, tops = ones * '0', ones * 0x80

// ShortText is how many bytes MoveShort moves.
const ShortText = longestUsual

// MoveShort copies ShortText bytes. In halves, that takes no call.
func MoveShort(to, from []byte) {
	type half = [ShortText / 2]byte
	*(*half)(to) = half(from)
	*(*half)(to[ShortText/2:]) = half(from[ShortText/2:])
}

// nonDigits has a bit for each of the first n bytes that is no digit. Those after the 16th all count as none.
func nonDigits(text *window, n uint) uint64 {
	const low7, gather, unread = ones * 0x7f, 0x0002040810204081, ^uint64(0xffff)
	low, high := binary.LittleEndian.Uint64(text[:])^zeros, binary.LittleEndian.Uint64(text[8:])^zeros
	low = ((low&low7 + ones*(0x7f-9)) | low) &^ low7 * gather >> 56
	high = ((high&low7 + ones*(0x7f-9)) | high) &^ low7 * gather >> 56
	return (low | high<<8 | unread) & (1<<(n&63) - 1)
}

// leadingBytes has, from 32-n on, a mask for n bytes.
var leadingBytes = [64]byte(append(bytes.Repeat([]byte{0xff}, 32), make([]byte, 32)...))

// leadingMask picks the first n bytes of a window.
func leadingMask(n int) *window { return (*window)(leadingBytes[longestUsual-n:]) }

// differIn has the bits in which two windows differ, among eight bytes and within a mask.
func differIn(a, b, within *window, at int) uint64 {
	differ := binary.LittleEndian.Uint64(a[at:]) ^ binary.LittleEndian.Uint64(b[at:])
	return differ & binary.LittleEndian.Uint64(within[at:])
}

// figureBytes is not zero if one of eight bytes that a mask picks may be part of a figure: it is a
// digit or a dash, or starts a character of three bytes, as a wide digit and the minus sign do.
func figureBytes(eight, mask []byte) uint64 {
	word := binary.LittleEndian.Uint64(eight)
	return (digitsAndDashes(word) | word&(word<<1)&(word<<2)) & binary.LittleEndian.Uint64(mask) & tops
}

// digitsAndDashes sets the top bit of each byte that is one, and leaves the other bits as they come.
func digitsAndDashes(word uint64) uint64 {
	low := word & (ones * 0x7f)
	return ^(((low^zeros)+ones*(0x80-10))&((low^(ones*'-'))+ones*0x7f) | word)
}

// dateMarks are the nonDigits of an ISO date.
const dateMarks = 1<<4 | 1<<7

// isUsualDay reports whether a text with the dateMarks is an ISO date that every year has.
func isUsualDay(text *window) bool {
	month := (text[5]-'0')*10 + text[6] - '0'
	day := (text[8]-'0')*10 + text[9] - '0'
	return text[4] == '-' && text[7] == '-' && day-1 < daysInUsualYear[min(month, 15)]
}

var daysInUsualYear = [16]byte{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
