package table

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Kind is what a cell means, however it was stored.
type Kind uint8

// The kinds of value. Histories store their numbers, so a new one goes last.
const (
	Empty Kind = iota
	Text
	Number
	Date // with or without a time and an offset
	Time // of day, or elapsed
	Bool
)

// Value is the meaning of a cell. Each value has exactly one Text, so equality,
// hashing and pinning all come down to comparing bytes.
type Value struct {
	Kind Kind   `json:"Kind"`
	Text []byte `json:"Text"`
}

// Equal is the one definition of equality, for keys and cells alike.
func (v Value) Equal(other Value) bool {
	return v.Kind == other.Kind && bytes.Equal(v.Text, other.Text)
}

// AsBool returns the text "true" or "false", in any case, as a boolean, and any
// other value unchanged. It applies only where a typed boolean is involved,
// because between two texts letter case matters.
func (v Value) AsBool() Value {
	if v.Kind == Text && (len(v.Text) == 4 || len(v.Text) == 5) {
		for _, word := range boolWords {
			if bytes.EqualFold(v.Text, word) {
				return Value{Bool, word}
			}
		}
	}
	return v
}

var boolWords = [][]byte{[]byte("true"), []byte("false")}

// Reading says how the cells of one column of one source become values. The
// zero Reading is the plain one. Histories store it by its tags.
type Reading struct {
	// Text stops numbers and dates from being recognised.
	Text bool `json:"Text"`
	// FoldCase makes letter case not matter.
	FoldCase bool `json:"FoldCase"`
	// Booleans makes "true" and "false" booleans, in any case.
	Booleans bool `json:"Booleans"`
	// EmptyText keeps empty text apart from null.
	EmptyText bool `json:"EmptyText"`
	// Serials makes numbers the dates that they stand for.
	Serials bool `json:"Serials"`
	// Instants makes the epoch times among them instants, as the dates beside them are.
	Instants bool     `json:"Instants,omitempty"`
	Spelling Spelling `json:"Spelling"`
	Nulls    Nulls    `json:"Nulls"`

	Conversion `json:"Conversion,omitzero"`
}

var plainReading Reading

// OrPlain returns the reading, or for nil the plain one, which must not be changed.
func (r *Reading) OrPlain() *Reading {
	if r == nil {
		return &plainReading
	}
	return r
}

// Nulls are the texts that a source writes for an empty cell. They are kept in
// one string, so that readings can be compared.
type Nulls string

// NullsOf returns the given texts as Nulls.
func NullsOf(texts []string) Nulls {
	var nulls string
	for _, text := range slices.Sorted(slices.Values(texts)) {
		nulls += strings.TrimSpace(text) + "\x00"
	}
	return Nulls(nulls)
}

// Has reports whether trimmed text is one of the nulls.
func (n Nulls) Has(text []byte) bool {
	for rest := string(n); len(rest) > len(text); {
		var null string
		null, rest, _ = strings.Cut(rest, "\x00")
		if null == string(text) {
			return true
		}
	}
	return false
}

// Plain returns the reading for values of the same column that are not written
// by its source, such as those in a suppression list.
func (r Reading) Plain() Reading {
	plain := Reading{Text: r.Text, FoldCase: r.FoldCase, Serials: r.Serials}
	plain.Booleans = r.Booleans || r.Spelling.Extras&Truths != 0 && !r.Text
	plain.Instants = r.Instants
	if r.Spelling.Extras&KeptCurrencies != 0 {
		plain.Spelling.Extras = Currencies | KeptCurrencies
	}
	plain.Conversion = Conversion{As: r.As, AnyOrder: r.AnyOrder, Clock: r.Clock}
	return plain
}

// Parser turns cells into values. A value's text is part of its cell where it
// can be, and otherwise lives in the parser until Reset.
type Parser struct {
	buf []byte
	_   Pad
}

// Reset lets the parser reuse the memory of the values it has returned.
func (p *Parser) Reset() { p.buf = p.buf[:0] }

