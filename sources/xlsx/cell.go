package xlsx

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// storage is how a cell's value is written: its t attribute.
type storage uint8

const (
	storedNumber storage = iota
	storedShared
	storedText
	storedBool
	storedError
	storedDate
)

func storageOf(t []byte) storage {
	switch string(t) {
	case "n", "":
		return storedNumber
	case "s":
		return storedShared
	case "b":
		return storedBool
	case "e":
		return storedError
	case "d":
		return storedDate
	}
	return storedText
}

func (r *sheetReader) style(n int) workbook.Style {
	if uint(n) < uint(len(r.book.styles)) {
		return r.book.styles[n]
	}
	return workbook.Style{}
}

// readAttrs moves to the column of the cell just started, and returns its storage and style.
func (r *sheetReader) readAttrs(attrs []xmlscan.Attr) (stored storage, look workbook.Style, err error) {
	r.column++
	for i := range attrs {
		attr := &attrs[i]
		if len(attr.Name) != 1 || len(attr.Value) == 0 {
			continue
		}
		switch attr.Name[0] {
		case 'r':
			column, _ := columnOf(attr.Value)
			if column < 0 {
				return stored, look, workbook.Damaged("its reference is %.20q", attr.Value)
			}
			r.column = column
		case 's':
			look = r.style(index(attr.Value))
		case 't':
			stored = storageOf(attr.Value)
		}
	}
	if r.column >= table.MaxColumns {
		err = table.ErrTooManyColumns
	}
	return stored, look, err
}

// readCell reads any cell, which may have a formula or inline text.
func (r *sheetReader) readCell(s *xmlscan.Scanner) error {
	stored, look, err := r.readAttrs(s.Attrs())
	if err != nil {
		return err
	}
	var (
		value    []byte
		kind     table.Type
		computed bool // there is a formula
		answered bool // there is a result, if only empty text
		standIn  bool // the result is one that writers store for want of the real one
	)
	for s.Next() == xmlscan.Start {
		start := len(r.text)
		switch string(s.Name()) {
		case "v":
			literal := archive.Content(s)
			if len(value) == 0 {
				if value, kind, err = r.value(literal, stored, look.Shows); err != nil {
					return err
				}
			}
			answered = answered || stored == storedText || kind != table.Untyped
			standIn = r.book.uncalculated && (len(value) == 0 || stored != storedShared && isZero(literal))
		case "is":
			r.text = appendRichText(r.text, s)
			value, kind = r.text[start:], table.TypeText
			answered = true
			standIn = r.book.uncalculated && isZero(value)
		case "f":
			r.formulas.read(s, r.row, r.column)
			computed = true
		default:
			s.Leave(s.Depth() - 1)
		}
	}
	if computed && (!answered || standIn) {
		start := len(r.text)
		r.text = r.formulas.appendText(r.text, r.row, r.column)
		value, kind = r.text[start:], table.TypeText
	}
	if len(value) == 0 {
		return nil
	}
	return r.place(value, kind, look.Format)
}

// isZero reports whether a stored value is 0, false or empty text.
func isZero(literal []byte) bool { return len(bytes.Trim(literal, "0. \t\r\n")) == 0 }

// value converts what a cell stores. Anything that is not what its cell claims
// to hold is kept as text.
func (r *sheetReader) value(literal []byte, stored storage, shows workbook.Display) ([]byte, table.Type, error) {
	if stored != storedText && len(literal) > 0 && (literal[0] <= ' ' || literal[len(literal)-1] <= ' ') {
		literal = bytes.TrimSpace(literal)
	}
	if len(literal) == 0 {
		return nil, table.Untyped, nil
	}
	start := len(r.text)
	kind, ok := table.TypeDate, false
	switch stored {
	case storedShared:
		n, bounds := index(literal), r.strings.bounds
		if n < 0 || n >= len(bounds)-1 {
			return nil, table.Untyped, workbook.Damaged("it refers to shared string %.20s, but there are %d", literal, len(bounds)-1)
		}
		return r.strings.text[bounds[n]:bounds[n+1]], table.TypeText, nil
	case storedNumber:
		if shows != workbook.AsNumber {
			r.text, ok = workbook.AppendSerial(r.text, literal, shows, r.book.from1904)
		}
		if !ok {
			kind = table.TypeNumber
			r.text, ok = workbook.AppendNumber(r.text, literal)
		}
	case storedDate:
		r.text, ok = workbook.AppendISO(r.text, literal, shows)
	case storedBool:
		kind = table.TypeBool
		r.text, ok = appendBool(r.text, literal)
	case storedError:
		r.text = append(r.text, literal...)
		kind = table.TypeError
		ok = true
	}
	if !ok {
		r.text = appendUnescaped(r.text, literal)
		kind = table.TypeText
	}
	return r.text[start:], kind, nil
}

func appendBool(dst, literal []byte) ([]byte, bool) {
	switch string(literal) {
	case "1", "true", "TRUE", "True":
		return append(dst, "true"...), true
	case "0", "false", "FALSE", "False":
		return append(dst, "false"...), true
	}
	return dst, false
}
