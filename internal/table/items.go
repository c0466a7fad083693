package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// items reads a cell as a list, however it is written: as a list cell, a JSON array,
// a PostgreSQL array or text such as a,b,c. An item that repeats counts each time.
func (p *Parser) items(r *Reading, cell Cell, text []byte) Value {
	single := *r
	single.AnyOrder = false
	if single.As == AsList {
		single.As = AsFound
	}
	var items []item
	if cell.Type <= TypeText || cell.Type == TypeList {
		items = splitList(text, 0)
	}
	if items == nil {
		return p.Value(&single, cell)
	}
	if cell.Type != TypeList {
		single.Spelling.Decimal = 0 // the commas that suggested one were those of lists
	}
	values, spelled := p.spellItems(&single, items, r.AnyOrder, 0)
	switch {
	case len(values) == 0 && r.EmptyText:
		return Value{Kind: Text}
	case len(values) == 0:
		return Value{}
	case len(values) == 1 && len(values[0].Text) > 0 && !items[0].nested && !isList(values[0]):
		return values[0]
	}
	return Value{Text, spelled}
}

// item is one of a list's items. If it is nested, it is the text of a list or of a JSON object.
type item struct {
	cell   Cell
	nested bool
}

// spellItems returns the values of some items, and the list of them in its one spelling.
// Only the outermost list is sorted: one inside it is as a rule a pair, or a row of a matrix.
func (p *Parser) spellItems(r *Reading, items []item, sorted bool, depth int) ([]Value, []byte) {
	type spelledItem struct{ order, text []byte }
	values := make([]Value, len(items))
	all := make([]spelledItem, len(items))
	for i, item := range items {
		if item.nested {
			values[i] = Value{Text, p.spellNested(r, item.cell.Bytes, depth+1)}
			all[i].text = values[i].Text
		} else if values[i] = p.Value(r, item.cell); values[i].Kind == Empty {
			all[i].text = []byte("null")
		} else {
			all[i].text = appendQuoted(nil, values[i].Text)
		}
		all[i].order = append(values[i].AppendOrdered(nil), all[i].text[0])
	}
	if sorted {
		slices.SortFunc(all, func(a, b spelledItem) int { return bytes.Compare(a.order, b.order) })
	}
	spelled := []byte{'['}
	for i, item := range all {
		if i > 0 {
			spelled = append(spelled, ',')
		}
		spelled = append(spelled, item.text...)
	}
	return values, append(spelled, ']')
}

func (p *Parser) spellNested(r *Reading, text []byte, depth int) []byte {
	if depth > maxDocumentDepth {
		return text
	}
	if items := splitList(text, depth); items != nil {
		_, spelled := p.spellItems(r, items, false, depth)
		return spelled
	}
	if value, ok := p.document(r, Cell{}, text); ok {
		return value.Text
	}
	return text
}

// splitList returns the items of a list, or nil if the text is one value.
func splitList(text []byte, depth int) []item {
	isJSON := (text[0] == '[' || text[0] == '{') && json.Valid(text)
	switch {
	case isJSON && text[0] == '[':
		return splitJSON(text)
	case isJSON && (depth > 0 || len(text) > len("{}")):
		return nil // an object
	case text[0] == '{':
		return splitArray(text)
	case text[0] == '[' && text[len(text)-1] == ']':
		return splitDelimited(text[1:len(text)-1], true)
	}
	return splitDelimited(text, false)
}

func splitJSON(text []byte) []item {
	var elements []json.RawMessage
	_ = json.Unmarshal(text, &elements) // it is valid
	items := make([]item, len(elements))
	for i, element := range elements {
		switch element[0] {
		case 'n':
		case '[', '{':
			items[i] = item{Cell{Bytes: element}, true}
		case '"':
			var decoded string
			_ = json.Unmarshal(element, &decoded)
			if strings.ContainsRune(decoded, utf8.RuneError) {
				decoded = string(element[1 : len(element)-1]) // decoding makes all broken characters one
			}
			items[i].cell = ItemCell(decoded)
		case 't', 'f':
			items[i].cell = Cell{Bytes: element}
		default:
			items[i].cell = Cell{Bytes: element, Type: TypeNumber}
		}
	}
	return items
}

// splitArray reads PostgreSQL's {a,"b c",NULL}. It returns nil for anything else.
func splitArray(text []byte) []item {
	if len(text) < len("{}") || text[len(text)-1] != '}' {
		return nil
	}
	inner := trim(text[1 : len(text)-1])
	if len(inner) == 0 {
		return []item{}
	}
	pieces, ok := cutOutsideQuotes(inner, ',', `"`)
	if !ok {
		return nil
	}
	items := make([]item, len(pieces))
	for i, piece := range pieces {
		switch {
		case len(piece) > 0 && piece[0] == '{':
			items[i] = item{Cell{Bytes: piece}, true}
		case !bytes.EqualFold(piece, []byte("NULL")):
			items[i].cell = unquoted(piece, `"`)
		}
	}
	return items
}

// splitDelimited cuts text at the first of | ; and , that it has. In brackets, as
// Python writes a list, items may be in either kind of quotes.
func splitDelimited(text []byte, bracketed bool) []item {
	quotes, separators := `"`, "|;,"
	if bracketed {
		quotes, separators = `"'`, ","
	}
	for _, separator := range []byte(separators) {
		pieces, ok := cutOutsideQuotes(text, separator, quotes)
		if !ok || len(pieces) == 1 && !bracketed {
			continue
		}
		items := make([]item, len(pieces))
		for i, piece := range pieces {
			items[i].cell = unquoted(piece, quotes)
		}
		return items
	}
	return nil
}

// cutOutsideQuotes returns the trimmed pieces between the separators that no quotes
// or brackets enclose. It fails if these do not close.
func cutOutsideQuotes(text []byte, separator byte, quotes string) (pieces [][]byte, ok bool) {
	var quote byte
	start, depth := 0, 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case quote != 0 && c == '\\':
			at++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.IndexByte(quotes, c) >= 0:
			quote = c
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			depth--
		case c == separator && depth == 0:
			pieces = append(pieces, trim(text[start:at]))
			start = at + 1
		}
	}
	return append(pieces, trim(text[start:])), quote == 0 && depth == 0
}

func unquoted(piece []byte, quotes string) Cell {
	last := len(piece) - 1
	if last < 1 || piece[0] != piece[last] || strings.IndexByte(quotes, piece[0]) < 0 {
		return ItemCell(string(piece))
	}
	var text []byte
	for at := 1; at < last; at++ {
		if piece[at] == '\\' && at+1 < last && (piece[at+1] == '\\' || piece[at+1] == piece[0]) {
			at++
		}
		text = append(text, piece[at])
	}
	return ItemCell(string(text))
}
