package formula

import (
	"bytes"
	"encoding/json"
	"slices"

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
		case element[0] != '"':
		case len(element) > len(`""`) && bytes.IndexByte(element, '\\') < 0:
			items[i].Bytes = element[1 : len(element)-1]
		case json.Unmarshal(element, &text) == nil:
			items[i] = table.ItemCell(text)
		}
	}
	return items
}

func isNotNull(item table.Cell) bool { return !item.Blank() || item.Type == table.TypeText }

// List returns the cell that a feed would have for one field of so many records:
// a list of one is that item, and a list of nothing but nulls is null.
func List(items []table.Cell) table.Cell {
	switch {
	case !slices.ContainsFunc(items, isNotNull):
		return table.Cell{}
	case len(items) == 1 && items[0].Type != table.TypeList:
		return items[0]
	}
	elements := make([]any, len(items))
	for i, item := range items {
		if item.Type == table.TypeList {
			elements[i] = json.RawMessage(item.Bytes)
		} else if isNotNull(item) {
			elements[i] = string(item.Bytes)
		}
	}
	return table.Cell{Bytes: table.EncodeList(elements), Type: table.TypeList}
}
