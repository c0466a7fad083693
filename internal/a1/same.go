package a1

import (
	"slices"
	"strconv"
	"strings"
)

// Frame is where a table stands on its sheet.
type Frame struct {
	// Header is the row of its header, or else the row above its first.
	Header int
	// Columns numbers the table's columns by their place, from 1. Counterparts in two sheets have one number.
	Columns map[int]int
}

// Placed is a form in a row of a sheet. The form is empty if the cell has no formula.
type Placed struct {
	Form string
	Row  int
	*Frame
}

// Same reports whether two cells have the same formula, or none. It is the same if it is
// written alike, or refers to the same cells of a table that stands elsewhere on its sheet.
func Same(a, b Placed) bool {
	switch {
	case IsUnreadable(a.Form) || IsUnreadable(b.Form):
		return false
	case a.Form == b.Form:
		return true
	}
	x, y := meaningful(a.Form), meaningful(b.Form)
	alike := func(s, t token) bool { return s.corner == t.corner && (s.isReference() || sameWord(s.text, t.text)) }
	corresponds := func(s, t token) bool {
		if !s.isReference() || !t.isReference() {
			return alike(s, t)
		}
		return sameMarks(s.corner, t.corner) && sameColumn(a, b, s.corner, t.corner) && sameRow(a, b, s.corner, t.corner)
	}
	return slices.EqualFunc(x, y, alike) || slices.EqualFunc(x, y, corresponds)
}

// meaningful returns the tokens of a form, without what programs write in different ways.
func meaningful(form string) []token {
	all := slices.DeleteFunc(appendTokens(nil, form), func(t token) bool { return strings.TrimSpace(t.text) == "" })
	kept := all[:0]
	for _, t := range all {
		n := len(kept)
		if t.text == ")" && n >= 2 && kept[n-1].text == "(" && isTruth(kept[n-2].text) {
			kept = kept[:n-1]
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

func isTruth(word string) bool {
	return strings.EqualFold(word, "TRUE") || strings.EqualFold(word, "FALSE")
}

// sameWord heeds letter case only in text, and takes numbers by value.
func sameWord(a, b string) bool {
	switch {
	case a[0] == '"' || b[0] == '"':
		return a == b
	case startsNumber(a) && startsNumber(b):
		x, badX := strconv.ParseFloat(a, 64)
		y, badY := strconv.ParseFloat(b, 64)
		return a == b || badX == nil && badY == nil && x == y
	}
	return strings.EqualFold(strings.Trim(a, "'"), strings.Trim(b, "'"))
}

func startsNumber(word string) bool { return word[0]-'0' < 10 || word[0] == '.' }

func sameMarks(s, t corner) bool {
	s.column, s.row = t.column, t.row
	return s == t
}

func sameColumn(a, b Placed, s, t corner) bool {
	x, inA := a.Columns[s.column]
	y, inB := b.Columns[t.column]
	if s.elsewhere || !inA && !inB {
		return s.column == t.column
	}
	return inA == inB && x == y
}

func sameRow(a, b Placed, s, t corner) bool {
	switch {
	case !s.hasRow:
		return true
	case !s.relative && s.elsewhere:
		return s.row == t.row
	case !s.relative:
		return s.row-a.Header == t.row-b.Header
	case s.row == t.row:
		return true
	case s.elsewhere:
		return a.Row+s.row == b.Row+t.row
	}
	// Within the table a row's number says nothing, since its rows may be sorted. A range that starts at its top does.
	below := a.Row + s.row - a.Header
	return below == b.Row+t.row-b.Header && (below <= 0 || below == 1 && s.opens)
}
