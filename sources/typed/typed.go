// Package typed writes the binary values of databases and Parquet files in the
// plain spelling. One value has the same bytes whichever source held it.
//
// Each function appends to dst, and returns the type of what it wrote.
package typed

import (
	"encoding/hex"
	"math"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// Float writes the shortest decimal that gives f back at a width of 32 or 64
// bits. What is not a finite number is text.
func Float(dst []byte, f float64, bits int) ([]byte, table.Type) {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...), table.TypeText
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...), table.TypeText
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...), table.TypeText
	case bits == 64 && size < 1e9 && math.Round(f*1e6)/1e6 == f:
		// Most floats are short decimals, and no two of up to 15 digits are the same float.
		return millionths(dst, int64(math.Round(f*1e6))), table.TypeNumber
	case size >= 1e21 || size < 1e-9 && size != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits), table.TypeNumber
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits), table.TypeNumber
}

func millionths(dst []byte, n int64) []byte {
	if n < 0 {
		dst = append(dst, '-')
		n = -n
	}
	dst = strconv.AppendInt(dst, n/1e6, 10)
	n %= 1e6
	if n > 0 {
		dst = append(dst, '.')
	}
	for ; n > 0; n = n % 1e5 * 10 {
		dst = append(dst, byte('0'+n/1e5))
	}
	return dst
}

// Scaled divides the integer written at dst[start:] by ten to the power of scale.
func Scaled(dst []byte, start, scale int) ([]byte, table.Type) {
	if dst[start] == '-' {
		start++
	}
	for ; scale < 0 && dst[start] != '0'; scale++ {
		dst = append(dst, '0')
	}
	if scale <= 0 {
		return dst, table.TypeNumber
	}
	if missing := scale + 1 - (len(dst) - start); missing > 0 {
		dst = append(dst, make([]byte, missing)...)
		copy(dst[start+missing:], dst[start:])
		for i := range missing {
			dst[start+i] = '0'
		}
	}
	point := len(dst) - scale
	dst = append(dst, 0)
	copy(dst[point+1:], dst[point:])
	dst[point] = '.'
	return dst, table.TypeNumber
}

// Bool writes true or false.
func Bool(dst []byte, b bool) ([]byte, table.Type) {
	return strconv.AppendBool(dst, b), table.TypeBool
}

// Hex writes bytes as lower-case hexadecimal digits.
func Hex(dst, bytes []byte) ([]byte, table.Type) {
	return hex.AppendEncode(dst, bytes), table.TypeText
}

// UUID writes 16 bytes in their five groups.
func UUID(dst, id []byte) ([]byte, table.Type) {
	for _, group := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		dst = append(hex.AppendEncode(dst, group), '-')
	}
	return Hex(dst, id[10:16])
}

// Instant writes a moment in UTC. A year that does not have four digits makes it text.
func Instant(dst []byte, t time.Time) ([]byte, table.Type) {
	start := len(dst)
	dst = t.UTC().AppendFormat(dst, time.RFC3339Nano)
	if dst[start+4] != '-' {
		return dst, table.TypeText
	}
	return dst, table.TypeDate
}

// Timestamp writes the date and the time on t's own clock, with no offset.
func Timestamp(dst []byte, t time.Time) ([]byte, table.Type) {
	_, offset := t.Zone()
	dst, kind := Instant(dst, t.Add(time.Duration(offset)*time.Second))
	return dst[:len(dst)-len("Z")], kind
}

// Date writes the date on t's own clock.
func Date(dst []byte, t time.Time) ([]byte, table.Type) {
	if year, month, day := t.Date(); year >= 0 && year <= 9999 {
		return table.AppendDate(dst, year, int(month), day), table.TypeDate
	}
	dst, kind := Timestamp(dst, t)
	end := len(dst) - len("T00:00:00")
	for dst[end] != 'T' {
		end--
	}
	return dst[:end], kind
}

// Time writes the time of day on t's own clock.
func Time(dst []byte, t time.Time) ([]byte, table.Type) {
	return t.AppendFormat(dst, "15:04:05.999999999"), table.TypeDate
}
