package table

import (
	"slices"
	"strconv"
)

// Layout is how a part stands in its file, sheet or database. Only a strict comparison looks at it.
type Layout struct {
	// Headings go with the table's columns. Those that it does not reach have none.
	Headings []Heading
	// HeaderLine is the line or row of the header. Without a header, FirstLine is that of the first row.
	// Both are 0 for a source that has no lines.
	HeaderLine, FirstLine int
	// Loose are the formulas of a sheet that are in none of the table's cells, from the top.
	Loose []LooseFormula
	// Unreadable is set if a formula could not be decoded, so that rows of the same bytes may still differ.
	Unreadable bool
}

// Heading is what a part says of one of its columns. Whatever it does not say is zero.
type Heading struct {
	// Text is the header as it is written, with any padding.
	Text string
	// Place counts from 1, which on a sheet is column A.
	Place int
	Type  DeclaredType
}

// Heading returns that of a column.
func (l *Layout) Heading(column int) Heading {
	if column < 0 || column >= len(l.Headings) {
		return Heading{}
	}
	return l.Headings[column]
}

// SetHeadings gives a part its headings. Those of the part before it are as a rule
// the same, and are then shared, so that a table of many files stays small.
func (p *Part) SetHeadings(headings []Heading, before []*Part) {
	if n := len(before); n > 0 && slices.Equal(headings, before[n-1].Layout.Headings) {
		headings = before[n-1].Layout.Headings
	}
	p.Layout.Headings = headings
}

// LooseFormula is the formula of a title, a header, a trailer or a blank row.
type LooseFormula struct {
	// Place is that of its column, as in a Heading.
	Line, Place int
	Formula     string
}

// DeclaredType is the type that a schema gives a column.
type DeclaredType struct {
	// Engine is the kind of database or file, and Name what that calls the type, with its size.
	Engine, Name string
	// Family is the same in every engine that has such a type. It is empty for one that has no counterpart.
	Family Family
	// Size is the width, length, or precision and scale, written alike for every engine. It is empty if it is not told.
	Size string
	// List is set for a column of lists, whose items have the type.
	List bool
}

// Family is a sort of declared type.
type Family string

// The families.
const (
	Integers   Family = "integer"
	Decimals   Family = "decimal"
	Floats     Family = "float"
	Booleans   Family = "boolean"
	Texts      Family = "text"
	Binaries   Family = "binary"
	Dates      Family = "date"
	Times      Family = "time"
	Timestamps Family = "timestamp"
	Instants   Family = "instant"
	UUIDs      Family = "uuid"
	Documents  Family = "json"
)

// Same reports whether two types are the same, as far as both are told.
func (t DeclaredType) Same(other DeclaredType) bool {
	if t.Engine == other.Engine || t.Family == "" || other.Family == "" {
		return t.Name == other.Name
	}
	sameSize := t.Size == other.Size || t.Size == "" || other.Size == ""
	return t.Family == other.Family && t.List == other.List && sameSize
}

// IntegerSize is the Size of an integer.
func IntegerSize(bits int, signed bool) string {
	if signed {
		return strconv.Itoa(bits)
	}
	return strconv.Itoa(bits) + " unsigned"
}
