package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// openDays shows the days of the streak, each with all that the gate says of it.
func (s *Screen) openDays() {
	streak := s.listed.streak
	s.host.Open(&dialog.Reader{Title: "Business days, latest first", Text: func(width int) []draw.Line {
		var lines []draw.Line
		for _, caveat := range streak.Caveats() {
			lines = append(lines, draw.Hang(draw.Text(theme.Warning, caveat.Label+": "),
				draw.Text(theme.Plain, caveat.Text), width)...)
		}
		if lines != nil {
			lines = append(lines, nil)
		}
		for _, d := range streak.Days {
			margin := standing(d.Standing).Add(theme.Plain, "  "+day(d.Date)+"  ")
			remarks := cmp.Or(strings.Join(d.Remarks(), "; "), string(d.Standing))
			lines = append(lines, draw.Hang(margin, draw.Text(theme.Plain, remarks), width)...)
			indent := draw.Space(margin.Width())
			for _, sentence := range d.Loosened {
				lines = append(lines, draw.Hang(indent, draw.Text(theme.Warning, sentence), width)...)
			}
			for _, run := range d.Earlier {
				lines = append(lines, draw.Hang(indent, draw.Text(theme.Muted, history.Recap(run)), width)...)
			}
		}
		return lines
	}})
}

// dayOf returns the day that a run stands for, if the streak lists that.
func (s *Screen) dayOf(run *history.Run) *history.Day {
	days := s.listed.streak.Days
	if at := slices.IndexFunc(days, func(d history.Day) bool { return d.Run != nil && d.Run.ID == run.ID }); at >= 0 {
		return &days[at]
	}
	return nil
}

// mark says in a word what sets a run apart in the list, if anything does.
func (s *Screen) mark(run *history.Run) string {
	switch d := s.dayOf(run); {
	case s.listed.On(run.Date) != run:
		return "superseded"
	case d == nil:
	case d.Restarts:
		return "loosened"
	case d.Earlier != nil:
		return "run again"
	case d.Late > 0:
		return "late"
	}
	return ""
}

// addDay tells what the gate makes of a run.
func (s *Screen) addDay(facts *screen.Facts, run *history.Run) {
	if last := s.listed.On(run.Date); last != run {
		facts.Add("gate", draw.Text(theme.Muted, last.String()+" stands for the day"))
	}
	d := s.dayOf(run)
	if d == nil {
		return
	}
	facts.Add("gate", draw.Text(theme.Plain, strings.Join(d.Remarks(), "; ")))
	facts.Add("loosened", draw.Text(theme.Warning, strings.Join(d.Loosened, "; ")))
}
