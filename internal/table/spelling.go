package table

import (
	"bytes"
	"strings"
	"time"
)

// Spelling is how a column writes numbers and dates, beyond the plain way. Text
// that does not fit the spelling is read plainly.
type Spelling struct {
	Decimal DecimalMark `json:"Decimal"`
	Dates   DateOrder   `json:"Dates"`
	Extras  Extras      `json:"Extras,omitempty"`
	// Negative is which of CR and DR makes an amount negative.
	Negative Side `json:"Negative,omitempty"`
}

// Extras is a set of the further things that a column's cells may have.
type Extras uint8

// The extras. Histories store their numbers.
const (
	Currencies Extras = 1 << iota // $5 is 5
	// KeptCurrencies is set with Currencies where it is unsafe to drop them, as among several. $5 then equals only USD 5.
	KeptCurrencies
	Percents // 5% is 0.05
	Pluses   // +5 is 5
	Sides    // 5 CR is 5 or -5
	Wrapping // ="5", '5 and ５ are 5
	Truths   // True is true

	affixes = Currencies | Percents | Pluses | Sides
)

// HasAffixes reports whether numbers may have a currency, a percent sign, a plus, CR or DR.
func (s Spelling) HasAffixes() bool { return s.Extras&affixes != 0 }

// KeepingCurrency returns the spelling in which an amount does not lose its currency.
func (s Spelling) KeepingCurrency() Spelling {
	if s.Extras&Currencies != 0 {
		s.Extras |= KeptCurrencies
	}
	return s
}

// OfText returns what is left of the spelling in a column of text.
func (s Spelling) OfText() Spelling { return Spelling{Extras: s.Extras & Wrapping} }

// SidesUndecided reports whether there are CR and DR, and nothing says which is negative.
func (s Spelling) SidesUndecided() bool { return s.Extras&Sides != 0 && s.Negative == 0 }

// DecimalMark is the decimal mark of a column whose numbers may also have
// thousands marks, brackets or a trailing minus.
type DecimalMark uint8

// The decimal marks. The zero value allows only plain numbers. Histories store their numbers.
const (
	DecimalPoint DecimalMark = iota + 1
	DecimalComma
	// EitherMark reads only the numbers that both marks agree on.
	EitherMark
)

// DateOrder is the order of day and month in a column whose dates may also have
// month names, slashes or dots.
type DateOrder uint8

// The orders. The zero value allows only ISO dates. Histories store their numbers.
const (
	DayFirst DateOrder = iota + 1
	MonthFirst
	// EitherOrder reads only the dates that both orders agree on.
	EitherOrder
)

// Undecided reports whether some text has two readings.
func (s Spelling) Undecided() bool {
	return s.Decimal == EitherMark || s.Dates == EitherOrder || s.SidesUndecided()
}

// Settled returns the spellings that an undecided one might be.
func (s Spelling) Settled() [2]Spelling {
	both := [2]Spelling{s, s}
	if s.Decimal == EitherMark {
		both[0].Decimal, both[1].Decimal = DecimalPoint, DecimalComma
	}
	if s.Dates == EitherOrder {
		both[0].Dates, both[1].Dates = DayFirst, MonthFirst
	}
	if s.SidesUndecided() {
		both[0].Negative, both[1].Negative = Debit, Credit
	}
	return both
}

// Ambiguous reports whether a cell has two values under an undecided spelling.
func (p *Parser) Ambiguous(reading Reading, cell Cell) bool {
	first := reading
	second := reading
	both := reading.Spelling.Settled()
	first.Spelling, second.Spelling = both[0], both[1]
	return !p.Value(&first, cell).Equal(p.Value(&second, cell))
}

