package table

import (
	"encoding/binary"
	"time"
)

// Usual counts cells that have no format and are blank, a plain number other than zero, an ISO date,
// or words that are neither a truth nor a label.
type Usual struct {
	Shapes [PlainDate + 1]int
	// Negative is set if one of the numbers is.
	Negative bool
}

// longestUsual is how many bytes are looked at in one go.
const longestUsual = 32

// CountUsual counts cells from a piece on, and returns the first that it cannot tell at a glance, or Len.
// It agrees with Shape, and takes a fraction of its time.
func (s *Strip) CountUsual(from int, usual *Usual) (stop int) {
	data, lead, packed := s.Data[:cap(s.Data)], s.lead(), s.Separator == ""
	affixes := twoLetterAffixes()
	var signs byte
	for stop = from; stop < len(s.Starts); stop++ {
		start, end := s.Starts[stop], s.Ends[stop]
		if end <= start+lead {
			usual.Shapes[Blank]++
			continue
		}
		n := uint(end - start - lead)
		if n > longestUsual || len(data)-int(start+lead) < longestUsual || packed && Type(data[start]) > TypeText {
			break
		}
		text := (*[longestUsual]byte)(data[start+lead:])
		shape, known := NoShape, false
		if text[0] > '9' {
			known = usualWords(text, n, affixes)
		} else {
			shape, known = usualFigure(text, n)
		}
		if !known {
			break
		}
		signs |= byte(oneIf(text[0] == '-'))
		usual.Shapes[shape]++
	}
	usual.Negative = usual.Negative || signs != 0
	return stop
}

// usualFigure knows the shapes of short plain numbers that do not start with 0, and of most ISO dates.
func usualFigure(text *[longestUsual]byte, n uint) (Shape, bool) {
	const dateMarks = 1<<4 | 1<<7
	sign := uint(oneIf(text[0] == '-'))
	if n > 16 || n == sign || text[sign]-'1' > 8 {
		return NoShape, false
	}
	others := (nonDigits(text[:]) | nonDigits(text[8:])<<8) & (1<<(n&31) - 1) &^ uint64(sign)
	switch {
	case others == 0:
		return Whole, true
	case others == dateMarks && n == uint(len(time.DateOnly)):
		month, day := (text[5]-'0')*10+text[6]-'0', (text[8]-'0')*10+text[9]-'0'
		return PlainDate, sign == 0 && text[4] == '-' && text[7] == '-' && month-1 < 12 && day-1 < shortestMonths[month]
	}
	// This finds the place of a single bit faster than some processors count zeros.
	const deBruijn = 0x09af
	point := uint(singleBits[others*deBruijn>>12&15])
	if others&(others-1) != 0 || text[point] != '.' || point+1 == n {
		return NoShape, false
	}
	return PlainPoint + Shape(oneIf(n-point == 4)&oneIf(point-sign <= 3)), true
}

var (
	shortestMonths = [...]byte{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	singleBits     = [16]byte{0, 1, 2, 5, 3, 9, 6, 11, 15, 4, 8, 10, 14, 7, 13, 12}
)

// usualWords knows text without a figure, and ids of one or two letters and then digits.
func usualWords(text *[longestUsual]byte, n uint, affixes *[64][64]bool) bool {
	const lower, startOfTrue, startOfFalse = 0x20202020, 't' | 'r'<<8 | 'u'<<16 | 'e'<<24, 'f' | 'a'<<8 | 'l'<<16 | 's'<<24
	first := text[0]
	if start := binary.LittleEndian.Uint32(text[:]) | lower; start == startOfTrue || start == startOfFalse {
		return false
	}
	within := (*[longestUsual]byte)(leadingBytes[longestUsual-n:])
	figures := numeralBytes(text[:], within[:]) | numeralBytes(text[8:], within[8:])
	if n > 16 {
		figures |= numeralBytes(text[16:], within[16:]) | numeralBytes(text[24:], within[24:])
	}
	if figures == 0 {
		return isLetter(first) || first-0xc3 < 0xe0-0xc3
	}
	if n > 16 || !isLetter(first) {
		return false
	}
	switch (nonDigits(text[:]) | nonDigits(text[8:])<<8) & (1<<(n&31) - 1) {
	case 0b1:
		return first != 'R'
	case 0b11:
		return isLetter(text[1]) && !affixes[first&63][text[1]&63]
	}
	return false
}

// numeralBytes is figureBytes, but for the point that ends so many names.
func numeralBytes(eight, mask []byte) uint64 {
	const low7 = ones * 0x7f
	other := binary.LittleEndian.Uint64(eight) ^ ones*'.'
	return figureBytes(eight, mask) & ((other&low7 + low7) | other)
}
