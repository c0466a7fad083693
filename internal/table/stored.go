package table

import (
	"encoding/binary"
	"slices"
)

// AppendReformatted appends a packed row with each number format replaced by what
// change gives for it. Formats mean nothing to another process, so rows that
// are stored are renumbered on the way out and on the way in.
func AppendReformatted(dst, row []byte, change func(Format) Format) []byte {
	copied := 0
	for at := 0; at < len(row); {
		tag := row[at]
		n, next := uvarint(row, at+1)
		if tag&hasFormat != 0 {
			dst = binary.AppendUvarint(append(dst, row[copied:at+1]...), uint64(change(Format(n))))
			copied = next
			n, next = uvarint(row, next)
		}
		at = next
		if tag != gapTag {
			at += n
		}
	}
	return append(dst, row[copied:]...)
}

// FormatList numbers the formats of some stored rows from 0.
type FormatList struct {
	Codes []string
	// Formulas has those of the formats that carry one, by number.
	Formulas map[Format]string
	numbers  map[Format]Format
}

// Number returns a format's place in the list, and adds it if it is new.
func (l *FormatList) Number(format Format) Format {
	number, known := l.numbers[format]
	if !known {
		if l.numbers == nil {
			l.numbers = map[Format]Format{}
			l.Formulas = map[Format]string{}
		}
		number = Format(len(l.Codes))
		l.Codes = append(l.Codes, format.String())
		l.numbers[format] = number
		if format.HasFormula() {
			l.Formulas[number] = format.Formula()
		}
	}
	return number
}

// Layout returns the Separator and Fields of a part whose ProjectAll is this projection.
func (p *Projection) Layout() (separator string, fields []int) {
	fields = slices.Repeat([]int{-1}, p.width)
	for field, place := range p.targets {
		if place >= 0 {
			fields[place] = field
		}
	}
	return p.separator, fields
}

// Packed reports whether the projection reads packed rows.
func (p *Projection) Packed() bool { return p.separator == "" }

// MarshalText implements encoding.TextMarshaler.
func (t *Tolerance) MarshalText() ([]byte, error) { return []byte(t.text), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Tolerance) UnmarshalText(text []byte) error {
	parsed, err := ParseTolerance(string(text))
	if err == nil {
		*t = *parsed
	}
	return err
}
