package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/words"
)

// Conversion is what settings do to a column's values, so that two systems' ways
// of storing them agree. A value that it does not fit stays as it is. Histories store it by its tags.
type Conversion struct {
	As As `json:"As,omitempty"`
	// AnyOrder sorts the items of a list, or of the arrays in JSON.
	AnyOrder bool `json:"AnyOrder,omitempty"`
	// Clock, if set, makes every timestamp the time that the clocks of that zone showed.
	// Zone is then that of those without an offset, if it is another.
	Clock Zone `json:"Clock,omitempty"`
	Zone  Zone `json:"Zone,omitempty"`
}

// As is the type that a column is said to have.
type As uint8

// The types. Histories store their numbers, so a new one goes last.
const (
	AsFound As = iota
	AsBoolean
	AsNumber
	AsFloat32
	AsJSON
	AsList
)

var asNames = []string{"auto", "boolean", "number", "float32", "json", "list"}

func (a As) String() string { return asNames[a] }

// TextType is the name of the type that stops values from being recognised. It converts nothing.
const TextType = "text"

// TypeNames returns what the type of a column may be.
func TypeNames() []string { return slices.Insert(slices.Clone(asNames), 1, TextType) }

// ParseType reads one of TypeNames.
func ParseType(name string) (as As, text bool, err error) {
	if at := slices.Index(asNames, name); at >= 0 || name == TextType {
		return As(max(0, at)), name == TextType, nil
	}
	return 0, false, fmt.Errorf("unknown type %s; %s", words.Quote(name), words.Suggest(name, TypeNames()))
}

// Converts reports whether it does anything.
func (c *Conversion) Converts() bool { return c.As != AsFound || c.AnyOrder || c.Clock != "" }

// converted reads a filled cell under a conversion. text is its trimmed bytes.
func (p *Parser) converted(r *Reading, cell Cell, text []byte) Value {
	switch {
	case r.As == AsJSON:
		if value, ok := p.document(r, cell, text); ok {
			return value
		}
	case r.As == AsList || r.AnyOrder:
		return p.items(r, cell, text)
	case cell.Type == TypeList:
		return p.list(r, text)
	}
	asFound := *r
	asFound.Conversion = Conversion{}
	// A type or a clock outranks the guess that a column is text.
	asFound.Text = false
	value, fits := p.Value(&asFound, cell), false
	switch {
	case value.Kind == Date && r.Clock != "":
		return p.onClock(&r.Conversion, cell, value)
	case r.As == AsBoolean:
		value, fits = asBoolean(value)
	case r.As == AsNumber && value.Kind == Text:
		value, fits = p.paddedNumber(&asFound, value, text)
	case r.As == AsNumber:
		fits = value.Kind == Number
	case r.As == AsFloat32:
		value, fits = p.asFloat32(value)
	}
	if fits || !r.Text {
		return value
	}
	asFound.Text = true
	return p.Value(&asFound, cell)
}

// booleanSpellings go with boolWords.
var booleanSpellings = [][]string{
	{"true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja", "oui"},
	{"false", "f", "no", "n", "0", "falsch", "faux", "falso", "onwaar", "nein", "nee", "non"},
}

func asBoolean(value Value) (Value, bool) {
	for i, spellings := range booleanSpellings {
		for _, spelling := range spellings {
			if len(spelling) == len(value.Text) && bytes.EqualFold(value.Text, []byte(spelling)) {
				return Value{Bool, boolWords[i]}, true
			}
		}
	}
	return value, false
}

// paddedNumber reads what would otherwise be a code: 007, +44, 30E2, or 0012.50- from a mainframe.
func (p *Parser) paddedNumber(r *Reading, asText Value, text []byte) (Value, bool) {
	sign := byte('+')
	switch last := len(text) - 1; {
	case text[0] == '+' || text[0] == '-':
		sign, text = text[0], text[1:]
	case text[last] == '+' || text[last] == '-':
		sign, text = text[last], text[:last]
	}
	for len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		text = text[1:]
	}
	if len(text) == 0 || !isDigit(text[0]) && text[0] != '.' && text[0] != ',' {
		return asText, false
	}
	value := p.Value(&Reading{Spelling: r.Spelling}, Cell{Bytes: text})
	if value.Kind != Number {
		value = p.Value(&Reading{}, Cell{Bytes: text, Type: TypeNumber})
	}
	if value.Kind != Number || value.Text[0] == '-' {
		return asText, false
	}
	if sign == '-' && string(value.Text) != "0" {
		start := len(p.buf)
		p.buf = append(append(p.buf, '-'), value.Text...)
		value.Text = p.buf[start:]
	}
	return value, true
}

// asFloat32 returns the shortest decimal of the nearest 32-bit float, unless the number is out of their range.
func (p *Parser) asFloat32(value Value) (Value, bool) {
	if value.Kind != Number {
		return value, false
	}
	float, err := strconv.ParseFloat(string(value.Text), 32)
	if err != nil || float == 0 {
		return value, string(value.Text) == "0"
	}
	start := len(p.buf)
	p.buf = strconv.AppendFloat(p.buf, float, 'f', -1, 32)
	return Value{Number, p.buf[start:]}, true
}