// spelled reads text that is in a local spelling.
func (p *Parser) spelled(s Spelling, text []byte) (Value, bool) {
	if s.Decimal != 0 {
		if number, ok := p.markedAs(s.Decimal, text); ok {
			return Value{Number, number}, true
		}
	}
	if s.HasAffixes() {
		if value, ok := p.affixed(s, text); ok {
			return value, true
		}
	}
	if s.Extras&Truths != 0 {
		if value := (Value{Text, text}).AsBool(); value.Kind == Bool {
			return value, true
		}
	}
	if s.Dates != 0 {
		return p.localDate(text, s.Dates)
	}
	return Value{}, false
}

// markedAs reads a number in a column with the given decimal mark.
func (p *Parser) markedAs(mark DecimalMark, text []byte) ([]byte, bool) {
	switch mark {
	case DecimalPoint:
		return p.localNumber(text, '.')
	case DecimalComma:
		return p.localNumber(text, ',')
	case EitherMark:
		point, isPoint := p.localNumber(text, '.')
		comma, isComma := p.localNumber(text, ',')
		return point, isPoint && isComma && bytes.Equal(point, comma)
	}
	return nil, false
}

// localNumber reads a number with the given decimal mark.
func (p *Parser) localNumber(text []byte, mark byte) ([]byte, bool) {
	// Most numbers have only digits, a sign and the mark, and need next to no rewriting.
	at := skipDigits(text, 1)
	switch {
	case !isDigit(text[0]) && text[0] != '-':
	case at == len(text):
		return p.number(text, false)
	case text[at] == mark && at+1 < len(text) && skipDigits(text, at+1) == len(text):
		if mark != '.' {
			p.buf = append(p.buf, text...)
			text = p.buf[len(p.buf)-len(text):]
			text[at] = '.'
		}
		return p.number(text, false)
	}
	return p.markedNumber(text, mark)
}

func (p *Parser) markedNumber(text []byte, mark byte) ([]byte, bool) {
	text, negative := cutSign(text)
	start := len(p.buf)
	if negative {
		p.buf = append(p.buf, '-')
	}
	at := skipDigits(text, 0)
	p.buf = append(p.buf, text[:at]...)
	if between := thousandsMark(text[at:], mark); between != nil {
		if at == 0 || at > 3 || text[0] == '0' {
			return nil, false
		}
		// Groups have three digits, or two before the last as in 12,34,567.
		group, lakhs := 0, at <= 2 && between[0] == ','
		for bytes.HasPrefix(text[at:], between) {
			at += len(between)
			lakhs = lakhs && group != 3
			if group == 2 && !lakhs {
				return nil, false
			}
			group = skipDigits(text, at) - at
			if group != 3 && (group != 2 || !lakhs) {
				return nil, false
			}
			p.buf = append(p.buf, text[at:at+group]...)
			at += group
		}
		if group != 3 {
			return nil, false
		}
	}
	if at < len(text) && text[at] == mark {
		if at+1 == len(text) || !isDigit(text[at+1]) {
			return nil, false
		}
		p.buf = append(append(p.buf, '.'), text[at+1:]...)
	} else if at < len(text) || at == 0 {
		return nil, false
	}
	return p.number(p.buf[start:], false)
}

// cutSign removes a leading or trailing minus, or the brackets of a negative amount.
func cutSign(text []byte) ([]byte, bool) {
	switch last := len(text) - 1; {
	case last < 1:
		return text, false
	case text[0] == '(' && text[last] == ')':
		return trim(text[1:last]), true
	case text[0] == '-':
		return text[1:], true
	case text[last] == '-':
		return text[:last], true
	}
	return bytes.CutPrefix(text, []byte("−"))
}

var wideThousandsMarks = []string{"\u00a0", "\u202f", "\u2009", "’"}

// thousandsMark returns the thousands mark that text starts with, or nil.
func thousandsMark(text []byte, decimalMark byte) []byte {
	switch {
	case len(text) == 0 || text[0] == decimalMark:
		return nil
	case strings.IndexByte(",. '", text[0]) >= 0:
		return text[:1]
	}
	for _, mark := range wideThousandsMarks {
		if hasPrefix(text, mark) {
			return text[:len(mark)]
		}
	}
	return nil
}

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
