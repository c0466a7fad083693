package nested

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// hollow is a field such as <issuer/>, which has no value of its own but holds
// fields in other records. It is no column, since a flat table would lack it.
// Where it is empty, its fields read as empty instead of absent.
type hollow struct {
	field  *Field
	leaves []int // the filled columns below it
}

// splitHollows divides fields into the columns, and the hollows that were ever empty.
func splitHollows(fields []*Field) (columns []*Field, hollows []hollow) {
	holdsFilled := map[*Field]bool{}
	for _, f := range fields {
		for up := f.parent; f.Filled && up != nil; up = up.parent {
			holdsFilled[up] = true
		}
	}
	at := map[*Field]int{}
	for _, f := range fields {
		switch {
		case f.Filled, len(f.Children) == 0, f.wasEmpty && !holdsFilled[f]:
			columns = append(columns, f)
		case f.wasEmpty:
			at[f] = len(hollows)
			hollows = append(hollows, hollow{field: f})
		}
	}
	for c, f := range columns {
		for up := f.parent; f.Filled && up != nil; up = up.parent {
			if h, found := at[up]; found {
				hollows[h].leaves = append(hollows[h].leaves, c)
			}
		}
	}
	return columns, hollows
}

// spread replaces a table whose last columns are the hollows by one without them.
func spread(ctx context.Context, t *table.Table, hollows []hollow) (*table.Table, error) {
	width := len(t.Columns) - len(hollows)
	spool := new(table.Spool)
	var row []table.Cell
	err := t.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		row = append(row[:0], cells[:width]...)
		for h, mark := range cells[width:] {
			if mark.Type == table.Untyped {
				continue
			}
			for _, c := range hollows[h].leaves {
				row[c] = overlay(mark, row[c])
			}
		}
		return spool.Add(place.Line, row)
	})
	if err = errors.Join(err, t.Close()); err != nil {
		return nil, errors.Join(err, spool.Close())
	}
	made := spool.Table(t.Parts[0].Origin, t.Names()[:width])
	for c := range made.Columns {
		made.Columns[c].Types |= t.Columns[c].Types
	}
	return made, nil
}

// overlay returns a cell with its nulls made empty wherever the hollow's mark is.
func overlay(mark, cell table.Cell) table.Cell {
	if cell.Type == table.Untyped && len(cell.Bytes) == 0 {
		return mark
	}
	var marks, items any
	if cell.Type != table.TypeList || json.Unmarshal(mark.Bytes, &marks) != nil ||
		json.Unmarshal(cell.Bytes, &items) != nil {
		return cell
	}
	cell.Bytes = table.EncodeList(overlayItems(marks, items))
	return cell
}

func overlayItems(mark, item any) any {
	if item == nil {
		return mark
	}
	marks, _ := mark.([]any)
	items, _ := item.([]any)
	for i := range min(len(marks), len(items)) {
		items[i] = overlayItems(marks[i], items[i])
	}
	return item
}

// withHollows returns the columns followed by the hollows' own.
func withHollows(columns []*Field, hollows []hollow) []*Field {
	all := slices.Clone(columns)
	for _, h := range hollows {
		all = append(all, h.field)
	}
	return all
}
