package workbook

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
)

// significant is how many digits of a number a spreadsheet shows. Further ones
// are the noise of binary arithmetic.
const significant = 15

// AppendStored appends a stored number as the date or time that it shows, or else as a number.
// It reports whether it is either.
func AppendStored(dst, literal []byte, shows Display, from1904 bool) ([]byte, table.Type, bool) {
	var ok bool
	if shows != AsNumber {
		if dst, ok = AppendSerial(dst, literal, shows, from1904); ok {
			return dst, table.TypeDate, true
		}
	}
	dst, ok = AppendNumber(dst, literal)
	return dst, table.TypeNumber, ok
}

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
	case f == 0:
		return append(dst, '0')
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
	if rest != 0.5 {
		return digits + uint64(int64(2*rest)), decimals
	}
	// Only here can the product's own rounding have tipped the balance.
	if lost := math.FMA(f, tens[decimals], -scaled); lost > 0 || lost == 0 && digits%2 == 1 {
		digits++
	}
	return digits, decimals
}

// appendDecimal appends 15 or 16 digits with a point before the last so many, and no needless zeros.
// Lengths vary from cell to cell, so it writes more bytes than it needs instead of looping.
func appendDecimal(dst []byte, digits uint64, decimals int) []byte {
	const room = 40
	high, low := table.EightDigits(digits/1e8), table.EightDigits(digits%1e8)
	// These count among the 16 digits. The point may lie before them all.
	first, point, end := bits.TrailingZeros64(high)/8, 16-decimals, 16-bits.LeadingZeros64(low)/8
	if low == 0 {
		end -= bits.LeadingZeros64(high) / 8
	}
	at := len(dst)
	dst = slices.Grow(dst, room)[:at+room]
	if point <= first {
		copy(dst[at:], "0.00000000")
		at += 2 + first - point
		putDigits(dst[at:], high, low, first)
		return dst[:at+end-first]
	}
	putDigits(dst[at:], high, low, first)
	at += point - first
	if end <= point {
		return dst[:at]
	}
	dst[at] = '.'
	putDigits(dst[at+1:], high, low, point)
	return dst[:at+1+end-point]
}

// putDigits writes two groups of table.EightDigits as text, without the first so many.
func putDigits(dst []byte, high, low uint64, skipped int) {
	const zeros = 0x30303030_30303030
	shift := 8 * uint(skipped) // A shift by 64 or more gives 0, and so does one that wraps below 0.
	binary.LittleEndian.PutUint64(dst, zeros|high>>shift|low<<(64-shift)|low>>(shift-64))
	binary.LittleEndian.PutUint64(dst[8:], zeros|low>>shift)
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
	// So few digits and such a power of ten are exact, so their quotient is rounded as it should be.
	if units, scale, short := (*table.Reading)(nil).Units(&table.Cell{Bytes: literal}); short {
		return float64(units) / tens[scale], true
	}
	for _, c := range literal {
		// ParseFloat would also take NaN, Inf, hexadecimal and underscores.
		if c > '9' && c|0x20 != 'e' {
			return 0, false
		}
	}
	f, err := strconv.ParseFloat(string(literal), 64)
	return f, err == nil
}
