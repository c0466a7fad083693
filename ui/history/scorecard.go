package history

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) openScorecard() {
	j := s.review.Job
	s.host.Await("Adding up the scores", func(ctx context.Context, _ *table.Progress) (func(), error) {
		var card *history.Scorecard
		err := withHistory(ctx, j, func(h *history.History) (err error) {
			card, err = h.Scorecard(ctx, history.Filter{})
			return err
		})
		return func() {
			s.host.Open(&dialog.Reader{
				Title: "Scorecard of " + words.Count(len(card.Days), "day"),
				Text:  func(width int) []draw.Line { return scorecard(card, width) },
			})
		}, err
	})
}

// scorecard draws each source's score, and then its fields', the most disputed first.
func scorecard(card *history.Scorecard, width int) []draw.Line {
	columns := slices.Clone(card.Columns)
	slices.SortStableFunc(columns, func(a, b history.Score) int { return b.Compared - b.Agreed - (a.Compared - a.Agreed) })
	rows := [][]draw.Line{grid.Headings("source", "field", "coverage", "agreement", "outlier")}
	for i, score := range slices.Concat(card.Sources, columns) {
		style, field := theme.Plain, score.Column
		if i < len(card.Sources) {
			style, field = theme.Strong, "all"
		} else if i == len(card.Sources) {
			rows = append(rows, nil)
		}
		rows = append(rows, []draw.Line{
			draw.Text(style, score.Source),
			draw.Text(style, field),
			draw.Text(style, score.Coverage().String()),
			draw.Text(style, score.Agreement().String()),
			screen.Figure(theme.Bad, score.Outlier),
		})
	}
	facts := screen.Facts{Width: width}
	for _, n := range card.Notes {
		facts.Block(draw.Text(theme.Warning, "! "+n.String()).Wrap(width)...)
	}
	const legend = "Coverage: rows with a value. Agreement: cells equal to all the others, or in the majority. " +
		"Outlier: times against a majority."
	facts.Block(draw.Text(theme.Muted, legend).Wrap(width)...)
	facts.Block(grid.Figures(rows, 2, width)...)
	return facts.Lines
}
