package table

import (
	"bytes"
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

// ZeroPadded reports whether two texts are one plain decimal, with more zeros at the end of either.
func ZeroPadded(a, b []byte) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 || len(a) == len(b) || !bytes.Equal(a, b[:len(a)]) {
		return false
	}
	for _, c := range b[len(a):] {
		if c != '0' {
			return false
		}
	}
	shape := usualNumber(a)
	return shape == PlainPoint || shape == PointOrMark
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
