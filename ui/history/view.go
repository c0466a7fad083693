package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	p, ready := s.load()
	var message []draw.Line
	switch {
	case !ready:
		message = screen.Empty(theme.Muted, "Reading the history…")
	case p.err != nil:
		message = screen.Empty(theme.Bad, "✗ The history cannot be read", p.err.Error())
	case len(p.Runs) == 0:
		message = s.noRuns()
	default:
		runs := s.panes.View(width, height-s.summaryHeight(), len(p.Runs)+1, 60, s.table, s.details)
		return append(s.summary(width), runs...)
	}
	return screen.Notice(message, width, height)
}

func (s *Screen) noRuns() []draw.Line {
	const advice = "Record one each day, and this screen shows the trend, the streak of clean days, " +
		"what is new and what is resolved, and how each source scores."
	lines := screen.Empty(theme.Strong, "No run is recorded yet", advice, "")
	if name := s.review.Job.TableName(); name != "" {
		scope := "A run has all the tables; this screen has the figures of " + name + "."
		lines = append(lines, draw.Text(theme.Plain, scope), nil)
	}
	lines = append(lines, draw.Text(theme.Accent, "W").Add(theme.Plain, " records a run now."))
	if s.review.Job.Path == "" {
		return append(lines, draw.Text(theme.Plain, "Runs belong to a job, so it saves one for these files."))
	}
	command := func(name string) draw.Line { return draw.Text(theme.Accent, "tieout "+name+" "+s.review.Job.Name()) }
	return append(
		lines,
		command("run").Add(theme.Plain, " does that from a script, and"),
		command("watch").Add(theme.Plain, " whenever the feeds arrive."),
	)
}

// figures are what a row has, recorded or not.
type figures struct {
	status          suppress.Status
	open, explained int
	cells           compare.CellCounts
	verdicts        map[string]int
}

func (s *Screen) figures(row int) (f figures, known bool) {
	if run := s.run(row); run != nil {
		return figures{suppress.Status(run.Status), run.Open, run.Explained, run.Cells, run.Verdicts}, run.Damage == nil
	}
	if s.live == nil {
		return f, false
	}
	return figures{
		status:    s.live.Status(),
		open:      s.live.Outcome.Open,
		explained: s.live.Outcome.Explained,
		cells:     s.live.Result.Cells,
		verdicts:  s.live.Outcome.Verdicts,
	}, true
}

func (s *Screen) table(int) grid.Table {
	return grid.Table{
		Title:    draw.Text(theme.Strong, words.Count(len(s.listed.Runs), "run")+screen.OfTable(s.review)),
		Headings: grid.Headings("date", "run", "", "open", "explained", "paired", "overall"),
		Figures:  4,
		Row:      s.row,
	}
}

func (s *Screen) row(row int) (draw.Line, []draw.Line) {
	run := s.run(row)
	symbol := draw.Text(theme.Bad, "•")
	cells := []draw.Line{draw.Text(theme.Plain, "now"), nil, draw.Text(theme.Muted, "not recorded"), nil, nil, nil, nil}
	f, known := s.figures(row)
	if run != nil {
		cells[0] = draw.Text(theme.Plain, day(run.Date))
		cells[1] = draw.Text(theme.Muted, strconv.Itoa(run.ID))
		cells[2] = draw.Text(theme.Muted, s.mark(run))
	}
	if s.isShown(row) {
		cells[2] = draw.Text(theme.Accent, "◂ shown")
	}
	switch {
	case !known && run == nil:
		return draw.Space(1), cells
	case !known:
		symbol = draw.Text(theme.Bad, "✗")
		cells[2] = draw.Text(theme.Bad, "damaged")
		return symbol, cells
	case run != nil && run.Error != "":
		cells[2] = draw.Text(theme.Bad, "error")
		return draw.Text(theme.Bad, "✗"), cells
	case f.status == suppress.Empty || run != nil && run.Partial != "":
		symbol = draw.Text(theme.Warning, "!")
	case f.open == 0:
		symbol = draw.Text(theme.Good, "✓")
	}
	cells[3] = draw.Text(theme.Plain, words.Number(f.open))
	cells[4] = draw.Text(theme.Plain, words.Number(f.explained))
	cells[5] = draw.Text(theme.Plain, f.cells.Paired().String())
	cells[6] = draw.Text(theme.Plain, f.cells.Overall().String())
	return symbol, cells
}

func day(date time.Time) string { return date.Format("2006-01-02 Mon") }

func (s *Screen) details(row int) screen.Details {
	run := s.run(row)
	title := "the sources as they are now"
	if run != nil {
		title = run.String()
	}
	f, known := s.figures(row)
	return screen.Details{
		Title:  title,
		Corner: draw.Text(theme.Muted, string(f.status)),
		Text: func(width int) []draw.Line {
			facts := screen.Facts{Width: width}
			switch {
			case !known && run == nil:
				return draw.Text(theme.Plain, "enter compares them.").Wrap(width)
			case !known:
				return draw.Text(theme.Bad, run.Damage.Error()).Wrap(width)
			}
			if run == nil || run.HasResult() {
				s.addStates(&facts, row)
			}
			facts.Add("verdicts", verdicts(f.verdicts))
			if run != nil {
				s.addSignOff(&facts, run)
				s.addDay(&facts, run)
				addRun(&facts, run)
			}
			return facts.Lines
		},
	}
}

func verdicts(counts map[string]int) (line draw.Line) {
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		line = line.Add(theme.Plain, words.Number(counts[name])+" "+name+"  ")
	}
	return line
}

func addRun(facts *screen.Facts, run *history.Run) {
	facts.Add("error", draw.Text(theme.Bad, run.Error))
	facts.Add("not in", draw.Text(theme.Warning, words.List(run.MissingFrom)))
	facts.Add("partial", draw.Text(theme.Warning, run.Partial))
	facts.Add("given", draw.Text(theme.Plain, strings.Join(run.Overrides, " ")))
	var rows draw.Line
	for _, source := range run.Sources {
		rows = rows.Add(theme.Plain, fmt.Sprintf("%s %s  ", source.Name, words.Number(source.Rows)))
	}
	facts.Add("rows", rows)
	facts.Add("recorded", draw.Text(theme.Plain, run.Recorded.Local().Format("2006-01-02 15:04")+" by "+run.Author))
	label := "read"
	for _, input := range run.Inputs {
		facts.Add(label, draw.Text(theme.Plain, input.Path))
		label = ""
	}
}
