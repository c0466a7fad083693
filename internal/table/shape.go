package table

import (
	"bytes"
	"time"
)

// Shape is what a cell's text says about its column's spelling.
type Shape uint8

// The shapes. Those up to PlainDate have a meaning in the plain spelling.
const (
	NoShape Shape = iota // words
	Blank
	LowerTruth  // true or false
	TitleTruth  // True, or any other mix of cases
	UpperTruth  // TRUE
	Stamp       // 20240315_101500, which is a timestamp beside one
	Code        // 1.2.3 or V45.81
	Whole       // 1234
	PlainPoint  // 12.5
	PointOrMark // 1.234
	PlainDate   // 2024-03-15

	Marked      // (12) or 1 234
	MarkedPoint // 1,234.50 or (12.50)
	MarkedOrNot // (1.234)
	CommaOrMark // 1,234
	BareComma   // 12,5, which may also be a list
	MarkedComma // 1.234,50 or -12,5
	Dotted      // 1.234.567
	Address     // 192.168.100.200, which may also be a number
	BadNumber   // 1,2,3

	ClearDate      // 15 Mar 2024, 2024/03/15 or 01/01/2024
	DayFirstDate   // 25/12/2024
	MonthFirstDate // 12/25/2024
	DayOrMonth     // 02/04/2024

	Affixed // $5, 5% or +5: see Parser.Amount
	Wrapped // ="5": see Parser.Unwrap

	Shapes // the number of shapes
)

// Local reports whether the shape has no meaning in the plain spelling.
func (s Shape) Local() bool { return s > PlainDate && s != BadNumber }

// Clear reports whether a cell is in a local spelling, and means one value in every spelling that can read it.
func (p *Parser) Clear(cell Cell) bool {
	cell = p.Unwrap(cell)
	shape := p.Shape(cell)
	if shape == Affixed {
		amount, _ := p.Amount(cell)
		if amount.Side != 0 {
			return false
		}
		shape = amount.Shape
	}
	return shape.Local() && shape != MarkedOrNot && shape != CommaOrMark && shape != DayOrMonth
}

// Shape classifies a cell. A typed number or date has no spelling of its own.
func (p *Parser) Shape(cell Cell) Shape {
	text := trim(cell.Bytes)
	switch {
	case len(text) == 0:
		return Blank
	case mayBeWrapped(text) && cell.Type <= TypeText && isWrapped(text):
		return Wrapped
	case len(text) > LongestSpelled:
		return NoShape
	case cell.Type == TypeNumber:
		return Whole
	case cell.Type == TypeDate:
		return PlainDate
	case cell.Type > TypeText:
		return NoShape
	case isLetter(text[0]) && cell.Unremarkable():
		return truthShape(text)
	}
	if shape, ok := usualShape(text); ok {
		return shape
	}
	kept := len(p.buf)
	shape := p.shapeOf(text)
	p.buf = p.buf[:kept]
	return shape
}

func (p *Parser) shapeOf(text []byte) Shape {
	if text[0] <= '9' || text[0] == "−"[0] {
		if shape := p.numberShape(text); shape != NoShape {
			return shape
		}
		if _, ok := p.isoDate(text); ok {
			return PlainDate
		}
	}
	if shape := p.dateShape(text); shape != NoShape {
		return shape
	}
	if _, ok := p.stamp(text, true); ok {
		return Stamp
	}
	if !isLetter(text[0]) || mayHaveAffixes(text) {
		if _, ok := p.Amount(Cell{Bytes: text}); ok {
			return Affixed
		}
	}
	if isDigit(text[0]) && bytes.IndexByte(text, ',') > 0 && len(bytes.Trim(text, "0123456789,. ")) == 0 {
		return BadNumber
	}
	if isCode(text) {
		return Code
	}
	return truthShape(text)
}

func truthShape(text []byte) Shape {
	if first := text[0] | 0x20; first != 't' && first != 'f' || (Value{Text, text}).AsBool().Kind != Bool {
		return NoShape
	}
	switch string(text) {
	case "true", "false":
		return LowerTruth
	case "TRUE", "FALSE":
		return UpperTruth
	}
	return TitleTruth
}

// LongestSpelled is longer than any number or date that people write.
const LongestSpelled = 64

func (p *Parser) numberShape(text []byte) Shape {
	if len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-' {
		return NoShape // the start of a date
	}
	if _, plain := p.number(text, false); plain {
		point := bytes.IndexByte(text, '.')
		if point < 0 {
			return Whole
		}
		if len(text)-point == 4 {
			if _, isComma := p.localNumber(text, ','); isComma {
				return PointOrMark
			}
		}
		return PlainPoint
	}
	_, isPoint := p.localNumber(text, '.')
	_, isComma := p.localNumber(text, ',')
	switch {
	case isPoint && isComma && bytes.IndexByte(text, ',') >= 0:
		return CommaOrMark
	case isPoint && isComma && bytes.IndexByte(text, '.') >= 0:
		return MarkedOrNot
	case isPoint && isComma:
		return Marked
	case isPoint:
		return MarkedPoint
	case !isComma:
		return NoShape
	}
	if comma := skipDigits(text, 0); comma > 0 && text[comma] == ',' && skipDigits(text, comma+1) == len(text) {
		return BareComma
	}
	if len(bytes.Trim(text, "0123456789.")) == 0 {
		return dottedShape(text)
	}
	return MarkedComma
}

func (p *Parser) dateShape(text []byte) Shape {
	d, ok := parseWrittenDate(text)
	if !ok {
		return NoShape
	}
	if len(d.rest) > 0 {
		if _, ok := p.moment(d.year, 1, 1, d.rest); !ok {
			return NoShape
		}
	}
	return d.shape()
}

func (d writtenDate) shape() Shape {
	dayFirst := validDate(d.year, d.second, d.first)
	monthFirst := validDate(d.year, d.first, d.second)
	if d.ordered {
		monthFirst = dayFirst
	}
	switch {
	case dayFirst && monthFirst && d.ambiguous():
		return DayOrMonth
	case dayFirst && monthFirst:
		return ClearDate
	case dayFirst:
		return DayFirstDate
	case monthFirst:
		return MonthFirstDate
	}
	return NoShape
}
