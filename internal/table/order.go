package table

import (
	"bytes"
	"encoding/binary"
)

// orderOfKind leads the ordered form of a value. Negative numbers have 1.
var orderOfKind = [...]byte{Empty: 0, Number: 2, Date: 3, Time: 4, Bool: 5, Text: 6}

// AppendOrdered appends a form of the value that sorts as bytes the way people
// sort: empty first, then numbers by size, then the rest by their text. No form
// is the start of another, so the parts of a key cannot run together.
func (v Value) AppendOrdered(dst []byte) []byte {
	if v.Kind != Number {
		dst = append(dst, orderOfKind[v.Kind])
		text := v.Text
		if composed(text) {
			return append(append(dst, text...), 0)
		}
		for zero := bytes.IndexByte(text, 0); zero >= 0; zero = bytes.IndexByte(text, 0) {
			dst = append(append(dst, text[:zero+1]...), 0xff)
			text = text[zero+1:]
		}
		return append(append(dst, text...), 0)
	}
	digits, negative := bytes.CutPrefix(v.Text, []byte("-"))
	start := len(dst)
	dst = append(dst, orderOfKind[Number])
	if whole := skipDigits(digits, 0); whole < 0xff {
		dst = append(dst, byte(whole))
	} else {
		dst = binary.BigEndian.AppendUint32(append(dst, 0xff), uint32(whole))
	}
	dst = append(append(dst, digits...), 0)
	if negative {
		dst[start] = 1
		for i := start + 1; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}
