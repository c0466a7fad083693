package query

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// relation is a table that a query reads. It holds its rows column by column, in segments.
type relation struct {
	columns  []string
	kinds    []kinds
	segments []*segment
	rows     int
	// open takes the rows that are added one by one.
	open *segment
	// disk holds the segments that came once memory was short, and spilled is set if there are any.
	disk    scratch.Store
	spilled bool
}

// segment is some neighbouring rows of a relation. It may have fewer columns, and the rest are null.
type segment struct {
	first, rows int
	vectors     []vector
}

// kinds is what a column holds. A long number is one that a float would change.
type kinds struct {
	numbers, long, others bool
}

func (k kinds) numeric() bool { return k.numbers && !k.long && !k.others }

func (k kinds) declared() string {
	switch {
	case k.numeric():
		return "NUMERIC"
	case k.numbers:
		return "TEXT COLLATE " + byValue
	}
	return "TEXT"
}

// addValues adds a row, which may be shorter than the final list of columns.
func (r *relation) addValues(values []table.Value) error {
	const mostRows, mostBytes = 2048, 16 << 20
	if r.open == nil {
		r.open = &segment{}
	}
	s, size := r.open, 0
	for len(s.vectors) < len(values) {
		s.vectors = append(s.vectors, vector{})
	}
	for c, value := range values {
		v := &s.vectors[c]
		v.refs = append(v.refs, make([]uint32, s.rows+1-len(v.refs))...)
		v.refs[s.rows] = v.enter(value)
		size += len(v.entries)
	}
	if s.rows++; s.rows < mostRows && size < mostBytes {
		return nil
	}
	return r.flush()
}

// flush follows the last of the rows that are added one by one.
func (r *relation) flush() error {
	s := r.open
	if r.open = nil; s == nil {
		return nil
	}
	return r.addSegment(s)
}

func (r *relation) addSegment(s *segment) (err error) {
	s.first = r.rows
	r.rows += s.rows
	r.segments = append(r.segments, s)
	if !r.spilled && len(r.segments) > 1 && scratch.Short() {
		r.spilled = true
		r.disk.DropPagesPeriodically()
	}
	for c := 0; c < len(s.vectors) && err == nil; c++ {
		if c == len(r.kinds) {
			r.kinds = append(r.kinds, kinds{})
		}
		k, v := &r.kinds[c], &s.vectors[c]
		k.numbers = k.numbers || v.kinds.numbers
		k.long = k.long || v.kinds.long
		k.others = k.others || v.kinds.others
		if r.spilled {
			err = v.moveTo(&r.disk)
		}
	}
	return err
}

// number is a decimal in the plain spelling, or empty.
type number string

// add adds a row of texts, numbers and booleans.
func (r *relation) add(row ...any) error {
	values := make([]table.Value, len(row))
	for i, value := range row {
		kind, text := table.Number, ""
		switch value := value.(type) {
		case string:
			kind, text = table.Text, value
		case number:
			text = string(value)
		case bool:
			text = "0"
			if value {
				text = "1"
			}
		case table.Value:
			kind, text = value.Kind, string(value.Text)
		default:
			text = fmt.Sprint(value)
		}
		if text != "" {
			values[i] = table.Value{Kind: kind, Text: []byte(text)}
		}
	}
	return r.addValues(values)
}

func fitsMachine(number []byte) bool {
	if len(number) <= floatDigits {
		return true
	}
	if _, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		return true
	}
	const longest = 300 // within the range of a float
	digits := bytes.TrimLeft(bytes.ReplaceAll(number, []byte("."), nil), "-0")
	return len(digits) <= floatDigits && len(number) < longest
}
