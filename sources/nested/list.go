package nested

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// lister writes the cells of a record's repeated fields as JSON arrays.
type lister struct {
	heads   []Place // each column's first value
	items   []item
	indexes []int32
	text    []byte
	// repeating are the fields whose repeats made the list of the latest column.
	repeating []*Field
}

// item is a value, and its position in each list around it, outermost first.
type item struct {
	value    []byte
	position []int32
}

// fill replaces each cell whose values lie in lists.
func (l *lister) fill(cells []table.Cell, places []occurrence) error {
	l.heads = append(l.heads[:0], make([]Place, len(cells))...)
	for p := Place(len(places)) - 1; p > Record; p-- {
		if o := &places[p]; !(table.Cell{Bytes: o.value}).Blank() {
			o.next, l.heads[o.field.slot] = l.heads[o.field.slot], p
		}
	}
	l.text = l.text[:0]
	for slot, head := range l.heads {
		if head == Record {
			continue
		}
		l.gather(places, head)
		if alone(l.items, 0) {
			cells[slot] = table.Cell{Bytes: places[head].value, Type: places[head].kind}
			continue
		}
		start := len(l.text)
		l.write(l.items, 0)
		if len(l.text) > table.MaxRowBytes {
			return table.ErrRowTooLarge
		}
		cells[slot] = table.Cell{
			Bytes:  l.text[start:],
			Type:   table.TypeList,
			Format: places[head].field.groupedBy(l.repeating),
		}
	}
	return nil
}

// gather collects the items of one column.
func (l *lister) gather(places []occurrence, head Place) {
	l.items = l.items[:0]
	l.indexes = l.indexes[:0]
	l.repeating = l.repeating[:0]
	for p := head; p != Record; p = places[p].next {
		start := len(l.indexes)
		for up := p; up != Record; up = places[up].parent {
			if o := &places[up]; places[o.first].listed {
				l.indexes = append(l.indexes, o.index)
				if o.index > 0 && !slices.Contains(l.repeating, o.field) {
					l.repeating = append(l.repeating, o.field)
				}
			}
		}
		slices.Reverse(l.indexes[start:])
		l.items = append(l.items, item{places[p].value, l.indexes[start:]})
	}
}

// groupedBy returns the Format of a list of the field's values. A list of one is
// its item, so only this tells one parent with two children from two with one each.
func (f *Field) groupedBy(repeating []*Field) table.Format {
	if !slices.Equal(repeating, f.repeating) {
		f.repeating = slices.Clone(repeating)
		f.grouping = table.FormatOf(dotted(f, func(step *Field) string {
			if slices.Contains(repeating, step) {
				return step.Name + table.RepeatMark
			}
			return step.Name
		}))
	}
	return f.grouping
}

// alone reports whether items are one value that comes first in every list from
// a depth on. With trailing nulls dropped, those are lists of one.
func alone(items []item, depth int) bool {
	return len(items) == 1 && !slices.ContainsFunc(items[0].position[depth:], func(i int32) bool { return i > 0 })
}

// write appends items whose positions agree up to a depth.
func (l *lister) write(items []item, depth int) {
	if alone(items, depth) {
		l.text = appendQuoted(l.text, items[0].value)
		return
	}
	l.text = append(l.text, '[')
	for index := int32(0); len(items) > 0; index++ {
		n := 0
		for n < len(items) && items[n].position[depth] == index {
			n++
		}
		if n == 0 {
			l.text = append(l.text, "null"...)
		} else {
			l.write(items[:n], depth+1)
		}
		l.text = append(l.text, ',')
		items = items[n:]
	}
	l.text[len(l.text)-1] = ']'
}

// appendQuoted appends a JSON string that escapes only what it must, so that a
// list reads well on a screen.
func appendQuoted(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case c == '\n':
			dst = append(dst, `\n`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, '"')
}
