// Package biff is what the binary formats of workbook, .xls and .xlsb, have in
// common: how they store numbers, errors, text and formulas.
package biff

import (
	"encoding/binary"
	"math"
	"strconv"
)

// Version is a generation of the format.
type Version uint8

// The versions that are read.
const (
	Version5  Version = 5  // .xls of Excel 5 and 95
	Version8  Version = 8  // .xls since Excel 97
	Version12 Version = 12 // .xlsb
)

// RK returns the number that four bytes stand for: a whole number or the top of a
// float, either of which may count hundredths.
func RK(field []byte) float64 {
	rk := binary.LittleEndian.Uint32(field)
	f := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&2 != 0 {
		f = float64(int32(rk) >> 2)
	}
	if rk&1 != 0 {
		f /= 100
	}
	return f
}

// Float returns the number in eight bytes.
func Float(field []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(field)) }

var errorNames = [...]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!",
	0x1d: "#NAME?", 0x24: "#NUM!", 0x2a: "#N/A", 0x2b: "#GETTING_DATA",
}

func errorName(code int) string {
	if code < len(errorNames) && errorNames[code] != "" {
		return errorNames[code]
	}
	return "#ERROR" + strconv.Itoa(code) + "!"
}

// Fields reads the fields of a record in turn. Those past its end are zero or empty.
type Fields struct {
	Rest []byte
	// Short is set once a field was past the end.
	Short bool
}

// Take returns the next size bytes.
func (f *Fields) Take(size int) []byte {
	if uint(size) > uint(len(f.Rest)) {
		f.Rest, f.Short = nil, true
		return nil
	}
	field := f.Rest[:size]
	f.Rest = f.Rest[size:]
	return field
}

// Int returns the next unsigned number, of up to four bytes.
func (f *Fields) Int(size int) int {
	n := 0
	for i, b := range f.Take(size) {
		n |= int(b) << (8 * i)
	}
	return n
}
