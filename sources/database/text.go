package database

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/typed"
)

var errNotUTF8 = errors.New("the text is not valid UTF-8; correct it, or convert the column in a query")

// speller turns values into cells, which stay valid until buf is emptied.
type speller struct {
	buf  []byte
	list typed.List
}

// wrote makes a cell of what was just appended to buf.
func (s *speller) wrote(buf []byte, kind table.Type) table.Cell {
	cell := table.Cell{Bytes: buf[len(s.buf):], Type: kind}
	s.buf = buf
	return cell
}

// fromText reads a value that came as the server's own text. It may change raw.
func (s *speller) fromText(c *column, raw []byte) (table.Cell, error) {
	switch c.kind {
	case integer:
		return table.Cell{Bytes: raw, Type: table.TypeNumber}, nil
	case decimal:
		return decimalCell(raw), nil
	case money:
		return s.money(raw, c.Scale), nil
	case single, double:
		f, err := strconv.ParseFloat(string(raw), c.floatBits())
		return s.wrote(typed.Float(s.buf, f, c.floatBits())), err
	case boolean:
		return s.wrote(typed.Bool(s.buf, raw[0] == 't' || raw[0] == '1')), nil
	case date, timestamp, instant:
		return s.moment(raw, c.kind == instant), nil
	case clock:
		if raw[0] != '-' {
			return table.Cell{Bytes: trimFraction(raw), Type: table.TypeDate}, nil
		}
		raw = trimFraction(raw)
	case zonedClock:
		if sign := raw[len(raw)-len("+00")]; sign == '+' || sign == '-' {
			return s.wrote(append(append(s.buf, raw...), ":00"...), table.TypeText), nil
		}
	case binary:
		raw = bytes.TrimPrefix(raw, []byte(`\x`))
	case padded:
		raw = bytes.TrimRight(raw, " ")
	}
	if !utf8.Valid(raw) {
		return table.Cell{}, errNotUTF8
	}
	return table.Cell{Bytes: raw, Type: table.TypeText}, nil
}

func (c *column) floatBits() int {
	if c.kind == single {
		return 32
	}
	return 64
}

// decimalCell drops the zeros of ZEROFILL, which would make a number a code.
func decimalCell(raw []byte) table.Cell {
	if raw[len(raw)-1] > '9' {
		return table.Cell{Bytes: raw, Type: table.TypeText} // NaN or an infinity
	}
	for len(raw) > 1 && raw[0] == '0' && raw[1] != '.' {
		raw = raw[1:]
	}
	return table.Cell{Bytes: raw, Type: table.TypeNumber}
}

// money goes by the digits alone, because the marks around them depend on the server's locale.
func (s *speller) money(raw []byte, scale int) table.Cell {
	buf := s.buf
	if bytes.ContainsAny(raw, "-(−") {
		buf = append(buf, '-')
	}
	digits := len(buf)
	for _, c := range raw {
		if '1' <= c && c <= '9' || c == '0' && len(buf) > digits {
			buf = append(buf, c)
		}
	}
	if len(buf) == digits {
		buf = append(buf, '0')
	}
	return s.wrote(typed.Scaled(buf, len(s.buf), scale))
}

// moment reads a date or a timestamp from a session in UTC. What the calendar
// lacks stays text: infinity, a year BC or past 9999, and MySQL's zero dates.
func (s *speller) moment(raw []byte, zoned bool) table.Cell {
	const dateLength = len("2006-01-02")
	usualYear := len(raw) >= dateLength && raw[4] == '-' && raw[len(raw)-1] != 'C'
	if !usualYear || string(raw[5:7]) == "00" || string(raw[8:10]) == "00" {
		return table.Cell{Bytes: trimFraction(raw), Type: table.TypeText}
	}
	if len(raw) == dateLength {
		return table.Cell{Bytes: raw, Type: table.TypeDate}
	}
	raw[dateLength] = 'T'
	raw = bytes.TrimSuffix(raw, []byte("+00"))
	if bytes.ContainsAny(raw[dateLength:], "+-") {
		return table.Cell{Bytes: raw, Type: table.TypeDate} // the query changed the session's zone
	}
	raw = trimFraction(raw)
	if zoned {
		return s.wrote(append(append(s.buf, raw...), 'Z'), table.TypeDate)
	}
	return table.Cell{Bytes: raw, Type: table.TypeDate}
}

// trimFraction drops the zeros at the end of a fraction of a second.
func trimFraction(raw []byte) []byte {
	if raw[len(raw)-1] != '0' || bytes.IndexByte(raw, '.') < 0 {
		return raw
	}
	return bytes.TrimSuffix(bytes.TrimRight(raw, "0"), []byte("."))
}

// fromArray reads a PostgreSQL array, such as {{1,NULL},{"a \"b\"",c}}. It changes raw.
func (s *speller) fromArray(c *column, raw []byte) (table.Cell, error) {
	s.list.Reset()
	// Bounds come first when they do not start at 1: [0:1]={a,b}.
	for raw = raw[bytes.IndexByte(raw, '{'):]; len(raw) > 0; {
		switch raw[0] {
		case '{':
			s.list.Open()
		case '}':
			s.list.Close()
		case c.Separator:
		default:
			var element []byte
			element, raw = cutElement(raw, c.Separator)
			if element == nil {
				s.list.Add(table.Cell{})
				continue
			}
			cell, err := s.fromText(c, element)
			if err != nil {
				return cell, err
			}
			s.list.Add(cell)
			continue
		}
		raw = raw[1:]
	}
	return s.listCell(), nil
}

// listCell copies the finished list, so that the next column can have one too.
func (s *speller) listCell() table.Cell {
	cell := s.list.Cell()
	return s.wrote(append(s.buf, cell.Bytes...), cell.Type)
}

// cutElement unquotes the first element in place. A null is nil.
func cutElement(raw []byte, separator byte) (element, rest []byte) {
	end := 1
	if raw[0] != '"' {
		for raw[end] != separator && raw[end] != '}' {
			end++
		}
		if string(raw[:end]) == "NULL" {
			return nil, raw[end:]
		}
		return raw[:end], raw[end:]
	}
	for element = raw[:0]; raw[end] != '"'; end++ {
		if raw[end] == '\\' {
			end++
		}
		element = append(element, raw[end])
	}
	return element, raw[end+1:]
}
