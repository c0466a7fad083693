package nested

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// lister writes the cells of a record's repeated fields as JSON arrays.
type lister struct {
	heads []Place // each column's first value
	items []item
	steps []step
	text  []byte
	// repeating are the fields whose repeats made the list of the latest column.
	repeating []*Field
}

// item is a value, and its position in each list around it, outermost first.
type item struct {
	*occurrence
	position []step
}

type step struct{ index, length int32 }

// counts reports whether a place has something to list. A null member of a record
// is as good as an absent one, but a null that is itself an item is not.
func counts(places []occurrence, o *occurrence) bool {
	if len(o.value) > 0 || o.kind != table.Untyped {
		return o.kind != unset
	}
	return places[o.first].length > 0
}

// fill replaces each cell whose values lie in lists.
func (l *lister) fill(cells []table.Cell, places []occurrence) error {
	l.heads = append(l.heads[:0], make([]Place, len(cells))...)
	for p := Place(len(places)) - 1; p > Record; p-- {
		if o := &places[p]; counts(places, o) {
			o.next, l.heads[o.field.slot] = l.heads[o.field.slot], p
		}
	}
	l.text = l.text[:0]
	for slot, head := range l.heads {
		if head == Record {
			continue
		}
		l.gather(places, head)
		if len(l.items[0].position) == 0 {
			continue
		}
		places[head].field.wasEmpty = true // which counts only if it is never filled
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
	l.steps = l.steps[:0]
	l.repeating = l.repeating[:0]
	for p := head; p != Record; p = places[p].next {
		start := len(l.steps)
		own := &places[p]
		filled := len(own.value) > 0
		if filled && own.kind != table.Untyped {
			own.field.itemTypes = own.field.itemTypes.With(own.kind)
		}
		for up := p; up != Record; up = places[up].parent {
			o := &places[up]
			length := places[o.first].length
			if length > 0 {
				l.steps = append(l.steps, step{o.index, length})
			}
			if length > 1 && filled && !slices.Contains(l.repeating, o.field) {
				l.repeating = append(l.repeating, o.field)
			}
		}
		slices.Reverse(l.steps[start:])
		l.items = append(l.items, item{own, l.steps[start:]})
	}
}

// groupedBy returns the Format of a list of the field's values. A list of one is
// its item, so only this tells one parent with two children from two with one each.
func (f *Field) groupedBy(repeating []*Field) table.Format {
	// A name with a dot is a path that was written out flat, and any of its steps may have repeated.
	if slices.ContainsFunc(repeating, func(step *Field) bool { return strings.Contains(step.Name, ".") }) {
		return table.General
	}
	if f.grouping == table.General || !slices.Equal(repeating, f.repeating) {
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

// write appends items whose positions agree up to a depth. A list has an item for
// each repeat, so that those of one record's fields stay parallel to their ends.
func (l *lister) write(items []item, depth int) {
	if len(items[0].position) == depth {
		l.text = appendItem(l.text, items[0].occurrence)
		return
	}
	l.text = append(l.text, '[')
	for index := range items[0].position[depth].length {
		n := 0
		for n < len(items) && items[n].position[depth].index == index {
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

func appendItem(dst []byte, o *occurrence) []byte {
	switch {
	case o.kind == table.TypeList:
		return append(dst, "[]"...)
	case o.kind == table.Untyped && len(o.value) == 0:
		return append(dst, "null"...)
	}
	return appendQuoted(dst, o.value)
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
