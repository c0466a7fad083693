package biff

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendUTF16 appends little-endian text. Half of a pair is spelled as .xlsx spells it,
// because one replacement character for them all would make different text equal.
func AppendUTF16(dst, text []byte) []byte {
	for len(text) >= 2 {
		if len(text) >= 8 && binary.LittleEndian.Uint64(text)&0xff80_ff80_ff80_ff80 == 0 {
			dst = append(dst, text[0], text[2], text[4], text[6])
			text = text[8:]
			continue
		}
		r := rune(binary.LittleEndian.Uint16(text))
		text = text[2:]
		if utf16.IsSurrogate(r) && len(text) >= 2 {
			if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(text))); pair != utf8.RuneError {
				r, text = pair, text[2:]
			}
		}
		if utf16.IsSurrogate(r) {
			dst = fmt.Appendf(dst, "_x%04X_", r)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// AppendLatin1 appends UTF-16 whose high bytes, all zero, were left out.
func AppendLatin1(dst, text []byte) []byte {
	start := 0
	for i, c := range text {
		if c >= utf8.RuneSelf {
			dst = utf8.AppendRune(append(dst, text[start:i]...), rune(c))
			start = i + 1
		}
	}
	return append(dst, text[start:]...)
}
