package reports

import (
	"bufio"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// Gate returns the streak of clean business days, what ended it, and all that bears on whether it is honest.
func Gate(h *history.History, s *history.Streak, asOf time.Time) *Document {
	d := ofHistory(h, gateData(s, false), history.Period{From: asOf, To: asOf}, nil)
	d.SignOff = true
	d.Headline = Headline{
		Word: "PASSED",
		Text: words.Count(s.Clean, "clean business day") + " in a row; " + words.Number(s.Needed) + " needed",
	}
	if !s.Passed() {
		d.Headline.Word = "NOT YET"
		d.Headline.Failed = true
	}
	d.Facts = []Fact{streakEnd(h, s)}
	for _, caveat := range s.Caveats() {
		d.Facts = append(d.Facts, Fact(caveat))
	}
	d.Sections = StreakSections(s)
	d.count("streak", s.Clean)
	d.count("days", s.Needed)
	d.Totals = append(d.Totals, gateTotals(s, strings.ToLower(d.Headline.Word))...)
	d.writeJSON = func(ctx context.Context, w *bufio.Writer) error {
		return output.WriteJSON(ctx, w, gateData(s, true), d.Totals)
	}
	return d
}

func longDate(date time.Time) string { return date.Format("Monday 2006-01-02") }

// streakEnd says why the streak goes no further back.
func streakEnd(h *history.History, s *history.Streak) Fact {
	switch {
	case s.Broken != nil:
		return Fact{"Last broken", longDate(s.Broken.Date) + ": " + s.Broken.Reason()}
	case s.Restarted != nil:
		return Fact{"Started again", longDate(s.Restarted.Date) + ": " + words.List(s.Restarted.Loosened)}
	case len(h.Runs) == 0:
		return Fact{"History", "no run is recorded"}
	}
	return Fact{"History", "the first run is as of " + h.Runs[0].Day()}
}

// StreakSections list the days, and then any changes to the job and any runs that later ones took the place of.
func StreakSections(s *history.Streak) []Section {
	sections := []Section{{Table: gateDays(s), Lead: 1}}
	text := output.TextCell
	var changes, reruns [][]output.Cell
	var told []string
	for _, day := range slices.Backward(s.Days) {
		for _, sentence := range day.Loosened {
			// When many days are run again after a change, the first of them tells of it.
			if day.Restarts || !slices.Contains(told, sentence) {
				told = append(told, sentence)
				changes = append(changes, []output.Cell{dateCell(day.Date), integerCell(day.Run.ID), text(sentence)})
			}
		}
	}
	for _, sentence := range s.Pending {
		changes = append(changes, []output.Cell{text("not run yet"), {}, text(sentence)})
	}
	for _, day := range s.Days {
		if day.Earlier == nil {
			continue
		}
		for _, run := range day.Runs() {
			row := []output.Cell{dateCell(day.Date), integerCell(run.ID), text(recordedAt(run)), text(run.Author)}
			reruns = append(reruns, append(row, text(history.Outcome(run))))
		}
	}
	if changes != nil {
		names := []string{"date", "run", "change"}
		sections = append(sections, Section{Table: output.TableOf("The job compares less", names, changes), Lead: 1})
	}
	if reruns != nil {
		names := []string{"date", "run", "recorded", "by", "outcome"}
		sections = append(sections, Section{Table: output.TableOf("Days that were run again", names, reruns), Lead: 2})
	}
	return sections
}

func recordedAt(run *history.Run) string {
	if run.Damage != nil {
		return ""
	}
	return run.Recorded.Local().Format("2006-01-02 15:04")
}

var gateColumns = []string{"date", "day", "run", "open", "explained", "paired", "overall", "note"}

func gateDays(s *history.Streak) output.Table {
	var rows [][]output.Cell
	for _, day := range s.Days {
		figures := make([]output.Cell, 5)
		if run := day.Run; run != nil && run.Damage == nil {
			figures = runFigures(run)
		}
		remarks := day.Remarks()
		if day.Standing == history.Clean && !day.Counts() {
			remarks = slices.Insert(remarks, 0, "not counted")
		}
		note := output.TextCell(strings.Join(remarks, "; "))
		rows = append(
			rows,
			slices.Concat([]output.Cell{dateCell(day.Date), standingCell(day.Standing)}, figures, []output.Cell{note}),
		)
	}
	return output.TableOf("Business days", gateColumns, rows)
}

func standingCell(standing history.Standing) output.Cell {
	cell := output.TextCell(string(standing))
	if standing.Breaks() {
		cell.Mark = output.Differs
	}
	return cell
}

func runFigures(run *history.Run) []output.Cell {
	return []output.Cell{
		integerCell(run.ID),
		countCell(run.Open),
		countCell(run.Explained),
		rateCell(run.Cells.Paired()),
		rateCell(run.Cells.Overall()),
	}
}

// gateData is the days for programs. JSON has further columns.
func gateData(s *history.Streak, detailed bool) output.Table {
	var rows [][]output.Cell
	for _, day := range s.Days {
		figures := make([]output.Cell, 5)
		if run := day.Run; run != nil && run.Damage == nil {
			figures = []output.Cell{
				integerCell(run.ID),
				integerCell(run.Open),
				integerCell(run.Explained),
				fractionCell(run.Cells.Paired(), resultPlaces),
				fractionCell(run.Cells.Overall(), resultPlaces),
			}
		}
		row := append([]output.Cell{dateCell(day.Date), output.TextCell(string(day.Standing))}, figures...)
		row = append(row, output.TextCell(day.Reason()))
		if detailed {
			row = append(row, dayDetails(&day)...)
		}
		rows = append(rows, row)
	}
	if detailed {
		return output.TableOf("Gate", slices.Concat(gateColumns, detailColumns), rows)
	}
	return output.TableOf("Gate", gateColumns, rows)
}

var detailColumns = []string{"counts", "recorded", "late", "earlier_runs", "off", "off_after_run", "loosened", "stale"}

func dayDetails(day *history.Day) []output.Cell {
	text := output.TextCell
	var recorded, offAfter output.Cell
	if day.Run != nil && day.Run.Damage == nil {
		recorded = text(day.Run.Recorded.Format(time.RFC3339))
	}
	if day.OffAfter != nil {
		offAfter = integerCell(day.OffAfter.ID)
	}
	var earlier, stale []string
	for _, run := range day.Earlier {
		earlier = append(earlier, strconv.Itoa(run.ID))
	}
	for _, source := range day.Stale {
		stale = append(stale, source.Source)
	}
	return []output.Cell{
		boolCell(day.Counts()),
		recorded,
		integerCell(day.Late),
		text(strings.Join(earlier, ", ")),
		text(string(day.Off)),
		offAfter,
		text(strings.Join(day.Loosened, "; ")),
		text(strings.Join(stale, ", ")),
	}
}

func gateTotals(s *history.Streak, result string) []output.Total {
	text := output.TextCell
	var brokenOn, brokenBy, restartedOn, restartedBy output.Cell
	if day := s.Broken; day != nil {
		brokenOn, brokenBy = dateCell(day.Date), text(day.Reason())
	}
	if day := s.Restarted; day != nil {
		restartedOn, restartedBy = dateCell(day.Date), text(strings.Join(day.Loosened, "; "))
	}
	return []output.Total{
		{Name: "result", Value: text(result)},
		{Name: "broken_on", Value: brokenOn},
		{Name: "broken_by", Value: brokenBy},
		{Name: "restarted_on", Value: restartedOn},
		{Name: "restarted_by", Value: restartedBy},
		{Name: "loosened_since", Value: text(strings.Join(s.Pending, "; "))},
		{Name: "eased", Value: text(strings.Join(s.Eased, "; "))},
		{Name: "pruned", Value: integerCell(s.Pruned)},
	}
}
