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

// CountUsual counts cells from a piece on, and returns the first that it cannot tell at a glance, or Len.
// It agrees with Shape, and takes a fraction of its time: each kind of cell has a loop that makes no calls.
func (s *Strip) CountUsual(from int, usual *Usual) (stop int) {
	for stop = from; stop < s.Len(); from = stop {
		start := s.Starts[stop] + s.lead()
		switch {
		case s.Ends[stop] <= start || s.Data[start] <= '9':
			stop = s.countFigures(stop, usual)
		case s.Data[s.Ends[stop]-1]-'0' <= 9:
			stop = s.countIDs(stop, usual)
		default:
			stop = s.countWords(stop, usual)
		}
		if stop == from {
			break
		}
	}
	return stop
}

// opaque reports whether the text of a piece, which starts at a place, cannot be read by the word.
func (s *Strip) opaque(text uint) bool {
	return text+longestUsual > uint(len(s.Data)) || s.Separator == "" && Type(s.Data[text-2]) > TypeText
}

// singleBits finds the place of a bit faster than some processors count zeros.
var singleBits = [16]byte{0, 1, 2, 5, 3, 9, 6, 11, 15, 4, 8, 10, 14, 7, 13, 12}

// countFigures knows short plain numbers that do not start with 0, and most ISO dates.
func (s *Strip) countFigures(i int, usual *Usual) (stop int) {
	const deBruijn = 0x09af
	lead, signs := uint(s.lead()), uint(0)
	for ; i < len(s.Starts); i++ {
		start, end := uint(s.Starts[i])+lead, uint(s.Ends[i])
		if end <= start {
			usual.Shapes[Blank]++
			continue
		}
		if s.opaque(start) {
			break
		}
		text, n := (*window)(s.Data[start:start+longestUsual]), end-start
		sign := uint(oneIf(text[0] == '-'))
		if n > 16 || n == sign || text[sign&1]-'1' > 8 {
			break
		}
		others := nonDigits(text, n) &^ uint64(sign)
		point := uint(singleBits[others*deBruijn>>12&15]) & 15
		shape := Whole
		if others == dateMarks && sign == 0 {
			if n != uint(len(time.DateOnly)) || !isUsualDay(text) {
				break
			}
			shape = PlainDate
		} else if others != 0 {
			if others&(others-1) != 0 || text[point] != '.' || point+1 == n {
				break
			}
			shape = PlainPoint + Shape(oneIf(n-point == 4)&oneIf(point-sign <= 3))
		}
		signs |= sign
		usual.Shapes[shape]++
	}
	usual.Negative = usual.Negative || signs != 0
	return i
}

// countIDs knows one or two letters and then digits.
func (s *Strip) countIDs(from int, usual *Usual) (stop int) {
	lead, affixes := uint(s.lead()), twoLetterAffixes()
	for stop = from; stop < len(s.Starts); stop++ {
		start, end := uint(s.Starts[stop])+lead, uint(s.Ends[stop])
		if end-start-1 >= 16 || s.opaque(start) {
			break
		}
		text := (*window)(s.Data[start : start+longestUsual])
		others := nonDigits(text, end-start)
		one := others == 0b1 && text[0] != 'R'
		if !isLetter(text[0]) || !one && (others != 0b11 || !isLetter(text[1]) || affixes[text[0]&63][text[1]&63]) {
			break
		}
	}
	usual.Shapes[NoShape] += stop - from
	return stop
}

// countWords knows text that starts with a letter, has no figure, and is no truth.
func (s *Strip) countWords(from int, usual *Usual) (stop int) {
	const lower, likeTrue, likeFalse = 0x20202020, 't' | 'r'<<8 | 'u'<<16 | 'e'<<24, 'f' | 'a'<<8 | 'l'<<16 | 's'<<24
	lead, blanks := uint(s.lead()), 0
	for stop = from; stop < len(s.Starts); stop++ {
		start, end := uint(s.Starts[stop])+lead, uint(s.Ends[stop])
		if end <= start {
			blanks++
			continue
		}
		n := end - start
		if n > longestUsual || s.opaque(start) {
			break
		}
		text := (*window)(s.Data[start : start+longestUsual])
		within := leadingMask(int(n))
		figures := figureBytes(text[:], within[:]) | figureBytes(text[8:], within[8:])
		if n > 16 {
			figures |= figureBytes(text[16:], within[16:]) | figureBytes(text[24:], within[24:])
		}
		first := binary.LittleEndian.Uint32(text[:]) | lower
		letter := oneIf(isLetter(text[0])) | oneIf(text[0]-0xc3 < 0xe0-0xc3)
		if figures != 0 || letter == 0 || first == likeTrue || first == likeFalse {
			break
		}
	}
	usual.Shapes[Blank] += blanks
	usual.Shapes[NoShape] += stop - from - blanks
	return stop
}
