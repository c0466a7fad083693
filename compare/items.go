package compare

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
)

// alignment puts the items of a group in the order of one field. Every column of
// the group is moved alike, so an item stays whole.
type alignment struct {
	// columns start with that field.
	columns []int
	// deciding is how many of the columns order the items: the rest break ties,
	// but for those that are not compared in every source.
	deciding int
	// places say where each of the columns is among the cells of a row.
	places []int
}

// alignmentsOf returns the alignments for rows that hold some of the columns.
func alignmentsOf(columns []Column, held func(column int) (place int)) []alignment {
	var all []alignment
	for by := range columns {
		if !columns[by].Aligns || held(by) < 0 {
			continue
		}
		unit := unitOf(columns, by)
		// A source without the field cannot be put in its order, so none is.
		if slices.ContainsFunc(unit, func(c int) bool { return columns[c].In&^columns[by].In != 0 }) {
			continue
		}
		slices.SortFunc(unit, func(a, b int) int { return strings.Compare(columns[a].folded, columns[b].folded) })
		deciding := []int{by}
		var following []int
		for _, c := range unit {
			switch {
			case c == by, held(c) < 0:
			case columns[c].Role == Compared && columns[c].In == columns[by].In:
				deciding = append(deciding, c)
			default:
				following = append(following, c)
			}
		}
		a := alignment{columns: slices.Concat(deciding, following), deciding: len(deciding)}
		for _, c := range a.columns {
			a.places = append(a.places, held(c))
		}
		all = append(all, a)
	}
	return all
}

// items returns the items of each of the columns in a row, all of one length.
func (a *alignment) items(cells []table.Cell) [][]table.Cell {
	lists := make([][]table.Cell, len(a.places))
	n := 0
	for i, place := range a.places {
		lists[i] = formula.Items(cells[place])
		n = max(n, len(lists[i]))
	}
	for i := range lists {
		lists[i] = append(lists[i], make([]table.Cell, n-len(lists[i]))...)
	}
	return lists
}

// repeats reports whether a row has several items. A list may also come from a field that repeats in one item.
func (a *alignment) repeats(cells []table.Cell) bool {
	return slices.ContainsFunc(a.places, func(place int) bool {
		cell := &cells[place]
		if cell.Type != table.TypeList {
			return false
		}
		path := cell.Format.String()
		return len(a.places) == 1 || !strings.Contains(path, ".") || strings.Contains(path, table.RepeatMark+".")
	})
}

// sort replaces the group's cells in one source's row.
func (a *alignment) sort(cells []table.Cell, readings []table.Reading) {
	if !a.repeats(cells) {
		return
	}
	lists := a.items(cells)
	var parser table.Parser
	keys := make([][]byte, len(lists[0]))
	order := make([]int, len(keys))
	for item := range order {
		order[item] = item
		for i, c := range a.columns[:a.deciding] {
			keys[item] = parser.Value(&readings[c], lists[i][item]).AppendOrdered(keys[item])
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return bytes.Compare(keys[x], keys[y]) })
	if slices.IsSorted(order) {
		return
	}
	sorted := make([]table.Cell, len(order))
	for i, place := range a.places {
		for to, from := range order {
			sorted[to] = lists[i][from]
		}
		format := cells[place].Format
		cells[place] = formula.List(sorted)
		if cells[place].Type == table.TypeList {
			cells[place].Format = format
		}
	}
}

// alignItems sorts the items of the rows being judged.
func (w *worker) alignItems(present SourceSet) {
	for i := range w.plan.alignments {
		for s := range present.All() {
			w.plan.alignments[i].sort(w.cells[s], w.plan.readings[s])
		}
	}
}

// itemName tells an item from the others of its row: by its field, and by how many before it have the same.
type itemName struct {
	by         string
	occurrence int
}

// pairedItem is one field of an item, in the sources that have the item.
type pairedItem struct {
	values   []table.Value
	position int
	// moved is set if they have it at different positions.
	moved bool
}

// mispaired reports whether a checked cell, whose lists agree, differs in an item
// that two sources have at different positions.
func (w *worker) mispaired(i int, in SourceSet) bool {
	check := &w.plan.checks[i]
	a := check.alignment
	var parser table.Parser
	items := map[itemName]pairedItem{}
	for s := range in.All() {
		readings := w.plan.readings[s]
		if !a.repeats(w.cells[s]) {
			continue // lists that agree with one item have nothing to shift
		}
		lists := a.items(w.cells[s])
		own := lists[slices.Index(a.places, i)]
		var last itemName
		for position, by := range lists[0] {
			name := itemName{by: string(parser.Value(&readings[a.columns[0]], by).AppendOrdered(nil))}
			if name.by == last.by {
				name.occurrence = last.occurrence + 1
			}
			last = name
			item := items[name]
			item.moved = item.moved || item.values != nil && item.position != position
			item.position = position
			item.values = append(item.values, parser.Value(&readings[check.column], own[position]))
			items[name] = item
		}
	}
	for _, item := range items {
		if item.moved && !parser.AllEqual(item.values) && !check.tolerance.Allows(item.values) {
			return true
		}
	}
	return false
}
