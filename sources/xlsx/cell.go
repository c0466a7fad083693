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
			look = r.book.styles.At(index(attr.Value))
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
		start := len(r.Text)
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
			r.Text = appendRichText(r.Text, s)
			value, kind = r.Text[start:], table.TypeText
			answered = true
			standIn = r.book.uncalculated && isZero(value)
		case "f":
			if r.Formulas {
				r.formulas.readArray(s)
			}
			r.formulas.read(s, r.Number, r.column)
			computed = true
		default:
			s.Leave(s.Depth() - 1)
		}
	}
	if computed && (!answered || standIn) {
		start := len(r.Text)
		r.Text = r.formulas.appendText(r.Text, r.Number, r.column)
		value, kind = r.Text[start:], table.TypeText
	}
	if err := r.Place(r.column, value, kind, look.Format); err != nil || !computed || !r.Formulas {
		return err
	}
	return r.placeFormula()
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
	start := len(r.Text)
	kind, ok := table.TypeDate, false
	switch stored {
	case storedShared:
		text, found := r.strings.At(index(literal))
		if !found {
			return nil, table.Untyped, r.strings.Lacks(string(literal))
		}
		return text, table.TypeText, nil
	case storedNumber:
		r.Text, kind, ok = workbook.AppendStored(r.Text, literal, shows, r.book.from1904)
	case storedDate:
		r.Text, ok = workbook.AppendISO(r.Text, literal, shows)
	case storedBool:
		kind = table.TypeBool
		r.Text, ok = appendBool(r.Text, literal)
	case storedError:
		r.Text = append(r.Text, literal...)
		kind = table.TypeError
		ok = true
	}
	if !ok {
		r.Text = appendUnescaped(r.Text, literal)
		kind = table.TypeText
	}
	return r.Text[start:], kind, nil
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
