package table

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// RepeatMark follows each step that repeats in the path that is a list's Format, as in leg[].flow.
const RepeatMark = "[]"

// Regrouped reports whether two lists come from one path, but from repeats of different steps of it.
func Regrouped(a, b *Cell) bool {
	if a.Type != TypeList || b.Type != TypeList || a.Format == b.Format || a.Format == General || b.Format == General {
		return false
	}
	path := func(c *Cell) string { return FoldName(strings.ReplaceAll(c.Format.String(), RepeatMark, "")) }
	return path(a) == path(b) && FoldName(a.Format.String()) != FoldName(b.Format.String())
}

// ItemCell returns the cell for an element of a list that is not null.
func ItemCell(text string) Cell {
	cell := Cell{Bytes: []byte(text)}
	if cell.Blank() {
		cell.Type = TypeText
	}
	return cell
}

// EncodeList writes strings, nulls and lists of them as the bytes of a list cell.
func EncodeList(elements any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(elements) // texts and lists always encode
	return bytes.TrimSpace(out.Bytes())
}

// mapList returns a list with each element that is not null replaced by what change gives for it.
func mapList(list []byte, change func(Cell) any) (any, bool) {
	var elements any
	if json.Unmarshal(list, &elements) != nil {
		return nil, false
	}
	var walk func(element any) any
	walk = func(element any) any {
		switch element := element.(type) {
		case string:
			return change(ItemCell(element))
		case []any:
			for i := range element {
				element[i] = walk(element[i])
			}
		}
		return element
	}
	return walk(elements), true
}

// Elements returns the filled elements of a list cell, however they are nested.
func Elements(list Cell) []Cell {
	var elements []Cell
	mapList(list.Bytes, func(element Cell) any {
		if !element.Blank() {
			elements = append(elements, element)
		}
		return nil
	})
	return elements
}

// list rewrites a list with each element in its one spelling, so that lists
// compare element by element. Like text, a list with nothing in it is empty,
// unless the reading keeps that apart from null.
func (p *Parser) list(r *Reading, text []byte) Value {
	elements, ok := mapList(text, func(element Cell) any {
		if value := p.Value(r, element); value.Kind != Empty {
			return string(value.Text)
		}
		return nil
	})
	if !ok {
		return Value{Text, text}
	}
	if !r.EmptyText {
		elements = nullIfVacant(elements)
	}
	if elements == nil {
		return Value{}
	}
	return Value{Text, EncodeList(elements)}
}

// nullIfVacant replaces each list that has only nulls by a null.
func nullIfVacant(element any) any {
	list, isList := element.([]any)
	if !isList {
		return element
	}
	for i := range list {
		list[i] = nullIfVacant(list[i])
	}
	if slices.ContainsFunc(list, func(item any) bool { return item != nil }) {
		return list
	}
	return nil
}

func isList(v Value) bool { return v.Kind == Text && bytes.HasPrefix(v.Text, []byte("[")) }

// allowsLists reports whether the values are lists of one shape, whose elements
// are equal or within the tolerance.
func (t *Tolerance) allowsLists(values []Value) bool {
	var parser Parser
	var shape any
	lists := make([][]Value, len(values))
	for i, value := range values {
		own, ok := mapList(value.Text, func(element Cell) any {
			if element.Blank() {
				return false
			}
			lists[i] = append(lists[i], parser.Value(&Reading{}, element))
			return true
		})
		if !ok || i > 0 && (len(lists[i]) != len(lists[0]) || !reflect.DeepEqual(own, shape)) {
			return false
		}
		shape = own
	}
	elements := make([]Value, len(values))
	for at := range lists[0] {
		for i := range lists {
			elements[i] = lists[i][at]
		}
		if slices.ContainsFunc(elements, func(v Value) bool { return !v.Equal(elements[0]) }) && !t.Allows(elements) {
			return false
		}
	}
	return len(lists[0]) > 0
}
