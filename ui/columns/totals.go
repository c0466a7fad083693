package columns

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/totals"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

// figure is a line of a column's totals.
type figure struct {
	label  string
	signed bool
	// amounts go by source.
	amounts []table.Value
}

// totals draws each source's sum of a column, and accounts for its gap from the first.
func (s *Screen) totals(c, width int) []draw.Line {
	r, column := s.review, s.column(c)
	if column.Totals == nil {
		return nil
	}
	accounts, _ := s.accounts.Get(s.host, r, func() []totals.Account {
		return totals.Accounts(r.Result, r.Outcome.Rulings)
	})
	var account totals.Account
	if at := slices.IndexFunc(accounts, func(a totals.Account) bool { return a.Column == c }); at >= 0 {
		account = accounts[at]
	}
	figures := append([]figure{{label: "total", amounts: column.Totals}}, figuresOf(account)...)
	places := 0
	for _, f := range figures {
		places = max(places, totals.Places(f.amounts...))
	}
	rows := [][]draw.Line{grid.Headings(append([]string{""}, r.Result.Labels(column.In)...)...)}
	add := func(label string, text func(source int) string) {
		style := theme.Plain
		if strings.HasPrefix(label, " ") {
			style = theme.Muted
		}
		row := []draw.Line{draw.Text(style, label)}
		for source := range column.In.All() {
			row = append(row, draw.Text(theme.Plain, text(source)))
		}
		rows = append(rows, row)
	}
	for _, f := range figures {
		add(f.label, func(source int) string { return amount(f.amounts[source], places, f.signed) })
	}
	if slices.ContainsFunc(account.NotAdded, func(n int) bool { return n > 0 }) {
		add("not added", func(source int) string { return words.Count(account.NotAdded[source], "cell") })
	}
	return inBands(rows, width)
}

// figuresOf returns the gap, those of its parts that come to anything, and the rejected rows.
func figuresOf(a totals.Account) []figure {
	part := func(label string) figure {
		return figure{label: label, signed: true, amounts: make([]table.Value, len(a.Rejected))}
	}
	gap, tolerated := part("gap"), part("  in tolerance")
	open, openRows := part("  open"), part("    in unpaired rows")
	explained, explainedRows := part("  explained"), part("    in unpaired rows")
	for _, b := range a.Bridges {
		gap.amounts[b.Source] = b.Gap
		open.amounts[b.Source] = b.Open
		explained.amounts[b.Source] = b.Explained
		tolerated.amounts[b.Source] = b.Tolerated
		if b.Unpaired != nil {
			openRows.amounts[b.Source] = b.Unpaired.Open
			explainedRows.amounts[b.Source] = b.Unpaired.Explained
		}
	}
	var figures []figure
	if len(a.Bridges) > 0 {
		figures = append(figures, gap)
	}
	isSome := func(f figure) bool {
		return slices.ContainsFunc(f.amounts, func(v table.Value) bool { return !isZero(v) })
	}
	for _, parts := range [][]figure{{open, openRows}, {explained, explainedRows}, {tolerated}} {
		// A part is shown above its unpaired rows even if cells cancel them.
		if isSome(parts[len(parts)-1]) {
			figures = append(figures, parts...)
		} else if isSome(parts[0]) {
			figures = append(figures, parts[0])
		}
	}
	if slices.ContainsFunc(a.Rejected, func(v table.Value) bool { return v.Kind != table.Empty }) {
		figures = append(figures, figure{label: "rejected, left out", amounts: a.Rejected})
	}
	return figures
}

// inBands draws a table of sources across in as many bands as it takes to cut no number.
func inBands(rows [][]draw.Line, width int) []draw.Line {
	var widths grid.Widths
	for _, row := range rows {
		widths.Grow(row)
	}
	var lines []draw.Line
	perBand := max(1, (width-widths[0])/(slices.Max(widths[1:])+grid.Gutter))
	for from := 1; from < len(widths); from += perBand {
		band := make([][]draw.Line, len(rows))
		for y, row := range rows {
			band[y] = slices.Concat(row[:1], row[from:min(from+perBand, len(row))])
		}
		lines = append(lines, grid.Figures(band, 1, width)...)
	}
	return lines
}

func isZero(v table.Value) bool { return len(v.Text) == 0 || string(v.Text) == "0" }

// amount writes a total as the reports do. A signed one has a plus, unless it is zero or negative.
func amount(v table.Value, places int, signed bool) string {
	text := totals.Text(v, places)
	if signed && !isZero(v) && !strings.HasPrefix(text, "-") {
		return "+" + text
	}
	return text
}
