// Package trace shows what each rule of a source did to one row.
package trace

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Open follows the rows that have a key through the rules of some sources.
func Open(host screen.Host, r *review.Review, sources, key []string) {
	host.Await("Tracing", func(ctx context.Context, progress *table.Progress) (func(), error) {
		all, err := r.TraceKey(ctx, sources, key, progress)
		return func() {
			host.Open(&dialog.Reader{
				Title: compare.KeyText(key) + " through the rules",
				Text:  func(width int) []draw.Line { return lines(r, all, width) },
			})
		}, err
	})
}

func lines(r *review.Review, all []review.SourceTrace, width int) []draw.Line {
	facts := screen.Facts{Width: width}
	if r.Run != nil {
		const warning = "! These are the files and the rules as they are now, not as they were recorded."
		facts.Block(draw.Text(theme.Warning, warning).Wrap(width)...)
	}
	for _, source := range all {
		if source.Err != nil {
			name := draw.Text(theme.Strong, source.Source+"  ")
			facts.Block(draw.Hang(name, draw.Text(theme.Muted, source.Err.Error()), width)...)
		}
		for _, trace := range source.Traces {
			name := draw.Text(theme.Strong, trace.Source+"  ")
			facts.Block(append(name.Add(theme.Muted, trace.Place.String()).Wrap(width), story(r.Job, trace, width)...)...)
		}
	}
	return facts.Lines
}

// story draws each step, and beside it what it changed.
func story(j *job.Job, trace rules.Trace, width int) []draw.Line {
	var rows [][]draw.Line
	changes := trace.Changes()
	several := slices.ContainsFunc(changes, func(c rules.Change) bool { return c.Row > 1 })
	for i, c := range changes {
		text := change(c)
		if i > 0 && changes[i-1].Step == c.Step && changes[i-1].Row == c.Row {
			last := rows[len(rows)-1]
			last[3] = draw.Join(last[3], draw.Space(2), text)
			continue
		}
		row := []draw.Line{nil, nil, nil, text}
		switch {
		case i == 0 && c.Step.Name == "":
			row[0] = draw.Text(theme.Accent, " read")
		case i == 0 || changes[i-1].Step != c.Step:
			row[0] = draw.Text(theme.Accent, " "+c.Step.Name)
			row[1] = screen.RulePlace(j, c.Step.File, c.Step.Line)
		}
		if several && c.Row > 0 {
			row[2] = draw.Text(theme.Muted, fmt.Sprint("row ", c.Row))
		}
		rows = append(rows, row)
	}
	steps := len(rows)
	rows = append(rows, outcome(trace.Moments[len(trace.Moments)-1])...)
	var widths grid.Widths
	for _, row := range rows {
		row[1] = row[1].Tail(width / 6)
		widths.Grow(row)
	}
	var lines []draw.Line
	// A whole row of 200 fields would bury the steps.
	const mostLines = 4
	widths = widths.Within(width)
	for y, row := range rows {
		if y == 0 && trace.Moments[0].Reasons == nil || y >= steps {
			row[3] = row[3].Cut(mostLines * widths[3] * 4 / 5)
		}
		lines = append(lines, widths.Wrapped(row)...)
	}
	return lines
}

func change(c rules.Change) draw.Line {
	line := draw.Text(theme.Muted, c.Column+" ")
	switch {
	case c.What == rules.NoChange || c.What == rules.NewRow || c.What == rules.Grouped:
		return draw.Text(theme.Muted, c.What)
	case c.Column == "":
		return draw.Text(theme.Bad, "✗ "+c.What)
	case c.What == rules.Dropped:
		return draw.Text(theme.Muted, "−"+c.Column)
	case c.What != "":
		return draw.Text(theme.Plain, c.Column).Add(theme.Muted, " ("+c.What+")")
	case c.Why != "":
		return draw.Join(line, draw.Data(c.To)).Add(theme.Muted, " ("+c.Why+")")
	case c.Step.Name == "" || c.From == "":
		return draw.Join(line, draw.Data(c.To))
	}
	return draw.Join(line, draw.Data(c.From), draw.Text(theme.Accent, " → "), draw.Data(c.To))
}

// outcome draws the rows that came out.
func outcome(last rules.Moment) (rows [][]draw.Line) {
	for _, cells := range last.Rows {
		var text draw.Line
		for i, cell := range cells {
			text = draw.Join(text.Add(theme.Muted, last.Columns[i].Name+" "), draw.Data(string(cell.Bytes)), draw.Space(2))
		}
		rows = append(rows, []draw.Line{draw.Text(theme.Good, " result"), nil, nil, text})
	}
	return rows
}
