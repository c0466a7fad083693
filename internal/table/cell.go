// Package table holds rows as blocks of bytes, and defines when two cells are equal.
//
// A row stays the bytes it arrived as until somebody needs its cells, and a cell
// stays bytes until somebody needs its value. Most rows of a reconciliation are
// identical on both sides, so most are never split or parsed.
package table

import "bytes"

// Cell is one field as its source wrote it. Bytes points into a block or a
// scratch buffer, so copy it to keep it.
type Cell struct {
	Bytes  []byte
	Type   Type
	Format Format
}

// Blank reports whether the cell holds nothing but white space.
func (c Cell) Blank() bool { return len(trim(c.Bytes)) == 0 }

// Identical reports whether two cells are written and stored the same way.
func (c Cell) Identical(other Cell) bool {
	return c.Type == other.Type && c.Format == other.Format && bytes.Equal(c.Bytes, other.Bytes)
}

// Type is how a source stored a cell. Readers write typed cells in the plain
// spelling, so that no local spelling ever applies to them.
type Type uint8

// The types of cell. Histories store their numbers, so a new one goes last.
const (
	Untyped    Type = iota // from a text file; also null
	TypeText               // may still spell a number or a date
	TypeNumber             // a plain decimal, with or without an exponent
	TypeDate               // ISO 8601: a date, a timestamp or a time of day
	TypeBool               // "true" or "false"
	TypeError              // a workbook error such as #N/A
	TypeList               // a JSON array of strings and nulls
)

func (t Type) String() string {
	return [...]string{"untyped", "text", "number", "date", "boolean", "error", "list"}[t]
}

// TypeSet is a set of cell types.
type TypeSet uint8

// Has reports whether t is in the set.
func (s TypeSet) Has(t Type) bool { return s&(1<<t) != 0 }

// With returns the set with t added.
func (s TypeSet) With(t Type) TypeSet { return s | 1<<t }

// trim is bytes.TrimSpace, with a test for the usual case that inlines.
func trim(b []byte) []byte {
	if n := len(b); n == 0 || b[0]-'!' < 0x5f && b[n-1]-'!' < 0x5f {
		return b
	}
	return bytes.TrimSpace(b)
}
