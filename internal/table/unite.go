package table

import (
	"cmp"
	"slices"
)

// Unite adds the parts of another table, with the columns united by name.
func (t *Table) Unite(other *Table) {
	places := MatchNames(t.Names(), other.Names())
	width := len(t.Columns)
	for i, column := range other.Columns {
		if places[i] < 0 {
			places[i] = len(t.Columns)
			t.Columns = append(t.Columns, column)
		}
		united := &t.Columns[places[i]]
		united.Types |= column.Types
		united.Group = cmp.Or(united.Group, column.Group)
	}
	if gained := len(t.Columns) - width; gained > 0 {
		absent := slices.Repeat([]int{-1}, gained)
		for _, part := range t.Parts {
			part.Fields = append(part.Fields, absent...)
		}
	}
	for _, part := range other.Parts {
		fields := slices.Repeat([]int{-1}, len(t.Columns))
		headings := make([]Heading, len(t.Columns))
		for i, place := range places {
			fields[place] = part.Fields[i]
			headings[place] = part.Layout.Heading(i)
		}
		part.Fields = fields
		part.SetHeadings(headings, t.Parts)
		t.Parts = append(t.Parts, part)
	}
	t.Notes = append(t.Notes, other.Notes...)
	t.Outside = append(t.Outside, other.Outside...)
	t.Workbook = t.Workbook && other.Workbook
	t.Tells &= other.Tells
	t.KeepsNull = t.KeepsNull && other.KeepsNull
}
