package reports

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// Ageing returns the differences of a set that are open, oldest first, and then the
// open ones that were resolved since the day before. all adds the explained ones.
// If work narrows the list, it has none that are resolved, and the summary is still of all.
func Ageing(ctx context.Context, h *history.History, s *tableset.Set, all bool, work job.Work) (*Document, error) {
	list := ageingList{
		rows:   output.NewBuffer(),
		asOf:   s.AsOf,
		all:    all,
		work:   work,
		owned:  len(suppress.Owners(s.Listed.All())) > 0,
		tables: tableColumnAt(0, s.One() == nil),
	}
	notes, err := checkOwners(work.Owners, s.Listed.All())
	if err != nil {
		return nil, err
	}
	owners := ownerTally{}
	var tables []*agedTable
	for r := range s.Reviews() {
		ages, err := r.Ages(ctx, h)
		if err != nil {
			return nil, err
		}
		tables = append(tables, &agedTable{r, ages, r.Result.Inspect()})
		owners.add(r, func(i int) int { return ages.Of(i).Days(s.AsOf) })
	}
	if err := list.addPresent(tables); err != nil {
		return nil, err
	}
	var against []string
	for _, t := range tables {
		if err := list.addResolved(ctx, h, t); err != nil {
			return nil, err
		}
		if previous := t.ages.Previous; previous != nil && !slices.Contains(against, previous.String()) {
			against = append(against, previous.String())
		}
	}
	columns := list.tables.names("table", "id", "key", "column", "kind", "state", "since", "age", "verdict", "open")
	if list.owned {
		columns = append(columns, "owner")
	}
	d := ofHistory(h, list.rows.Table("Ageing", columns), history.Period{From: s.AsOf, To: s.AsOf}, nil)
	if err := s.Err(); err != nil {
		d.Notes = []note.Note{note.Warn("failed-tables", "this report is not whole, because %v", err)}
	}
	d.Notes = append(d.Notes, notes...)
	d.Sections[0].Name = "Oldest first"
	var groups []group
	for i, band := range list.bands {
		groups = append(groups, group{history.AgeBands[i].Name, band})
	}
	d.Breakdowns = []Breakdown{breakdown("Differences by age", "Age", groups, len(groups))}
	d.Breakdowns[0].Bars = 2
	if owners.anyOwned() {
		d.Breakdowns = append(d.Breakdowns, owners.breakdowns()...)
	}
	d.count("open", s.Figures().Open)
	var states []string
	for state, n := range list.counts {
		d.count(history.State(state).String(), n)
		states = append(states, words.Number(n)+" "+history.State(state).String())
	}
	d.Facts = []Fact{{"Listed", words.List(states)}}
	if work.Narrows() {
		d.Facts = append(d.Facts, Fact{"Filtered", "This report lists those " + describeWork(work, !all)})
	}
	if against != nil {
		d.Facts = append(d.Facts, Fact{"Set against", words.List(against)})
	}
	return d, nil
}

type agedTable struct {
	*review.Review
	ages *history.Ages
	in   *compare.Inspector
}

type ageingList struct {
	rows *output.Buffer
	asOf time.Time
	all  bool
	work job.Work
	// owned is set if the list has a column for the owner.
	owned  bool
	tables tableColumn
	bands  [len(history.AgeBands)]tally
	counts [history.Resolved + 1]int
}

func (l *ageingList) addPresent(tables []*agedTable) error {
	type difference struct {
		table    *agedTable
		position int
	}
	var listed []difference
	for _, t := range tables {
		for i, ruling := range t.Outcome.Rulings.All() {
			days := t.ages.Of(i).Days(l.asOf)
			l.bands[history.BandOf(days)].add(ruling.Open())
			if (l.all || ruling.Open()) && l.work.Admits(ruling, days) {
				listed = append(listed, difference{t, i})
			}
		}
	}
	since := func(d difference) time.Time { return d.table.ages.Of(d.position).Since }
	slices.SortStableFunc(listed, func(a, b difference) int { return since(a).Compare(since(b)) })
	for _, d := range listed {
		t, i := d.table, d.position
		ruling := t.Outcome.Rulings.At(i)
		said := agedRuling{ruling.Verdict(), ruling.Owner(), ruling.Open()}
		if err := l.add(t.Job.TableName(), t.Result, t.in, i, t.ages.Of(i), said); err != nil {
			return err
		}
	}
	return nil
}

// agedRuling is what the list says of a difference besides its age.
type agedRuling struct {
	verdict, owner string
	open           bool
}

func (l *ageingList) add(
	table string,
	result *compare.Result,
	in *compare.Inspector,
	i int,
	age history.Age,
	said agedRuling,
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
	row := l.tables.row(table, text(in.ID(d)), key, column, text(d.Kind.String()), text(age.State.String()),
		dateCell(age.Since), integerCell(age.Days(l.asOf)), text(said.verdict), boolCell(said.open))
	if l.owned {
		row = append(row, text(said.owner))
	}
	return l.rows.Add(row...)
}

func (l *ageingList) addResolved(ctx context.Context, h *history.History, t *agedTable) error {
	ages := t.ages
	if len(ages.Resolved) == 0 || l.work.Narrows() {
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
		if l.all || rulings[i].Open {
			said := agedRuling{verdict: rulings[i].Verdict}
			if err := l.add(t.Job.TableName(), result, in, i, ages.OfResolved(i), said); err != nil {
				return err
			}
		}
	}
	return nil
}