// Value reads a cell.
func (p *Parser) Value(r *Reading, cell Cell) Value {
	if r.Spelling.Extras&Wrapping != 0 {
		cell = p.Unwrap(cell)
	}
	text := trim(cell.Bytes)
	switch {
	case len(text) == 0:
		if r.EmptyText && cell.Type == TypeText && !r.Nulls.Has(nil) {
			return Value{Kind: Text}
		}
		return Value{}
	case r.Nulls != "" && r.Nulls.Has(text):
		return Value{}
	case cell.Type == TypeBool:
		return Value{Bool, text}
	case r.Converts():
		return p.converted(r, cell, text)
	case cell.Type == TypeList:
		return p.list(r, text)
	case !r.Text && (text[0] <= '9' || r.Spelling != Spelling{}):
		value, ok := Value{}, false
		if r.Spelling != (Spelling{}) && cell.Type <= TypeText {
			value, ok = p.spelled(r.Spelling, text)
		}
		if !ok {
			value, ok = p.plain(text, cell.Type)
		}
		if r.Spelling.Extras&KeptCurrencies != 0 && cell.Type == TypeNumber && ok {
			value = p.inCurrency(value, cell.Format.Unit().Currency)
		}
		if r.Serials {
			if !ok {
				value = Value{Text, text}
			}
			value = p.besideDate(value, r.Instants)
			ok = ok || value.Kind == Date
		}
		if ok {
			return value
		}
	}
	value := Value{Text, p.text(text, r.FoldCase)}
	if r.Booleans {
		return value.AsBool()
	}
	return value
}

// AllEqual reports whether the values of one cell in several sources are equal.
// Beside a typed boolean, its name is one too, and so is a serial number or an epoch time
// beside a date; the values are changed to show it.
func (p *Parser) AllEqual(values []Value) bool {
	kinds := 0
	for i := range values {
		kinds |= 1 << values[i].Kind
	}
	equal := true
	instant := kinds&(1<<Date) != 0 && kinds != 1<<Date && slices.ContainsFunc(values, Value.IsInstant)
	for i := range values {
		if kinds&(1<<Bool) != 0 {
			values[i] = values[i].AsBool()
		}
		if kinds&(1<<Date) != 0 {
			values[i] = p.besideDate(values[i], instant)
		}
		equal = equal && (i == 0 || values[i].Equal(values[0]))
	}
	return equal
}

// Plain returns a cell that means the same in the plain spelling, for use away
// from its source. It is the cell itself, if that will do.
func (p *Parser) Plain(r *Reading, cell Cell) Cell {
	if r.Spelling == (Spelling{}) && r.Nulls == "" && !r.Booleans && !r.Converts() {
		return cell
	}
	if r.Spelling.Extras&Wrapping != 0 && !cell.Blank() && isWrapped(trim(cell.Bytes)) {
		cell = p.Unwrap(cell)
	}
	if amount, ok := p.WithKeptCurrency(r, cell); ok {
		return Cell{Bytes: amount}
	}
	plain := r.Plain()
	plain.EmptyText = r.EmptyText
	if plain == *r {
		return cell
	}
	value := p.Value(r, cell)
	switch {
	case value.Equal(p.Value(&plain, cell)):
		return cell
	case value.Kind == Number && r.Spelling.Extras&Currencies != 0:
		return Cell{Bytes: value.Text, Type: TypeNumber, Format: Carrier(cell)}
	case value.Kind == Number:
		return Cell{Bytes: value.Text, Type: TypeNumber}
	case value.Kind == Date:
		return Cell{Bytes: value.Text, Type: TypeDate}
	case value.Kind == Empty:
		return Cell{}
	}
	if amount, ok := p.withOwnMark(r.Spelling, trim(cell.Bytes)); ok {
		value.Text = amount
	}
	cell.Bytes = value.Text
	return cell
}

// plain reads a number, date or time in the spelling that needs no inference.
func (p *Parser) plain(text []byte, stored Type) (Value, bool) {
	if number, ok := p.number(text, stored == TypeNumber); ok {
		return Value{Number, number}, true
	}
	if date, ok := p.isoDate(text); ok {
		return Value{Date, date}, true
	}
	if clock, ok := p.timeOfDay(text); ok {
		return Value{Time, clock}, true
	}
	return Value{}, false
}

// text returns trimmed text in NFC, with CRLF as LF.
func (p *Parser) text(text []byte, foldCase bool) []byte {
	if !foldCase && composed(text) {
		return text
	}
	var seen byte
	hasCR := false
	for _, c := range text {
		seen |= c
		hasCR = hasCR || c == '\r'
	}
	ascii := seen < utf8.RuneSelf
	if hasCR {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	switch {
	case foldCase && ascii:
		start := len(p.buf)
		for _, c := range text {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			p.buf = append(p.buf, c)
		}
		return p.buf[start:]
	case foldCase:
		return norm.NFC.Bytes(cases.Fold().Bytes(norm.NFC.Bytes(text)))
	case ascii:
		return text
	}
	return norm.NFC.Bytes(text)
}
