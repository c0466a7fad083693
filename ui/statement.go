package ui

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/statement"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (m *model) hasStatement() bool { return m.review != nil && statement.Applies(m.review.Result) }

func (m *model) statementKey() keys.Binding {
	key := keys.Binding{Keys: "S", Help: "Read the reconciliation statement", Do: func() { m.afterEdits(m.openStatement) }}
	if m.hasStatement() {
		key.Hint = "statement"
	}
	return key
}

func (m *model) openStatement() {
	if !m.hasStatement() {
		m.Say("A statement is of two sources whose amounts are matched; P starts matching.")
		return
	}
	s := tableset.Of(m.review)
	m.Await("Drawing up the statement", func(context.Context, *table.Progress) (func(), error) {
		document, err := reports.Statement(s)
		return func() {
			reader := &dialog.Reader{Title: document.Title}
			reader.Text = func(width int) []draw.Line { return statementLines(document, width) }
			reader.Actions = []keys.Binding{{Keys: "e", Hint: "export it, with every item", Do: func() {
				reader.Close()
				m.openExportOf([]extent{m.statementExtent()})
			}}}
			m.Open(reader)
		}, err
	})
}

func (m *model) statementExtent() extent {
	return extent{
		name:      "statement",
		about:     "The reconciliation statement, with its items.",
		table:     m.table,
		statement: true,
	}
}

// statementLines draws the summary of a statement, with its figures first.
func statementLines(d *reports.Document, width int) []draw.Line {
	style := theme.Good
	if d.Headline.Failed {
		style = theme.Warning
	}
	facts := screen.Facts{Width: width, Lines: draw.Text(style, d.Headline.String()).Wrap(width)}
	for _, b := range d.Breakdowns {
		facts.Block(breakdownLines(&b, width)...)
	}
	facts.Lines = append(facts.Lines, nil)
	for _, fact := range d.Facts {
		facts.Add(fact.Label, draw.Text(theme.Plain, fact.Text))
	}
	for _, n := range d.Notes {
		facts.Add("Note", draw.Text(theme.Warning, n.String()))
	}
	return facts.Lines
}

func breakdownLines(b *reports.Breakdown, width int) []draw.Line {
	rows := [][]draw.Line{grid.Headings(b.Columns...)}
	rows[0][0] = draw.Text(theme.Accent, b.Name)
	for y, row := range b.Rows {
		var cells []draw.Line
		for _, cell := range row {
			style := theme.Plain
			switch {
			case cell.Mark == output.Differs:
				style = theme.Bad
			case cell.Mark == output.Explained:
				style = theme.Good
			case slices.Contains(b.Strong, y):
				style = theme.Strong
			}
			cells = append(cells, draw.Text(style, string(cell.Text)))
		}
		rows = append(rows, cells)
	}
	lines := grid.Figures(rows, 1, width)
	for _, footnote := range b.Footnotes {
		lines = append(lines, draw.Text(theme.Muted, footnote).Wrap(width)...)
	}
	return lines
}
