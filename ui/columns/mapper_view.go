package columns

import (
	"slices"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

// roomForEvidence is the width from which each row shows its evidence, and not only the current one.
const roomForEvidence = 120

// View implements dialog.Dialog.
func (m *Mapper) View(width, height int) []draw.Line {
	width = min(width, 2*dialog.Width)
	details := m.details(width)
	listHeight := min(len(m.rows)+draw.FrameHeight+1, height-len(details))
	return append(m.list.View(m.table(width), width, listHeight), details...)
}

func (m *Mapper) table(width int) grid.Table {
	headings := grid.Headings("column of "+m.name(1), "values", "column of "+m.name(0), "values", "")
	if len(m.unmapped.Sources) > 2 {
		headings[0] = draw.Text(theme.Muted, "column")
	}
	// Names must be read whole, and values only recognised.
	names := grid.Widths{headings[0].Width(), 0, headings[2].Width(), 0, 0}
	for i := range m.rows {
		if m.rows[i].to != nil {
			names.Grow(m.names(&m.rows[i], width))
		}
	}
	room := width - draw.FrameWidth - grid.Margin - 3*grid.Gutter - names[0] - names[2]
	if names[4] > 0 {
		room -= names[4] + grid.Gutter
	}
	values := func(c *mapping.Column) draw.Line { return draw.Text(theme.Muted, examples(c)).Clip(max(9, room/2)) }
	return grid.Table{
		Title:    draw.Text(theme.Strong, "The sources share no column name. Which columns are the same?"),
		Headings: headings,
		Row: func(i int) (draw.Line, []draw.Line) {
			row := &m.rows[i]
			cells := m.names(row, width)
			cells[1] = values(row.from)
			if row.to != nil {
				cells[3] = values(row.to)
			}
			symbol, _ := row.standing()
			return symbol, cells
		},
	}
}

// names returns the cells of a row, but for its values.
func (m *Mapper) names(row *mappedColumn, width int) []draw.Line {
	cells := []draw.Line{draw.Text(theme.Plain, row.from.Name), nil, nil, nil, nil}
	if len(m.unmapped.Sources) > 2 {
		cells[0] = draw.Join(draw.Text(theme.Muted, m.name(row.source)+": "), cells[0])
	}
	if row.to != nil {
		cells[2] = draw.Text(theme.Accent, "→ ").Add(theme.Plain, row.to.Name)
	}
	if width >= roomForEvidence && row.asSuggested() {
		cells[4] = draw.Text(theme.Muted, row.suggested.Evidence())
	}
	return cells
}

// standing returns a row's symbol, and what that means.
func (c *mappedColumn) standing() (symbol draw.Line, meaning string) {
	switch {
	case c.to == nil:
		return draw.Text(theme.Muted, "·"), "Not mapped, so it will be a difference; m chooses its column."
	case !c.asSuggested():
		return draw.Text(theme.Good, "✓"), "Your choice."
	case c.suggested.Strong:
		return draw.Text(theme.Good, "✓"), "Suggested: " + c.suggested.Evidence() + "."
	}
	return draw.Text(theme.Warning, "?"), "A guess, so check it: " + c.suggested.Evidence() + "."
}

// details draws the current row in full, and what the mapping leaves over.
func (m *Mapper) details(width int) []draw.Line {
	row := m.current()
	inner := width - draw.FrameWidth
	labels := []draw.Line{draw.Text(theme.Strong, row.from.Name), nil}
	values := []draw.Line{draw.Text(theme.Plain, examples(row.from)), nil}
	if row.to != nil {
		labels[1] = draw.Text(theme.Strong, row.to.Name)
		values[1] = draw.Text(theme.Plain, examples(row.to))
	}
	labelWidth := min(inner/3, max(labels[0].Width(), labels[1].Width()))
	symbol, meaning := row.standing()
	lines := []draw.Line{symbol.Add(theme.Plain, " "+meaning)}
	for i := range labels {
		lines = append(lines, draw.Join(labels[i].Clip(labelWidth).Fit(labelWidth), draw.Space(grid.Gutter), values[i]))
	}
	if m.problem != "" {
		lines = append(lines, draw.Text(theme.Warning, "! "+m.problem))
	} else {
		lines = append(lines, m.leftOver())
	}
	for i := range lines {
		lines[i] = lines[i].Clip(inner)
	}
	return draw.Pane{}.Frame(lines, width, len(lines)+draw.FrameHeight)
}

// leftOver names the columns of the first source that the current one has nothing for.
func (m *Mapper) leftOver() draw.Line {
	source := m.unmapped.Sources[m.current().source]
	var names []string
	taken := func(c *mapping.Column) bool { return m.holder(c) != nil || source.Column(c.Name) != nil }
	for _, column := range slices.DeleteFunc(slices.Clone(m.unmapped.Sources[0].Columns), taken) {
		names = append(names, column.Name)
	}
	if len(names) == 0 {
		return draw.Text(theme.Muted, "Every column of "+m.name(0)+" is mapped.")
	}
	return draw.Text(theme.Muted, "Left over in "+m.name(0)+": "+words.List(names))
}
