package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

// writtenDate is a date in a local spelling, before day and month are told apart.
type writtenDate struct {
	first, second, year int
	// ordered is set when first is known to be the day, and second the month.
	ordered bool
	rest    []byte // a time, if there is one
}

func (d writtenDate) ambiguous() bool { return !d.ordered && d.first != d.second }

func (p *Parser) writtenMoment(d writtenDate, order DateOrder) ([]byte, bool) {
	day, month := d.first, d.second
	if order == MonthFirst && !d.ordered {
		day, month = month, day
	}
	if !validDate(d.year, month, day) {
		return nil, false
	}
	return p.moment(d.year, month, day, d.rest)
}

// localDate reads a date in a local spelling. One whose order is unknown stays
// text, in a form that is the same however it was padded.
func (p *Parser) localDate(text []byte, order DateOrder) (Value, bool) {
	d, ok := parseWrittenDate(text)
	if !ok {
		return Value{}, false
	}
	moment, ok := p.writtenMoment(d, order)
	if !ok || order != EitherOrder || !d.ambiguous() {
		return Value{Date, moment}, ok
	}
	if d.first > 12 || moment[len(moment)-1] == 'Z' {
		return Value{}, false
	}
	start := len(p.buf)
	p.buf = fmt.Appendf(p.buf, "%02d/%02d/%04d%s", d.first, d.second, d.year, moment[len(time.DateOnly):])
	return Value{Text, p.buf[start:]}, true
}

// datePart is a number or a month's name, and what stands before it.
type datePart struct {
	number, digits int // no digits for a name
	before         byte
}

// mayBeDate turns away most other text at once: a date ends in a digit, or a time's AM, PM or zone.
func mayBeDate(text []byte) bool {
	if len(text) < len("1/2/24") || len(text) > LongestSpelled {
		return false
	}
	last := text[len(text)-1]
	ends := isDigit(last) || last|0x20 == 'm' || last|0x20 == 'z' || last == 'C' || last == 'T' ||
		(last == ')' || last == ']' || last == '.' || last == 'r') && bytes.IndexByte(text, ':') >= 0
	return ends && (isDigit(text[0]) || !isDigit(text[1]) && !isDigit(text[2]))
}

// parseWrittenDate reads three parts in any of the usual orders.
func parseWrittenDate(text []byte) (d writtenDate, ok bool) {
	if !mayBeDate(text) {
		return d, false
	}
	var parts [3]datePart
	for i := range parts {
		if parts[i], text, ok = nextDatePart(text, i == 0); !ok {
			return d, false
		}
	}
	if string(text) != "," {
		d.rest = text
	}
	a, b, c := parts[0], parts[1], parts[2]
	if a.digits > 0 && b.digits > 0 && (b.before != c.before || !isDateMark(b.before)) {
		return d, false
	}
	switch {
	case a.digits == 0:
		a, b = b, a
		d.ordered = true
	case a.digits == 4:
		a, c = c, a
		d.ordered = true
	case b.digits == 0:
		d.ordered = true
	case c.digits == 2 && b.before == '.' && a.digits+b.digits < 4:
		return d, false // a version, such as 1.2.24
	case c.digits == 2 && len(d.rest) > 0 && bytes.IndexByte(d.rest, ':') < 0:
		return d, false // a period, such as 01.02.24-15.02.24
	}
	d.first, d.second, d.year = a.number, b.number, c.number
	if c.digits == 2 {
		// The rule of POSIX: 69 is 1969, and 68 is 2068.
		d.year = 1969 + (c.number+31)%100
	}
	return d, a.digits > 0 && a.digits <= 2 && b.digits <= 2 && (c.digits == 2 || c.digits == 4 && d.year >= 1000)
}

func isDateMark(c byte) bool { return c == '/' || c == '.' || c == '-' }

