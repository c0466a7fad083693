package columns

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/totals"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

// totals draws each source's sum of a column, and accounts for its gap from the first.
func (s *Screen) totals(c, width int) []draw.Line {
	r, column := s.review, s.column(c)
	if column.Totals == nil {
		return nil
	}
	bridges, ready := s.bridges.Get(s.host, r, func() []totals.Bridge {
		return totals.Bridges(r.Result, r.Outcome.Rulings)
	})
	names := []string{"", "total", "gap", "open", "explained", "in tolerance", "unpaired rows"}
	var amounts [][]table.Value
	for source := range column.In.All() {
		of := make([]table.Value, len(names))
		at := slices.IndexFunc(bridges, func(b totals.Bridge) bool { return b.Column == c && b.Source == source })
		if at >= 0 {
			b := bridges[at]
			of = []table.Value{2: b.Gap, b.Open, b.Explained, b.Tolerated, b.Unpaired}
		}
		of[1] = column.Totals[source]
		amounts = append(amounts, of)
	}
	rows := [][]draw.Line{grid.Headings(append([]string{""}, r.Result.Names(column.In)...)...)}
	places := decimals(slices.Concat(amounts...))
	for i := 1; i < len(names); i++ {
		row := []draw.Line{nil}
		style := theme.Plain
		label := names[i]
		if i > 2 {
			style = theme.Muted
			label = "  " + label
		}
		for _, of := range amounts {
			row = append(row, draw.Text(theme.Plain, amount(of[i], places, i > 1)))
		}
		if i <= 2 || slices.ContainsFunc(amounts, func(of []table.Value) bool { return !isZero(of[i]) }) {
			row[0] = draw.Text(style, label)
			rows = append(rows, row)
		}
	}
	if !ready || column.In.Len() == 1 {
		rows = rows[:2]
	}
	return inBands(rows, width)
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

// decimals returns how many decimal places the finest of some numbers has.
func decimals(values []table.Value) (places int) {
	for _, v := range values {
		_, fraction, _ := strings.Cut(string(v.Text), ".")
		places = max(places, len(fraction))
	}
	return places
}

// amount writes an exact number with thousands marks, and some decimal places.
func amount(v table.Value, places int, signed bool) string {
	text, negative := strings.CutPrefix(string(v.Text), "-")
	if v.Kind != table.Number || strings.ContainsAny(text, "eE") {
		return string(v.Text)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if places > 0 {
		whole += "." + fraction + strings.Repeat("0", places-len(fraction))
	}
	switch {
	case negative:
		return "-" + whole
	case signed && !isZero(v):
		return "+" + whole
	}
	return whole
}
