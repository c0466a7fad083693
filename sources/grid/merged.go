package grid

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// shownPlaces is how many cells or rows a note on a sheet's layout names.
const shownPlaces = 5

// places counts some cells or ranges of a sheet, and names the first.
type places struct {
	count int
	shown []string
}

func (p *places) add(name func() string) {
	p.count++
	if len(p.shown) < shownPlaces {
		p.shown = append(p.shown, name())
	}
}

func (p *places) String() string { return someOf(p.shown, p.count) }

// merger gives a merged cell's value to each of its rows. Across columns it stays
// in the first, and a row with no cell of its own is no row.
type merger struct {
	// starts has the ranges by their first row.
	starts map[int][]workbook.Range
	// margin is the sheet's column at which the rows start.
	margin int
	// room is how many more bytes the copies may come to.
	room int64

	open []openMerge // by column
	row  []table.Cell

	repeated, amounts, covered places
}

// openMerge is a range whose first row has been seen.
type openMerge struct {
	workbook.Range
	value    table.Cell
	repeated bool
}

func newMerger(merged []workbook.Range, margin int, room int64) *merger {
	m := &merger{starts: map[int][]workbook.Range{}, margin: margin, room: room}
	for _, r := range merged {
		m.starts[r.Rows.First] = append(m.starts[r.Rows.First], r)
	}
	return m
}

// fill returns a row with the values that reach down into it. It is valid until the next call.
func (m *merger) fill(line int, cells []table.Cell) ([]table.Cell, error) {
	for n := len(m.open); n > 0 && !m.open[n-1].Rows.Has(line); n-- {
		m.open = m.open[:n-1]
	}
	for _, r := range m.starts[line] {
		m.begin(r, cells)
	}
	m.row = append(m.row[:0], cells...)
	checked := 0 // ranges may overlap, in a damaged file
	for column := range m.open {
		merge := &m.open[column]
		if !merge.Rows.Has(line) {
			continue
		}
		from := column
		if line == merge.Rows.First {
			from++
		}
		for checked = max(checked, from); checked <= min(merge.Columns.Last, len(cells)-1); checked++ {
			if cell := cells[checked]; !cell.Blank() && (checked != column || !cell.Identical(merge.value)) {
				m.covered.add(func() string { return fmt.Sprint(table.Letters(m.margin+checked), line) })
			}
		}
		if line > merge.Rows.First && !merge.value.Blank() && (column >= len(cells) || cells[column].Blank()) {
			m.repeat(merge, column)
		}
	}
	if m.room -= int64(len(m.open)); m.room < 0 {
		return nil, table.ErrUnpacksTooFar
	}
	return m.row, nil
}

func (m *merger) begin(r workbook.Range, cells []table.Cell) {
	column := r.Columns.First
	if column < 0 || column >= len(cells) || m.room < 0 {
		return
	}
	m.open = append(m.open, make([]openMerge, max(0, column+1-len(m.open)))...)
	value := cells[column]
	value.Bytes = bytes.Clone(value.Bytes)
	m.room -= int64(len(value.Bytes))
	m.open[column] = openMerge{Range: r, value: value}
}

func (m *merger) repeat(merge *openMerge, column int) {
	m.row = append(m.row, make([]table.Cell, max(0, column+1-len(m.row)))...)
	m.row[column] = merge.value
	m.row[column].Format = merge.value.Format.Bare() // only the first cell has the formula
	m.room -= int64(len(merge.value.Bytes))
	if merge.repeated {
		return
	}
	merge.repeated = true
	name := func() string {
		r := merge.Range
		r.Columns.First += m.margin
		r.Columns.Last += m.margin
		return r.String()
	}
	m.repeated.add(name)
	if merge.value.Type == table.TypeNumber || len(merge.value.Bytes) < 40 && isAmount(string(merge.value.Bytes)) {
		m.amounts.add(name)
	}
}

func (m *merger) notes(origin table.Origin) []note.Note {
	var notes []note.Note
	if n := m.repeated.count; n > 0 {
		notes = append(notes, note.Inform("merged-cells", "%s %s in each of %s rows: %s",
			words.Count(n, "merged cell"), words.Pick(n, "holds its value", "hold their values"),
			words.Pick(n, "its", "their"), &m.repeated))
	}
	if m.amounts.count > 0 {
		notes = append(notes, note.Warn("merged-numbers",
			"a number that is merged over several rows is in each, so a total counts it more than once: %s", &m.amounts))
	}
	if m.covered.count > 0 {
		notes = append(notes, note.Warn("under-merged-cells",
			"a value that lies hidden under a merged cell is compared in its own place: %s", &m.covered))
	}
	for i := range notes {
		notes[i] = notes[i].At(origin.String())
	}
	return notes
}

// spansRowsBelow reports whether any range has several rows, and ends below a line.
func spansRowsBelow(merged []workbook.Range, line int) bool {
	return slices.ContainsFunc(merged, func(r workbook.Range) bool { return r.Rows.Last > max(line, r.Rows.First) })
}