func nextDatePart(text []byte, first bool) (part datePart, rest []byte, ok bool) {
	if !first && hasPrefix(text, "\u00a0") && len(text) > 2 {
		part.before, text = ' ', text[2:]
	} else if !first && len(text) > 1 && (isDateMark(text[0]) || text[0] == ',' || text[0] == ' ') {
		part.before, text = text[0], text[1:]
		if !isDigit(text[0]) {
			text = bytes.TrimPrefix(bytes.TrimLeft(text, ", \u00a0"), []byte("de "))
		}
	}
	part.digits = skipDigits(text, 0)
	if part.digits > 0 {
		part.number, ok = parseDigits(text[:part.digits])
		rest = text[part.digits:]
		if len(rest) > 2 && rest[0] >= 'n' && (rest[2] == ' ' || rest[2] == ',') &&
			slices.Contains([]string{"st", "nd", "rd", "th"}, string(rest[:2])) {
			rest = rest[2:]
		}
		return part, rest, ok
	}
	var lower [16]byte
	name := lower[:0]
	for len(text) > 0 && len(name) < 12 {
		r, size := utf8.DecodeRune(text)
		if !unicode.IsLetter(r) {
			break
		}
		name = utf8.AppendRune(name, unicode.ToLower(r))
		text = text[size:]
	}
	if len(name) < 3 || len(text) == 0 {
		return part, nil, false
	}
	part.number, ok = monthNumbers()[string(name)]
	if ok && part.number == 0 {
		// The day of the week says nothing that the date does not.
		part, rest, ok = nextDatePart(bytes.TrimLeft(text, "., "), true)
		return part, rest, ok && first
	}
	return part, text, ok
}

// monthNumbers has the names of the months in English, German, French, Spanish,
// Portuguese, Italian and Dutch, which never disagree. Weekdays are month 0.
var monthNumbers = sync.OnceValue(func() map[string]int {
	numbers := map[string]int{}
	for number, names := range []string{
		"mon monday tue tues tuesday wed wednesday thu thurs thursday fri friday sat saturday sun sunday",
		"jan january januar janv janvier ene enero janeiro gen gennaio januari",
		"feb february februar févr fév février febrero fev fevereiro febbraio februari",
		"mar march mär mrz märz mars marzo março mrt maart",
		"apr april avr avril abr abril aprile",
		"may mai mayo maio mag maggio mei",
		"jun june juni juin junio junho giu giugno",
		"jul july juli juil juillet julio julho lug luglio",
		"aug august août ago agosto augustus",
		"sep sept september septembre septiembre set setembro settembre",
		"oct october okt oktober octobre octubre out outubro ott ottobre",
		"nov november novembre noviembre novembro",
		"dec december dez dezember déc décembre dic diciembre dezembro dicembre",
	} {
		for name := range strings.FieldsSeq(names) {
			numbers[name] = number
		}
	}
	return numbers
})

// AsDate returns a number as the date it stands for beside one: a spreadsheet's
// serial number, or YYYYMMDD. Any other value is returned unchanged.
func (p *Parser) AsDate(v Value) Value {
	if v.Kind != Number {
		return v
	}
	start := len(p.buf)
	if n, whole := parseDigits(v.Text); whole && len(v.Text) == len("YYYYMMDD") && validDate(n/10000, n/100%100, n%100) {
		p.buf = AppendDate(p.buf, n/10000, n/100%100, n%100)
		return Value{Date, p.buf[start:]}
	}
	// Serials start once spreadsheets agree on them, in March 1900, and end with 9999.
	serial, err := strconv.ParseFloat(string(v.Text), 64)
	if err != nil || serial < 61 || serial >= 2958466 {
		return v
	}
	const dayMillis, unixSerial = 86_400_000, 25_569
	millis := int64(math.Round(serial*dayMillis)) - unixSerial*dayMillis
	layout := timestampLayout
	if millis%dayMillis == 0 {
		layout = time.DateOnly
	}
	p.buf = time.UnixMilli(millis).UTC().AppendFormat(p.buf, layout)
	return Value{Date, p.buf[start:]}
}
