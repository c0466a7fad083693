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
	if !ok {
		return dst, false
	}
	return AppendFloat(dst, f), true
}

// AppendFloat appends a finite number as a minimal plain decimal.
func AppendFloat(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case size < 1e15 && f == float64(int64(f)):
		return strconv.AppendInt(dst, int64(f), 10)
	case size < 1e15 && size >= 1e-7:
		if f < 0 {
			dst = append(dst, '-')
		}
		digits, decimals := shownDigits(size)
		return appendDecimal(dst, digits, decimals)
	case f != math.Trunc(f):
		var digits [32]byte
		f, _ = parseFloat(strconv.AppendFloat(digits[:0], f, 'e', significant-1, 64))
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

// tens are the powers of ten that a float64 holds exactly.
var tens = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// shownDigits rounds a number from 1e-7 up to 1e15 to its significant digits,
// exactly as strconv does, but several times as fast.
func shownDigits(f float64) (digits uint64, decimals int) {
	// 1233/4096 is log10(2), so the estimate is right or one too many.
	exponent := int(math.Float64bits(f)>>52) - 1023
	decimals = significant - 1 - exponent*1233>>12
	if f*tens[decimals] >= 1e15 {
		decimals--
	}
	scaled := float64(f * tens[decimals]) // The conversion keeps the compiler from fusing the product.
	digits = uint64(int64(scaled))
	rest := scaled - float64(int64(digits))
	if rest == 0.5 {
		// Only here can the product's own rounding have tipped the balance.
		lost := math.FMA(f, tens[decimals], -scaled)
		if lost > 0 || lost == 0 && digits%2 == 1 {
			digits++
		}
	} else if rest > 0.5 {
		digits++
	}
	return digits, decimals
}

// appendDecimal appends digits with a point before the last so many, and no zeros after those.
func appendDecimal(dst []byte, digits uint64, decimals int) []byte {
	if decimals >= 8 && digits%1e8 == 0 {
		digits, decimals = digits/1e8, decimals-8
	}
	if decimals >= 4 && digits%1e4 == 0 {
		digits, decimals = digits/1e4, decimals-4
	}
	for decimals > 0 && digits%10 == 0 {
		digits, decimals = digits/10, decimals-1
	}
	var text [24]byte
	at := len(text)
	for ; decimals >= 2; decimals -= 2 {
		at -= 2
		appendPair(text[:at], int(digits%100))
		digits /= 100
	}
	if decimals == 1 {
		at--
		text[at] = '0' + byte(digits%10)
		digits /= 10
	}
	dst = strconv.AppendUint(dst, digits, 10)
	if at == len(text) {
		return dst
	}
	return append(append(dst, '.'), text[at:]...)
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
