package database

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/typed"
)

var errUnknownType = errors.New("its type cannot be read exactly; cast the column to text in a query")

// fromValue reads a value that a driver has decoded.
func (s *speller) fromValue(c *column, value any) (table.Cell, error) {
	switch value := value.(type) {
	case nil:
		return table.Cell{}, nil
	case int64:
		return s.wrote(strconv.AppendInt(s.buf, value, 10), table.TypeNumber), nil
	case uint64:
		return s.wrote(strconv.AppendUint(s.buf, value, 10), table.TypeNumber), nil
	case float32:
		return s.wrote(typed.Float(s.buf, float64(value), 32)), nil
	case float64:
		return s.wrote(typed.Float(s.buf, value, c.floatBits())), nil
	case json.Number:
		return s.wrote(append(s.buf, value...), table.TypeNumber), nil
	case bool:
		return s.wrote(typed.Bool(s.buf, value)), nil
	case time.Time:
		// A time that came with an offset is exact, though parsing may have placed it in the machine's zone.
		if c.wallClock && value.Location() != time.Local && repeats(value) {
			return table.Cell{}, fmt.Errorf(
				"%s came twice in %s, and the server does not say which is meant; select the column AT TIME ZONE 'UTC' in a query",
				value.Format(time.DateTime), value.Location())
		}
		return s.fromTime(c, value), nil
	case string:
		return s.fromText(c, s.wrote(append(s.buf, value...), table.TypeText).Bytes)
	case []byte:
		return s.fromBytes(c, value)
	case []any:
		s.list.Reset()
		if err := s.addItems(cmp.Or(c.item, c), value); err != nil {
			return table.Cell{}, err
		}
		return s.listCell(), nil
	case map[string]any, record:
		text, err := json.Marshal(withoutRecords(value))
		return table.Cell{Bytes: text, Type: table.TypeText}, err
	}
	return table.Cell{}, errUnknownType
}

// repeats reports whether t's zone showed the same time at another instant, because its clocks went back.
func repeats(t time.Time) bool {
	_, offset := t.Zone()
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, other := t.Add(near).Zone()
		_, then := t.Add(time.Duration(offset-other) * time.Second).Zone()
		if other != offset && then == other {
			return true
		}
	}
	return false
}

func (s *speller) fromTime(c *column, t time.Time) table.Cell {
	switch c.kind {
	case date:
		return s.wrote(typed.Date(s.buf, t))
	case instant:
		return s.wrote(typed.Instant(s.buf, t))
	case clock:
		return s.wrote(typed.Time(s.buf, t))
	case zonedClock:
		return s.wrote(t.AppendFormat(s.buf, "15:04:05.999999999-07:00"), table.TypeText)
	case timestamp:
		return s.wrote(typed.Timestamp(s.buf, t))
	}
	// Inside a variant, only its zone shows that a value has one.
	if t.Location() != time.UTC {
		return s.wrote(typed.Instant(s.buf, t))
	}
	return s.wrote(typed.Timestamp(s.buf, t))
}

func (s *speller) fromBytes(c *column, raw []byte) (table.Cell, error) {
	switch c.kind {
	case other, dynamic:
		return s.wrote(typed.Hex(s.buf, raw)), nil
	case variant:
		return table.Cell{}, errUnknownType // the bytes could be a decimal, a UUID or binary
	case boolean:
		return s.wrote(typed.Bool(s.buf, raw[0] == 1 || raw[0] == '1')), nil
	case bits:
		var n uint64
		for _, b := range raw {
			n = n<<8 | uint64(b)
		}
		return s.fromValue(c, n)
	case uuid:
		// SQL Server stores the first three groups backwards.
		id := [16]byte(raw)
		slices.Reverse(id[:4])
		slices.Reverse(id[4:6])
		slices.Reverse(id[6:8])
		return s.wrote(typed.UUID(s.buf, id[:])), nil
	}
	return s.fromText(c, raw)
}

// addItems adds a Trino array to the list. c describes its items.
func (s *speller) addItems(c *column, items []any) error {
	s.list.Open()
	defer s.list.Close()
	for _, item := range items {
		if inner, ok := item.([]any); ok {
			if err := s.addItems(c, inner); err != nil {
				return err
			}
			continue
		}
		decoded, err := c.decodeItem(item)
		if err != nil {
			return err
		}
		cell, err := s.fromValue(c, decoded)
		if err != nil {
			return err
		}
		s.list.Add(cell)
	}
	return nil
}

// record is a value of Trino's ROW type.
type record interface {
	Len() int
	Name(int) string
	Value(int) any
}

// withoutRecords turns the records in a value into maps, which JSON can write.
func withoutRecords(value any) any {
	switch value := value.(type) {
	case record:
		fields := map[string]any{}
		for i := range value.Len() {
			fields[value.Name(i)] = withoutRecords(value.Value(i))
		}
		return fields
	case map[string]any:
		for key := range value {
			value[key] = withoutRecords(value[key])
		}
	case []any:
		for i := range value {
			value[i] = withoutRecords(value[i])
		}
	case float64:
		if _, err := json.Marshal(value); err != nil {
			return fmt.Sprint(value) // JSON has no NaN
		}
	}
	return value
}
