package reports

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
)

// ageBands are the groups of an ageing summary, each with the most days that it holds.
var ageBands = [...]struct {
	name string
	most int
}{{"new", 0}, {"1 to 7 days", 7}, {"8 to 30 days", 30}, {"31 to 90 days", 90}, {"over 90 days", 1 << 30}}

// Ageing returns the differences of a review that are open, oldest first, and then
// the open ones that were resolved since the day before. all adds the explained ones.
func Ageing(ctx context.Context, h *history.History, r *review.Review, all bool) (*Document, error) {
	ages, err := r.Ages(ctx, h)
	if err != nil {
		return nil, err
	}
	var listed []int
	var bands [len(ageBands)]tally
	for i, ruling := range r.Outcome.Rulings {
		band := 0
		for ages.Of(i).Days(r.AsOf) > ageBands[band].most {
			band++
		}
		bands[band].add(ruling.Open())
		if all || ruling.Open() {
			listed = append(listed, i)
		}
	}
	slices.SortStableFunc(listed, func(a, b int) int { return ages.Of(a).Since.Compare(ages.Of(b).Since) })
	list := ageingList{rows: output.NewBuffer(), review: r}
	in := r.Result.Inspect()
	for _, i := range listed {
		ruling := r.Outcome.Rulings[i]
		if err := list.add(r.Result, in, i, ages.Of(i), ruling.Verdict(), ruling.Open()); err != nil {
			return nil, err
		}
	}
	if err := list.addResolved(ctx, h, ages, all); err != nil {
		return nil, err
	}
	columns := []string{"id", "key", "column", "kind", "state", "since", "age", "verdict", "open"}
	d := ofHistory(h, list.rows.Table("Ageing", columns), history.Period{From: r.AsOf, To: r.AsOf}, nil)
	d.Sections[0].Name = "Oldest first"
	var groups []group
	for i, band := range bands {
		groups = append(groups, group{ageBands[i].name, band})
	}
	d.Breakdowns = []Breakdown{breakdown("Differences by age", "Age", groups, len(groups))}
	d.Breakdowns[0].Bars = 2
	d.count("open", r.Outcome.Open)
	var states []string
	for state, n := range list.counts {
		d.count(history.State(state).String(), n)
		states = append(states, words.Number(n)+" "+history.State(state).String())
	}
	d.Facts = []Fact{{"Listed", words.List(states)}}
	if ages.Previous != nil {
		d.Facts = append(d.Facts, Fact{"Set against", ages.Previous.String()})
	}
	return d, nil
}

type ageingList struct {
	rows   *output.Buffer
	review *review.Review
	counts [history.Resolved + 1]int
}

func (l *ageingList) add(
	result *compare.Result,
	in *compare.Inspector,
	i int,
	age history.Age,
	verdict string,
	open bool,
) error {
	d := &result.Differences[i]
	text := output.TextCell
	var key output.Cell
	if d.Record != nil {
		key = text(in.KeyText(d.Record))
	}
	var column output.Cell
	if name := result.ColumnOf(d); name != "" {
		column = text(name)
	}
	l.counts[age.State]++
	return l.rows.Add(text(in.ID(d)), key, column, text(d.Kind.String()), text(age.State.String()),
		dateCell(age.Since), integerCell(age.Days(l.review.AsOf)), text(verdict), boolCell(open))
}

func (l *ageingList) addResolved(ctx context.Context, h *history.History, ages *history.Ages, all bool) error {
	if len(ages.Resolved) == 0 {
		return nil
	}
	loaded, err := h.Load(ctx, ages.Previous)
	if err != nil {
		return err
	}
	defer loaded.Close()
	result, rulings := loaded.Result, loaded.Rulings
	in := result.Inspect()
	for _, i := range ages.Resolved {
		if all || rulings[i].Open {
			if err := l.add(result, in, i, ages.OfResolved(i), rulings[i].Verdict, false); err != nil {
				return err
			}
		}
	}
	return nil
}
