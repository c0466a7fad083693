package table

import (
	"bytes"
	"strings"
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
