package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// summaryHeight is the number of lines above the runs.
func (s *Screen) summaryHeight() int {
	if s.listed.streak != nil && s.listed.streak.Caveats() != nil {
		return 4
	}
	return 3
}

// summary draws the trend of what is open, the streak, and what broke it.
func (s *Screen) summary(width int) []draw.Line {
	streak, asOf := s.listed.streak, s.listed.asOf
	var marks draw.Line
	for _, d := range slices.Backward(streak.Days[:min(len(streak.Days), width/4)]) {
		if d.Restarts {
			marks = marks.Add(theme.Warning, "|")
		}
		marks = draw.Join(marks, standing(d.Standing))
	}
	count := draw.Text(theme.Strong, fmt.Sprintf("  %d of %s", streak.Clean, words.Count(streak.Needed, "clean day")))
	if streak.Passed() {
		count = draw.Text(theme.Good, "  "+words.Count(streak.Clean, "clean day")+": the gate is passed")
	}
	ended, cause := "broken by", draw.Text(theme.Muted, "nothing, since the first run")
	if d := streak.Broken; d != nil {
		cause = draw.Text(theme.Plain, day(d.Date)+": "+d.Reason())
	}
	if d := streak.Restarted; d != nil {
		ended, cause = "restarted", draw.Text(theme.Plain, day(d.Date)+": "+words.List(d.Loosened))
	}
	scope := "as of " + screen.Date(asOf)
	if s.review.Job.TableName() != "" {
		scope = "in all tables, " + scope // the gate is for the whole
	}
	label := func(text string) draw.Line { return draw.Text(theme.Muted, "  "+text).Fit(13) }
	lines := []draw.Line{
		draw.Join(label("open"), trend(s.listed.Days(), width-14)).Cut(width),
		draw.Join(label("streak"), marks, count).Add(theme.Muted, "  "+scope).Cut(width),
		draw.Join(label(ended), cause).Cut(width),
	}
	var topics []string
	for _, caveat := range streak.Caveats() {
		topics = append(topics, strings.ToLower(caveat.Label))
	}
	if topics != nil {
		line := label("to note").Add(theme.Warning, strings.Join(topics, " · "))
		lines = append(lines, line.Add(theme.Muted, "  d lists the days").Cut(width))
	}
	return lines
}

func standing(s history.Standing) draw.Line {
	switch {
	case s == history.Clean:
		return draw.Text(theme.Good, "✓")
	case s == history.Missing:
		return draw.Text(theme.Warning, "○")
	case s == history.Off:
		return draw.Text(theme.Muted, "-")
	case s.Breaks():
		return draw.Text(theme.Bad, "✗")
	}
	return draw.Text(theme.Muted, "=")
}

// trend draws a bar for what each of the last days left open. Only a clean day has none.
func trend(days []*history.Run, width int) draw.Line {
	const forFigures = 34
	days = days[max(0, len(days)-max(5, width-forFigures)):]
	most := 1
	bars := []rune("▁▂▃▄▅▆▇█")
	for _, run := range days {
		most = max(most, run.Open)
	}
	var line draw.Line
	for _, run := range days {
		switch {
		case run.Damage != nil || run.Status == string(suppress.Empty) || run.Status == string(suppress.Failed):
			line = line.Add(theme.Warning, "!")
		case run.Open == 0:
			line = line.Add(theme.Good, "·")
		default:
			line = line.Add(theme.Accent, string(bars[run.Open*(len(bars)-1)/most]))
		}
	}
	return line.Add(theme.Strong, "  "+words.Number(days[0].Open)+" → "+words.Number(days[len(days)-1].Open)).
		Add(theme.Muted, " over "+words.Count(len(days), "day"))
}
