package workbook

import (
	"math"
	"strconv"
)

// significant is how many digits of a number a spreadsheet shows. Further ones
// are the noise of binary arithmetic.
const significant = 15

// AppendNumber appends a stored number as a minimal plain decimal, and reports
// whether it is a number.
func AppendNumber(dst, literal []byte) ([]byte, bool) {
	if plain := asWritten(literal); plain != nil {
		return append(dst, plain...), true
	}
	f, ok := parseFloat(literal)
	switch {
	case !ok:
		return dst, false
	case f == 0:
		return append(dst, '0'), true
	case f != math.Trunc(f):
		var digits [32]byte
		f, _ = parseFloat(strconv.AppendFloat(digits[:0], f, 'e', significant-1, 64))
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64), true
}

// asWritten returns a plain decimal without its trailing zeros, or nil if it
// needs more than that.
func asWritten(literal []byte) []byte {
	first := 0
	if len(literal) > 0 && literal[0] == '-' {
		first = 1
	}
	point := -1
	for i := first; i < len(literal); i++ {
		if c := literal[i]; c-'0' > 9 {
			if c != '.' || point >= 0 {
				return nil
			}
			point = i
		}
	}
	end := len(literal)
	if point < 0 {
		point = end
	}
	for end > point && (literal[end-1] == '0' || literal[end-1] == '.') {
		end--
	}
	if point == first || literal[first] == '0' && (point > first+1 || first == 1 && end == point) {
		return nil // .5, 007 or -0
	}
	if end > point && end-first > significant+1 {
		return nil
	}
	return literal[:end]
}

// parseFloat reads a finite decimal number.
func parseFloat(literal []byte) (float64, bool) {
	for _, c := range literal {
		// ParseFloat would also take NaN, Inf, hexadecimal and underscores.
		if c > '9' && c|0x20 != 'e' {
			return 0, false
		}
	}
	f, err := strconv.ParseFloat(string(literal), 64)
	return f, err == nil
}
