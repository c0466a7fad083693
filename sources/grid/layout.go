package grid

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
)

// layout returns that of a table with the given fields.
func (top Top) layout(fields []int, o Options) table.Layout {
	layout := table.Layout{Headings: make([]table.Heading, len(fields))}
	if len(top.Header.Cells) > 0 {
		layout.HeaderLine = top.Header.Line
	} else if len(top.Body) > 0 {
		layout.FirstLine = top.Body[0].Line
	}
	for i, field := range fields {
		layout.Headings[i] = table.Heading{Text: top.written(field), Place: o.Range.Columns.First + field + 1}
	}
	return layout
}

// written returns the name of a field with the padding that the header's cells have.
func (top Top) written(field int) string {
	name := top.Header.cell(field)
	rows := top.stacked
	if rows == nil {
		rows = []Row{top.Header}
	}
	for _, row := range rows {
		// A header of row names has been moved along since it was read.
		if padded := row.padded[field]; padded != "" && strings.TrimSpace(padded) == row.cell(field) {
			name = strings.Replace(name, row.cell(field), padded, 1)
		}
	}
	return name
}

// seeFormulas counts those of a row.
func (c *Collector) seeFormulas(cells []table.Cell) {
	for _, cell := range cells {
		if cell.Format.HasFormula() {
			c.formulas++
			c.unreadable = c.unreadable || a1.IsUnreadable(cell.Format.Formula())
		}
	}
}

// addLooseFormulas gives the table of a sheet the formulas that are in none of its cells, nor in what a
// setting left out. Most sheets have none, and only the others are read again.
func (s Sheet) addLooseFormulas(ctx context.Context, t *table.Table, rows *Collector) error {
	part := t.Parts[0]
	part.Layout.Unreadable = rows.unreadable
	var lines []int
	loose := rows.formulas
	err := t.EachRow(ctx, func(at table.Place, cells []table.Cell) error {
		lines = append(lines, at.Line)
		for _, cell := range cells {
			if cell.Format.HasFormula() {
				loose--
			}
		}
		return nil
	})
	if err != nil || loose == 0 {
		return err
	}
	crop := newCrop(s.Layout.Range)
	_, err = s.Read(func(line int, cells []table.Cell) error {
		if s.cropped() {
			cells = crop.cut(line, cells)
		}
		if line < s.Layout.HeaderRow || rows.footerLine > 0 && line >= rows.footerLine {
			return nil
		}
		_, isRow := slices.BinarySearch(lines, line)
		for field, cell := range cells {
			if _, isColumn := slices.BinarySearch(part.Fields, field); !cell.Format.HasFormula() || isRow && isColumn {
				continue
			}
			place := s.Layout.Range.Columns.First + field + 1
			found := table.LooseFormula{Line: line, Place: place, Formula: cell.Format.Formula()}
			part.Layout.Loose = append(part.Layout.Loose, found)
		}
		return nil
	})
	return err
}
