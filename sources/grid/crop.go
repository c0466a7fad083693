package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// crop cuts a sheet to a range, and keeps account of what lies around it.
type crop struct {
	area workbook.Range
	rows LeftOut
	// beside counts the filled cells to its left and right, and shown has the first of them.
	beside int
	shown  []string
}

func newCrop(area workbook.Range) *crop { return &crop{area: area, rows: LeftOut{Setting: "range"}} }

// cut returns the cells of a row that lie in the range.
func (c *crop) cut(line int, cells []table.Cell) []table.Cell {
	if !c.area.Rows.Has(line) {
		text := ""
		if c.rows.rows < shownRows {
			text = NewRow(line, cells).Written("")
		}
		c.rows.Add(text)
		return nil
	}
	for column, cell := range cells {
		if c.area.Columns.Has(column) || cell.Blank() {
			continue
		}
		c.beside++
		if len(c.shown) < shownRows {
			c.shown = append(c.shown, fmt.Sprintf("%s%d %s", table.Letters(column), line, quoteRow(string(cell.Bytes))))
		}
	}
	return cells[min(c.area.Columns.First, len(cells)):min(c.area.Columns.Last+1, len(cells))]
}

// within returns the merged ranges that start in the range, with their columns counted from its first.
func (c *crop) within(merged []workbook.Range) []workbook.Range {
	merged = slices.DeleteFunc(slices.Clone(merged), func(m workbook.Range) bool {
		return !c.area.Rows.Has(m.Rows.First) || !c.area.Columns.Has(m.Columns.First)
	})
	for i := range merged {
		merged[i].Columns.First -= c.area.Columns.First
		merged[i].Columns.Last -= c.area.Columns.First
	}
	return merged
}

func (c *crop) notes(origin table.Origin) []note.Note {
	notes := c.rows.Notes(origin)
	if c.beside > 0 {
		left := note.Inform("left-out-cells", "range left out %s beside it: %s",
			words.Count(c.beside, "cell"), someOf(c.shown, c.beside))
		notes = append(notes, left.At(origin.String()))
	}
	return notes
}

// someOf lists the first of so many things.
func someOf(shown []string, all int) string {
	list := strings.Join(shown, ", ")
	if more := all - len(shown); more > 0 {
		list += " and " + words.Number(more) + " more"
	}
	return list
}
