package table

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"time"
	"unicode/utf8"
)

// usualShape tells the shapes of most cells at a glance, since a survey asks for millions. It agrees with shapeOf.
func usualShape(text []byte) (Shape, bool) {
	if isLetter(text[0]) {
		return truthShape(text), !mayBeDate(text) && !isCode(text) && !mayHaveAffixes(text) || hasNoFigure(text)
	}
	if text[0] >= utf8.RuneSelf {
		return NoShape, hasNoFigure(text)
	}
	if len(text) == len(time.DateOnly) {
		if shape := usualDate(text); shape != NoShape {
			return shape, true
		}
	}
	shape := usualNumber(text)
	return shape, shape != NoShape
}

// hasNoFigure reports whether text surely has no digit, nor the dash that an accountant writes for 0.
func hasNoFigure(text []byte) bool {
	for _, c := range text {
		if isDigit(c) || c == '-' || c == "−"[0] {
			return false
		}
	}
	return true
}

// usualDate knows 2024-12-25 and 25/12/2024.
func usualDate(text []byte) Shape {
	iso := text[4] == '-' && text[7] == '-'
	var first, second, year []byte
	switch {
	case iso:
		year, second, first = text[:4], text[5:7], text[8:]
	case text[2] == text[5] && isDateMark(text[2]):
		first, second, year = text[:2], text[3:5], text[6:]
	default:
		return NoShape
	}
	var d writtenDate
	var okFirst, okSecond bool
	d.first, okFirst = parseDigits(first)
	d.second, okSecond = parseDigits(second)
	d.year, _ = parseDigits(year)
	switch {
	case !okFirst || !okSecond || d.year < 1000:
	case !iso:
		return d.shape()
	case validDate(d.year, d.second, d.first):
		return PlainDate
	}
	return NoShape
}

// usualNumber knows digits with a minus and one mark at most.
func usualNumber(text []byte) Shape {
	negative := text[0] == '-'
	if negative {
		text = text[1:]
	}
	mark := skipDigits(text, 0)
	mayBeThousands := mark <= 3 && len(text)-mark == 4
	switch {
	case mark == 0 || text[0] == '0':
	case mark == len(text):
		return Whole
	case mark+1 == len(text) || skipDigits(text, mark+1) != len(text):
	case text[mark] == '.' && mayBeThousands:
		return PointOrMark
	case text[mark] == '.':
		return PlainPoint
	case text[mark] != ',':
	case mayBeThousands:
		return CommaOrMark
	case negative:
		return MarkedComma
	default:
		return BareComma
	}
	return NoShape
}

// Unremarkable reports whether a cell surely says nothing against the plain spelling: it is not
// Local, a Code or a PointOrMark. It knows the usual cells only, in a fraction of the time of Shape.
func (c *Cell) Unremarkable() bool {
	text := c.Bytes
	switch {
	case len(text) == 0:
		return true
	case c.Type > TypeText:
		return c.Type != TypeList && c.Format == General
	case len(text) > longestUsual || cap(text) < longestUsual:
		return false
	}
	ahead := (*window)(text[:longestUsual])
	if first := text[0]; first-'-' <= '9'-'-' {
		return unremarkableFigure(text, nonDigits(ahead, uint(len(text))))
	}
	if len(text) > 2 && isDigit(text[2]) {
		return unremarkableID(text, nonDigits(ahead, uint(len(text))))
	}
	within := leadingMask(len(text))
	figures := figureBytes(ahead[:], within[:]) | figureBytes(ahead[8:], within[8:])
	if len(text) > 16 {
		figures |= figureBytes(ahead[16:], within[16:]) | figureBytes(ahead[24:], within[24:])
	}
	if figures != 0 {
		return unremarkableID(text, nonDigits(ahead, uint(len(text))))
	}
	// Without a figure, only wrapping is left.
	if isLetter(text[0]) {
		return true
	}
	text = trim(text)
	return len(text) == 0 || !isWrapped(text)
}

