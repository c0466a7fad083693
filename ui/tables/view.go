package tables

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// View implements screen.Overview.
func (s *Screen) View(width, height int) []draw.Line {
	const detailWidth = 64
	details := func(at int) screen.Details { return s.details(s.all[at]) }
	return s.panes.View(width, height, len(s.all), detailWidth, s.table, details)
}

func (s *Screen) table(width int) grid.Table {
	const leastForAll = 60
	headings := grid.Headings("table", "result", "key", "rows", "paired", "overall", "open")
	figures := 4
	shown := func(cells []draw.Line) []draw.Line { return cells }
	if width < leastForAll { // the key, the rows and one rate give way
		figures = 2
		shown = func(cells []draw.Line) []draw.Line { return slices.Delete(cells, 2, 5) }
	}
	return grid.Table{
		Title:    s.listTitle(),
		Headings: shown(headings),
		Figures:  figures,
		Empty:    screen.Empty(theme.Strong, "Nothing here", "No table fits "+words.Quote(s.find)+"; esc goes back."),
		Row: func(at int) (draw.Line, []draw.Line) {
			symbol, cells := s.all[at].cells(width)
			return symbol, shown(cells)
		},
	}
}

func (r row) cells(width int) (symbol draw.Line, cells []draw.Line) {
	symbol, result := r.result()
	cells = []draw.Line{draw.Text(theme.Plain, r.Name), result, nil, nil, nil, nil, nil}
	if r.Review == nil {
		return symbol, cells
	}
	if rows, known := r.Rows(); known {
		cells[2] = r.key().Cut(width / 6)
		cells[3] = draw.Text(theme.Plain, words.Number(rows))
		cells[4] = screen.Rate(r.Review.Result.Cells.Paired())
		cells[5] = screen.Rate(r.Review.Result.Cells.Overall())
	}
	cells[6] = screen.Figure(theme.Bad, r.Review.Outcome.Open)
	return symbol, cells
}

// result draws how a table stands, as a sign and as a word.
func (r row) result() (symbol, word draw.Line) {
	switch {
	case r.skipped:
		return draw.Text(theme.Muted, "-"), draw.Text(theme.Muted, "skipped")
	case r.Pending():
		return draw.Space(1), draw.Text(theme.Muted, "…")
	}
	style, sign := theme.Bad, "•"
	switch suppress.Status(r.Word()) {
	case suppress.Failed:
		sign = "✗"
	case suppress.Explained:
		style, sign = theme.Good, "✓"
	case suppress.Match:
		style, sign = theme.Good, "="
	case suppress.Empty:
		style, sign = theme.Muted, "∅"
	}
	return draw.Text(style, sign), draw.Text(style, r.Word())
}

func (r row) key() draw.Line {
	names := r.Review.Result.KeyNames()
	switch {
	case r.Review.Result.Empty():
		return nil
	case len(names) == 0:
		return draw.Text(theme.Warning, "no key")
	}
	return draw.Text(theme.Muted, strings.Join(names, ", "))
}

// listTitle counts the tables by how they stand.
func (s *Screen) listTitle() draw.Line {
	title := draw.Text(theme.Strong, words.Count(len(s.set.Tables), "table"))
	if s.find != "" {
		return title.Add(theme.Strong, " · with "+words.Quote(s.find))
	}
	counts := map[string]int{}
	for _, t := range s.set.Tables {
		if !t.Pending() {
			counts[t.Word()]++
		}
	}
	counts["failed"] = counts[string(suppress.Failed)]
	counts["skipped"] = len(s.set.Skipped)
	for _, word := range []string{"failed", "missing", "differ", "explained", "match", "empty", "skipped"} {
		if n := counts[word]; n > 0 {
			title = title.Add(theme.Muted, " · "+words.Number(n)+" "+word)
		}
	}
	return title
}
