// Package nested flattens the records of XML and JSON feeds into rows.
//
// Each leaf of a record is a column, named by its dotted path. Whatever repeats
// makes a list of each leaf below it, so the columns never depend on how often
// something repeats.
package nested

import "github.com/tieout-dev/tieout/internal/table"

// maxFields leaves room for the fields that only hold others.
const maxFields = 5 * table.MaxColumns

// Field is an element, attribute or member at one path, however often it occurs.
type Field struct {
	Name string
	// Space keeps apart fields of one name. It is an XML namespace, or else it
	// starts with a blank and is never shown.
	Space string
	// Alias stands in for Name when a sibling has that name too.
	Alias string
	// Added marks a field that the record does not name itself. It is the first to give way.
	Added    bool
	Children []*Field
	// Written is for a reader to keep what last came between the field's sibling and its value.
	Written []byte

	Count   int  // how often it has occurred
	Repeats bool // it has occurred twice within one parent, or is an array
	Filled  bool // it has held a value of its own
	// wasEmpty is set once it has held something that is empty and yet not null, such as <a/> or [null].
	wasEmpty bool
	// itemTypes are the types of the values in its lists.
	itemTypes table.TypeSet

	parent *Field
	byName map[key]*Field
	fields *int // how many the whole tree has
	// Records mostly list their fields in one order, so the next child is
	// usually the one that followed the last child before.
	lastChild, follower *Field

	seenIn int   // the parent's Count when it last occurred
	index  int32 // how many occurrences came before that one in the same parent
	first  Place // the first of those
	slot   int   // its place in the spooled rows, or -1

	// grouping is the Format of its latest list, which the repeats of repeating made.
	grouping  table.Format
	repeating []*Field
}

type key struct{ name, space string }

// NewTree returns a field without a parent.
func NewTree() *Field { return &Field{fields: new(int), slot: -1} }

// Expected returns the child that is likely to come next, or nil.
func (f *Field) Expected() *Field {
	if f.lastChild == nil {
		return nil
	}
	return f.lastChild.follower
}

// Confirm notes that the Expected child came.
func (f *Field) Confirm() { f.lastChild = f.lastChild.follower }

// Child returns the child of a name, adding it if it is new.
func (f *Field) Child(name []byte, space string) (*Field, error) {
	if next := f.Expected(); next != nil && next.Name == string(name) && next.Space == space {
		f.Confirm()
		return next, nil
	}
	child := f.byName[key{string(name), space}]
	if child == nil {
		*f.fields++
		if *f.fields > maxFields {
			return nil, table.ErrTooManyColumns
		}
		child = f.add(string(name), space)
	}
	if f.lastChild != nil {
		f.lastChild.follower = child
	}
	f.lastChild = child
	return child, nil
}

func (f *Field) add(name, space string) *Field {
	if f.byName == nil {
		f.byName = map[key]*Field{}
	}
	child := &Field{Name: name, Space: space, Alias: name, parent: f, fields: f.fields, seenIn: -1, slot: -1}
	f.byName[key{name, space}] = child
	f.Children = append(f.Children, child)
	return child
}

// Occur counts an occurrence within the parent's latest one.
func (f *Field) Occur() {
	f.Count++
	if f.seenIn == f.parent.Count {
		f.index++
		f.Repeats = true
	} else {
		f.seenIn, f.index = f.parent.Count, 0
	}
}

// Again reports whether the latest occurrence was not the first in its parent.
func (f *Field) Again() bool { return f.index > 0 }
