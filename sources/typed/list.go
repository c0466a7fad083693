package typed

import (
	"encoding/json"

	"github.com/tieout-dev/tieout/internal/table"
)

// List builds the cell for a list whose items may be lists, as XML and JSON feeds
// have it. A list keeps its length, but one of a single value is that value, and
// one of none is empty text.
type List struct {
	text []byte
	open []level
	// first is the first value, which is the whole cell if it stays alone.
	first   table.Cell
	repeats uint64
}

type level struct {
	start int // where its bracket stands
	items int
	// records is set if its items are records, of which it lists one field.
	records bool
	// matrix is set if it is directly in a list, or holds one. Then [[1],[2]] is not [1,2].
	matrix bool
	// some is set once an item is not null, and filled once one holds a value.
	some, filled bool
}

// Reset starts a new cell.
func (l *List) Reset() {
	l.text = l.text[:0]
	l.open = l.open[:0]
	l.first = table.Cell{Bytes: l.first.Bytes[:0]}
	l.repeats = 0
}

// Repeats has a bit for each depth at which a list with a value had several items.
func (l *List) Repeats() uint64 { return l.repeats }

// Depth is the number of open lists.
func (l *List) Depth() int { return len(l.open) }

// Size is the length of the text so far.
func (l *List) Size() int { return len(l.text) }

// Open starts a list of values, or of lists of them.
func (l *List) Open() {
	inList := len(l.open) > 0 && !l.open[len(l.open)-1].records
	if inList {
		l.open[len(l.open)-1].matrix = true
	}
	l.push(level{matrix: inList})
}

// OpenRecords starts the list of one field of some records. It is null if the field always is.
func (l *List) OpenRecords(matrix bool) { l.push(level{records: true, matrix: matrix}) }

func (l *List) push(opened level) {
	l.startItem()
	opened.start = len(l.text)
	l.open = append(l.open, opened)
	l.text = append(l.text, '[')
}

// Add appends a value, or a null for the zero Cell.
func (l *List) Add(cell table.Cell) {
	l.startItem()
	if cell.Type == table.Untyped {
		l.text = append(l.text, "null"...)
		return
	}
	if l.first.Type == table.Untyped {
		l.first = table.Cell{Bytes: append(l.first.Bytes, cell.Bytes...), Type: cell.Type}
	}
	l.quote(cell.Bytes)
	l.keep(!cell.Blank())
}

// Close ends the innermost list.
func (l *List) Close() {
	closed := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	switch {
	case closed.records && !closed.some:
		l.text = append(l.text[:closed.start], "null"...)
		return
	case closed.items == 1 && !closed.matrix && (closed.records || closed.filled):
		l.text = append(l.text[:closed.start], l.text[closed.start+1:]...)
	default:
		l.text = append(l.text, ']')
	}
	if closed.items > 1 && closed.filled {
		l.repeats |= 1 << len(l.open)
	}
	l.keep(closed.filled)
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

// keep notes that the latest item is not null.
func (l *List) keep(filled bool) {
	if n := len(l.open); n > 0 {
		l.open[n-1].some = true
		l.open[n-1].filled = l.open[n-1].filled || filled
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
