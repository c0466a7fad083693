package xlsx

import (
	"bytes"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// sheetReader turns the XML of one sheet into rows.
type sheetReader struct {
	book    *Book
	strings *sharedStrings
	deliver func(number int, cells []table.Cell) error
	refusal error // what deliver last returned

	row, column int // of the cell being read; column A is 0
	cells       []table.Cell
	text        []byte // the bytes of this row's cells, except shared strings
	formulas    formulas
	// unpacked is the size of the rows so far. Shared strings and far-off cells
	// can make it much larger than their XML.
	unpacked int64
}

func (r *sheetReader) read(s *xmlscan.Scanner) error {
	if string(s.Name()) != "worksheet" {
		return damaged("the sheet's part holds <%.80s> and no worksheet", s.Name())
	}
	for section := range children(s) {
		if string(section) != "sheetData" {
			continue
		}
		for name := range children(s) {
			if string(name) != "row" {
				continue
			}
			if err := r.readRow(s); err != nil {
				return err
			}
		}
	}
	if s.Err() != nil {
		return s.Err()
	}
	return r.flush()
}

// readRow adds a row element's cells to the pending row. Some writers spread one
// row over several elements, so a row is delivered only once another begins.
func (r *sheetReader) readRow(s *xmlscan.Scanner) error {
	number, stated := r.row+1, s.Attr("r")
	if len(stated) > 0 {
		if number = index(stated); number < 0 {
			return damaged("a row after row %d is numbered %.20q", r.row, stated)
		}
	}
	if number != r.row {
		if err := r.flush(); err != nil {
			return err
		}
		r.row, r.column = number, -1
	}
	numbered := len(stated) > 0
	for name := range children(s) {
		if string(name) != "c" {
			continue
		}
		if !numbered {
			_, digits := columnOf(s.Attr("r"))
			r.row, numbered = max(r.row, index(digits)), true
		}
		if err := r.readCell(s); err != nil {
			return fmt.Errorf("cell %s%d: %w", columnName(r.column), r.row, err)
		}
	}
	return nil
}

func (r *sheetReader) flush() error {
	if len(r.cells) == 0 {
		return nil
	}
	if r.unpacked += int64(len(r.cells)); r.unpacked > r.book.archive.limit {
		return table.ErrUnpacksTooFar
	}
	r.refusal = r.deliver(r.row, r.cells)
	r.cells, r.text = r.cells[:0], r.text[:0]
	return r.refusal
}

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
func (r *sheetReader) readAttrs(attrs []xmlscan.Attr) (stored storage, look style, err error) {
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
				return stored, look, damaged("its reference is %.20q", attr.Value)
			}
			r.column = column
		case 's':
			if n := index(attr.Value); uint(n) < uint(len(r.book.styles)) {
				look = r.book.styles[n]
			}
		case 't':
			stored = storageOf(attr.Value)
		}
	}
	if r.column >= table.MaxColumns {
		err = table.ErrTooManyColumns
	}
	return stored, look, err
}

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
	)
	for s.Next() == xmlscan.Start {
		start := len(r.text)
		switch string(s.Name()) {
		case "v":
			literal := content(s)
			if len(value) == 0 {
				if value, kind, err = r.value(literal, stored, look.shows); err != nil {
					return err
				}
			}
			answered = answered || stored == storedText || kind != table.Untyped
		case "is":
			r.text = appendRichText(r.text, s)
			value, kind, answered = r.text[start:], table.TypeText, true
		case "f":
			r.formulas.read(s, r.row, r.column)
			computed = true
		default:
			s.Leave(s.Depth() - 1)
		}
	}
	if computed && !answered {
		start := len(r.text)
		r.text = r.formulas.appendText(r.text, r.row, r.column)
		value, kind = r.text[start:], table.TypeText
	}
	if len(value) == 0 {
		return nil
	}
	return r.place(value, kind, look.format)
}

// value converts what a cell stores. Anything that is not what its cell claims
// to hold is kept as text.
func (r *sheetReader) value(literal []byte, stored storage, shows display) ([]byte, table.Type, error) {
	if stored != storedText && len(literal) > 0 && (literal[0] <= ' ' || literal[len(literal)-1] <= ' ') {
		literal = bytes.TrimSpace(literal)
	}
	if len(literal) == 0 {
		return nil, table.Untyped, nil
	}
	start, kind, ok := len(r.text), table.TypeDate, false
	switch stored {
	case storedShared:
		n, bounds := index(literal), r.strings.bounds
		if n < 0 || n >= len(bounds)-1 {
			return nil, table.Untyped, damaged("it refers to shared string %.20s, but there are %d", literal, len(bounds)-1)
		}
		return r.strings.text[bounds[n]:bounds[n+1]], table.TypeText, nil
	case storedNumber:
		if shows != asNumber {
			r.text, ok = appendSerial(r.text, literal, shows, r.book.from1904)
		}
		if !ok {
			kind = table.TypeNumber
			r.text, ok = appendNumber(r.text, literal)
		}
	case storedDate:
		r.text, ok = appendISO(r.text, literal, shows)
	case storedBool:
		kind = table.TypeBool
		r.text, ok = appendBool(r.text, literal)
	case storedError:
		r.text, kind, ok = append(r.text, literal...), table.TypeError, true
	}
	if !ok {
		r.text, kind = appendUnescaped(r.text, literal), table.TypeText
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

// place puts a cell in the current column of the pending row.
func (r *sheetReader) place(value []byte, kind table.Type, format table.Format) error {
	switch {
	case len(value) > table.MaxCellBytes:
		return table.ErrCellTooLarge
	case len(r.text) > table.MaxRowBytes:
		return table.ErrRowTooLarge
	}
	for len(r.cells) <= r.column {
		r.cells = append(r.cells, table.Cell{})
	}
	cell := &r.cells[r.column]
	if cell.Bytes != nil && !bytes.Equal(cell.Bytes, value) {
		return damaged("it is stored twice, with different values")
	}
	cell.Bytes, cell.Type, cell.Format = value, kind, format
	r.unpacked += int64(len(value))
	return nil
}

// columnOf returns the column of a reference such as AB12, or -1, and what follows its letters.
func columnOf(ref []byte) (column int, rest []byte) {
	for i, c := range ref {
		if letter := c | 0x20 - 'a'; letter < 26 && column <= table.MaxColumns {
			column = column*26 + int(letter) + 1
		} else if c != '$' {
			return column - 1, ref[i:]
		}
	}
	return column - 1, nil
}

func columnName(column int) string {
	if column < 0 {
		return ""
	}
	return columnName(column/26-1) + string(rune('A'+column%26))
}
