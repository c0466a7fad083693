package formula

import (
	"bytes"
	"encoding/json"

	"github.com/tieout-dev/tieout/internal/table"
)

// Items returns the items of a list. Any other filled cell is a list of one.
func Items(cell table.Cell) []table.Cell {
	if cell.Blank() {
		return nil
	}
	var elements []json.RawMessage
	if cell.Type != table.TypeList || json.Unmarshal(cell.Bytes, &elements) != nil {
		return []table.Cell{cell}
	}
	items := make([]table.Cell, len(elements))
	for i, element := range elements {
		var text string
		switch {
		case element[0] == '[':
			items[i] = table.Cell{Bytes: element, Type: table.TypeList}
		case element[0] == '"' && bytes.IndexByte(element, '\\') < 0:
			items[i].Bytes = element[1 : len(element)-1]
		case json.Unmarshal(element, &text) == nil:
			items[i].Bytes = []byte(text)
		}
	}
	return items
}

// List returns the cell that a feed with these items would have: blanks at the
// end are left out, and a list of one is that item.
func List(items []table.Cell) table.Cell {
	for len(items) > 0 && items[len(items)-1].Blank() {
		items = items[:len(items)-1]
	}
	switch {
	case len(items) == 0:
		return table.Cell{}
	case len(items) == 1 && items[0].Type != table.TypeList:
		return items[0]
	}
	elements := make([]any, len(items))
	for i, item := range items {
		if item.Type == table.TypeList {
			elements[i] = json.RawMessage(item.Bytes)
		} else if !item.Blank() {
			elements[i] = string(item.Bytes)
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(elements) // texts and lists always encode
	return table.Cell{Bytes: bytes.TrimSpace(text.Bytes()), Type: table.TypeList}
}
