package typed

import (
	"encoding/json"

	"github.com/tieout-dev/tieout/internal/table"
)

// List builds the cell for a list whose items may be lists. It follows the rules
// of XML and JSON feeds, which cannot tell a list of one from a plain value:
// trailing nulls are dropped, a list of one is its item, and one of none is empty.
type List struct {
	// Exact keeps every null and every inner list, and makes a list of none empty text.
	Exact bool

	text []byte
	open []level
	// first is the first value, which is the whole cell if it stays alone.
	first table.Cell
}

type level struct {
	start int // where its bracket stands
	items int
	// kept counts the items up to the last one that stays, and end is where that one ends.
	kept, end int
	// matrix is set when the items are themselves lists, and not records with a
	// list in them. Then [[1,2]] is not [1,2].
	matrix bool
}

// Reset starts a new cell.
func (l *List) Reset() {
	l.text = l.text[:0]
	l.open = l.open[:0]
	l.first = table.Cell{Bytes: l.first.Bytes[:0]}
}

// Depth is the number of open lists.
func (l *List) Depth() int { return len(l.open) }

// Size is the length of the text so far.
func (l *List) Size() int { return len(l.text) }

// Open starts a list. It is a matrix if its items are themselves lists.
func (l *List) Open(matrix bool) {
	l.startItem()
	l.open = append(l.open, level{start: len(l.text), end: len(l.text), matrix: matrix})
	l.text = append(l.text, '[')
}

// Add appends a value, or a null for the zero Cell.
func (l *List) Add(cell table.Cell) {
	l.startItem()
	if cell.Type == table.Untyped || !l.Exact && cell.Blank() {
		l.null()
		return
	}
	if l.first.Type == table.Untyped {
		l.first = table.Cell{Bytes: append(l.first.Bytes, cell.Bytes...), Type: cell.Type}
	}
	l.quote(cell.Bytes)
	l.keep()
}

// Close ends the innermost list.
func (l *List) Close() {
	closed := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	l.text = l.text[:closed.end]
	switch {
	case closed.kept == 0 && l.Exact:
		l.text = append(l.text, "[]"...)
	case closed.kept == 0:
		l.null()
		return
	case closed.kept == 1 && l.unwraps(closed):
		l.text = append(l.text[:closed.start], l.text[closed.start+1:]...)
	default:
		l.text = append(l.text, ']')
	}
	l.keep()
}

// unwraps reports whether a list of one item gives way to that item.
func (l *List) unwraps(closed level) bool {
	isValue := l.text[closed.start+1] == '"'
	if l.Exact {
		return isValue && len(l.open) == 0
	}
	return isValue || !closed.matrix
}

// Cell closes every list and returns the result, which is valid until Reset.
func (l *List) Cell() table.Cell {
	for len(l.open) > 0 {
		l.Close()
	}
	switch {
	case string(l.text) == "[]":
		return table.Cell{Type: table.TypeText}
	case l.text[0] == '[':
		return table.Cell{Bytes: l.text, Type: table.TypeList}
	}
	return l.first
}

func (l *List) startItem() {
	if n := len(l.open); n > 0 {
		l.open[n-1].items++
		if l.open[n-1].items > 1 {
			l.text = append(l.text, ',')
		}
	}
}

func (l *List) null() {
	l.text = append(l.text, "null"...)
	if l.Exact {
		l.keep()
	}
}

func (l *List) keep() {
	if n := len(l.open); n > 0 {
		l.open[n-1].kept, l.open[n-1].end = l.open[n-1].items, len(l.text)
	}
}

func (l *List) quote(text []byte) {
	l.text = append(l.text, '"')
	for _, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			l.text = append(l.text, c)
			continue
		}
		escaped, _ := json.Marshal(string(c)) // a string always marshals
		l.text = append(l.text, escaped[1:len(escaped)-1]...)
	}
	l.text = append(l.text, '"')
}
