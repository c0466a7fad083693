package tableset

import (
	"cmp"
	"slices"
	"strings"
)

// Named returns the table with just that name, or nil. It is quick however many there are.
func (s *Set) Named(name string) *Table {
	at, found := slices.BinarySearchFunc(s.Tables, name, func(t *Table, name string) int { return ByName(t.Name, name) })
	if !found {
		return nil
	}
	return s.Tables[at]
}

// ByName is the order of a set's tables. Letter case counts last.
func ByName(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}