// unremarkableFigure knows plain numbers and ISO dates. others has a bit for each byte that is no digit.
func unremarkableFigure(text []byte, others uint64) bool {
	if others == dateMarks && len(text) == len(time.DateOnly) {
		month := (text[5]-'0')*10 + text[6] - '0'
		return text[4] == '-' && text[7] == '-' && text[0] != '0' && month-1 < 12
	}
	sign := oneIf(text[0] == '-')
	others &^= uint64(sign)
	if others == 0 {
		return true
	}
	point := bits.TrailingZeros64(others)
	whole, decimals := point-sign, len(text)-point-1
	if others&(others-1) != 0 || text[point] != '.' || whole == 0 || decimals == 0 {
		return false
	}
	if text[sign] == '0' {
		return whole == 1
	}
	return decimals != 3 || whole > 3
}

// unremarkableID knows one or two letters and then digits.
func unremarkableID(text []byte, others uint64) bool {
	switch others {
	case 0b1:
		return isLetter(text[0]) && text[0] != 'R'
	case 0b11:
		return isLetter(text[0]) && isLetter(text[1]) && !twoLetterAffixes()[text[0]&63][text[1]&63]
	}
	return false
}

// twoLetterAffixes marks the pairs of letters that may stand before an amount, by their low bits.
var twoLetterAffixes = sync.OnceValue(func() *[64][64]bool {
	var marked [64][64]bool
	for a := byte('A'); a <= 'z'; a++ {
		for b := byte('A'); b <= 'z'; b++ {
			marked[a&63][b&63] = mayHaveAffixes([]byte{a, b, '1'})
		}
	}
	return &marked
})

// Glance returns the kind of a usual cell of a text file that is its own value in the plain
// reading: short words, an ISO date or a whole number. Of any other cell it returns Empty.
// If it reports true, the cell is Unremarkable too.
func (c *Cell) Glance() (kind Kind, unremarkable bool) {
	text := c.Bytes
	if uint(len(text)-1) >= longestUsual || cap(text) < longestUsual || c.Type != Untyped || c.Format != General {
		return Empty, false
	}
	ahead := (*window)(text[:longestUsual])
	first, last := text[0], text[len(text)-1]
	if first-'1' < 9 {
		kind = figureKind(ahead, len(text))
		return kind, kind != Empty
	}
	// The other white space before U+0300 is U+0085 and U+00A0, which start with 0xc2.
	if first < 'A' || first == 0xc2 || last == ' ' || last == 0x85 || last == 0xa0 {
		return Empty, false
	}
	within := leadingMask(len(text))
	var odd, figures uint64
	look := func(at int) {
		word, mask := binary.LittleEndian.Uint64(ahead[at:]), binary.LittleEndian.Uint64(within[at:])
		odd |= uncomposed(word) & mask
		figures |= digitsAndDashes(word) & mask
	}
	look(0)
	if len(text) > 8 {
		look(8)
		look(16)
		look(24)
	}
	if odd&tops != 0 {
		return Empty, false
	}
	return Text, figures&tops == 0 && isLetter(first)
}

// figureKind knows the whole numbers and the ISO dates among n bytes that start with a digit other than 0.
func figureKind(ahead *window, n int) Kind {
	others := nonDigits(ahead, uint(n))
	if others == 0 {
		return Number
	}
	if others != dateMarks || n != len(time.DateOnly) || !isUsualDay(ahead) {
		return Empty
	}
	return Date
}

// IsWord reports whether a text is surely its own value in the plain reading, and no number or date, as an id is.
func IsWord(text []byte) bool {
	return len(text) > 0 && isLetter(text[0]) && text[len(text)-1]-'!' <= '~'-'!' && composed(text)
}

// IsShortestNumber reports whether a text is surely a plain decimal of up to 16 bytes that could be no shorter.
func IsShortestNumber(text []byte) bool {
	if uint(len(text)-1) >= 16 || cap(text) < longestUsual {
		return false
	}
	ahead := (*window)(text[:longestUsual])
	sign := oneIf(ahead[0] == '-')
	others := nonDigits(ahead, uint(len(text))) &^ uint64(sign)
	if others == 0 {
		return len(text) > sign && (ahead[sign] != '0' || len(text) == 1)
	}
	point := bits.TrailingZeros64(others) & 15
	return others&(others-1) == 0 && ahead[point] == '.' && point > sign && text[len(text)-1] > '0' &&
		(ahead[sign] != '0' || point == sign+1)
}
