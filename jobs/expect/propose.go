package expect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
)

// Proposal is a check that holds for one delivery, and should for any ordinary one.
type Proposal struct {
	Formula, Why string
	// Daily is set if it makes sense only for a source that brings another file each day.
	Daily bool
}

// Growth is proposed for any daily feed. Under half the usual rows is a failure anyway, so
// one that has more than doubled would fail on its way back.
var Growth = Proposal{
	Formula: "rows <= 2 * previous.rows + 100",
	Why:     "not far more rows than in the previous run",
	Daily:   true,
}

// Propose returns the checks of what a table has outside its rows: a count that is theirs, and a date that is today.
func Propose(ctx context.Context, t *table.Table, counts Counts, calendar formula.Calendar) ([]Proposal, error) {
	var proposals []Proposal
	// only adds the first of some lines' proposals that holds, and that no other of the same line does.
	only := func(candidates func(table.Outside) []Proposal) error {
		for _, line := range t.Outside {
			holding, err := thoseThatHold(ctx, t, counts, calendar, candidates(line))
			if len(holding) == 1 {
				proposals = append(proposals, holding[0])
			}
			if err != nil || len(holding) == 1 {
				return err
			}
		}
		return nil
	}
	if err := only(countChecks); err != nil {
		return nil, err
	}
	err := only(dateChecks)
	return proposals, err
}

func thoseThatHold(
	ctx context.Context,
	t *table.Table,
	counts Counts,
	calendar formula.Calendar,
	candidates []Proposal,
) (holding []Proposal, _ error) {
	for _, candidate := range candidates {
		check, err := Parse(candidate.Formula)
		if err != nil {
			continue // a check cannot name its line
		}
		d := &Delivery{Checks: []Check{check}, Calendar: calendar}
		if _, err := d.Measure(ctx, t, nil, false, nil); err != nil {
			return nil, err
		}
		if outcomes, _ := d.Judge(counts); outcomes[0].Status == Passed {
			holding = append(holding, candidate)
		}
	}
	return holding, nil
}

// nameOf returns what a check calls a line.
func nameOf(line table.Outside) string {
	if strings.HasPrefix(line.Name, "/") {
		return "`" + line.Name + "`"
	}
	return strings.ReplaceAll(line.Name, " ", "_")
}

var (
	countWord = words.Pattern(`(?i)(count|records|rows|entries|nbof\w*|num(ber)?_?of\w*)$`)
	// stampWord tells a time of making, which may well be another day's tomorrow.
	stampWord = words.Pattern(`(?i)generat|creat|print|export|extract|produc|download|\brun\b|stamp|time|erstellt|généré`)
	// dayAndMonth is a date whose order its own figures need not show.
	dayAndMonth = words.Pattern(`^\d\d?([-/.])\d\d?[-/.](\d+)$`)
)

func countChecks(line table.Outside) (candidates []Proposal) {
	const why = "the file has all the rows that it says"
	name := nameOf(line)
	// Any other figure may equal the rows by chance.
	inWords := len(strings.Fields(strings.Join(line.Cells, " "))) > 1
	_, stated := grid.StatedCount(line.Cells)
	switch {
	case !stated:
		return nil
	case line.Group == table.Trailers:
		// The count may include the header, and the trailer itself.
		for _, others := range []string{"", " + 1", " + 2"} {
			candidates = append(candidates, Proposal{Formula: "trailer.count == rows_read" + others, Why: why})
		}
	case line.Group == table.Titles && inWords, strings.HasPrefix(line.Name, "/") && countWord().MatchString(line.Name):
		candidates = append(candidates, Proposal{Formula: name + ".count == rows_read", Why: why})
	}
	return candidates
}

func dateChecks(line table.Outside) (candidates []Proposal) {
	text := strings.Join(line.Cells, " | ")
	dates, timed := datesIn(text)
	// The elements above a value may be called anything.
	label := line.Name[strings.LastIndexByte(line.Name, '/')+1:] + " " + text
	steady := slices.Contains([]string{table.Titles, table.Trailers}, line.Group) ||
		strings.HasPrefix(line.Name, "/") && !strings.Contains(line.Name, "[")
	if !steady || len(dates) != 1 || timed || stampWord().MatchString(label) {
		return nil
	}
	formulas := []string{nameOf(line) + ".date"}
	if parts := dayAndMonth().FindStringSubmatch(dates[0]); parts != nil {
		// Today's figures may show their order, and tomorrow's not.
		formulas = nil
		for _, order := range []string{"d m ", "m d "} {
			layout := strings.ReplaceAll(order, " ", parts[1]) + strings.Repeat("y", len(parts[2]))
			formulas = append(formulas, fmt.Sprintf("date(%s.date, %q)", nameOf(line), layout))
		}
	}
	for _, day := range formulas {
		candidates = append(candidates, Proposal{Formula: day + " == today()", Why: "the file is the day's own", Daily: true})
	}
	return candidates
}
