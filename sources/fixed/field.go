package fixed

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Field is one column of a layout.
type Field struct {
	Name string
	// First and Last are positions of characters, from 1 and inclusive.
	First, Last int
	// Number is set when the field is digits padded with zeros, of which the
	// last Decimals stand after a point that is not written.
	Number   bool
	Decimals int
}

var fieldForm = words.Pattern(`^(.+):\s*(\d{1,7})(?:\s*-\s*(\d{1,7}))?(?:\s*\((\d{1,2}) decimals?\))?$`)

// ParseField reads "name: 13-24", or "name: 12" for the twelve characters after
// the fields before it. Either may end in "(2 decimals)".
func ParseField(text string, before []Field) (Field, error) {
	match := fieldForm().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Field{}, fmt.Errorf(
			"%s is not a field of a layout; give its positions as in amount: 13-24, or its width as in amount: 12",
			words.Quote(text))
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // a part that is left out is 0
		return n
	}
	f := Field{
		Name:     strings.TrimSpace(match[1]),
		First:    number(match[2]),
		Last:     number(match[3]),
		Number:   match[4] != "",
		Decimals: number(match[4]),
	}
	if match[3] == "" {
		end := 0
		if len(before) > 0 {
			end = before[len(before)-1].Last
		}
		f.First, f.Last = end+1, end+f.First
	}
	if f.First < 1 || f.Last < f.First {
		return f, fmt.Errorf("field %s holds no character; positions count from 1, and include both ends",
			words.Quote(f.Name))
	}
	for _, other := range before {
		if f.First <= other.Last && other.First <= f.Last {
			return f, fmt.Errorf("field %s overlaps %s; positions count from 1, and include both ends",
				words.Quote(f.Name), words.Quote(other.Name))
		}
	}
	return f, nil
}

// String returns the field as ParseField reads it.
func (f Field) String() string {
	text := fmt.Sprintf("%s: %d-%d", f.Name, f.First, f.Last)
	if f.Number {
		text += fmt.Sprintf(" (%d decimals)", f.Decimals)
	}
	return text
}

// appendNumber appends padded digits, with a sign at either end, as a plain decimal.
func (f Field) appendNumber(dst, text []byte) ([]byte, bool) {
	digits := bytes.TrimSpace(bytes.Trim(text, "+-"))
	signs := bytes.Count(text, []byte("-")) + bytes.Count(text, []byte("+"))
	if len(digits) == 0 || signs > 1 || len(bytes.Trim(digits, "0123456789")) > 0 {
		return dst, false
	}
	if bytes.IndexByte(text, '-') >= 0 {
		dst = append(dst, '-')
	}
	digits = bytes.TrimLeft(digits, "0")
	for i := min(len(digits)-f.Decimals-1, 0); i < len(digits); i++ {
		if i == len(digits)-f.Decimals {
			dst = append(dst, '.')
		}
		if i < 0 {
			dst = append(dst, '0')
		} else {
			dst = append(dst, digits[i])
		}
	}
	return dst, true
}

// cell makes a cell of the field's text. A number goes into scratch.
func (f Field) cell(text []byte, scratch *[]byte) (table.Cell, error) {
	text = bytes.TrimSpace(text)
	if !f.Number || len(text) == 0 {
		return table.Cell{Bytes: text}, nil
	}
	start := len(*scratch)
	var ok bool
	*scratch, ok = f.appendNumber(*scratch, text)
	if !ok {
		return table.Cell{}, fmt.Errorf("field %s: %s is not digits with an optional sign; check the layout's positions",
			words.Quote(f.Name), words.Quote(string(text)))
	}
	return table.Cell{Bytes: (*scratch)[start:], Type: table.TypeNumber}, nil
}
