package history

import (
	"cmp"
	"context"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// States are those that a difference of a result can have.
var States = []history.State{history.New, history.Changed, history.Recurring}

// Ages sets a review against the recorded day before it. They are nil if there is no such day.
func Ages(r *review.Review) (*history.Ages, error) {
	ages, err := r.OwnAges()
	if err != nil || ages == nil || ages.Previous == nil {
		return nil, err
	}
	return ages, nil
}

// InState narrows a filter to the differences of a result that are in a state.
func InState(filter browse.Filter, r *compare.Result, ages *history.Ages, state history.State) browse.Filter {
	return OfAge(filter, r, ages, state.String(), func(age history.Age) bool { return age.State == state })
}

// OfAge narrows a filter to the differences of a result whose age passes a test, which has a label.
func OfAge(
	filter browse.Filter,
	r *compare.Result,
	ages *history.Ages,
	label string,
	test func(history.Age) bool,
) browse.Filter {
	filter.Within.Label = label
	filter.Within.Set = nil
	for i := range r.Differences {
		filter.Within.Set.Put(i, test(ages.Of(i)))
	}
	return filter
}

// agesOf is a recorded run, or else the result of the sources as they are now.
type agesOf struct {
	run  *history.Run
	live *compare.Result
}

type aged struct {
	*history.Ages
	err error
}

func (s *Screen) aged(row int) (aged, bool) {
	j, run, live := s.review.Job, s.run(row), s.live
	of := agesOf{run: run}
	if run == nil {
		of.live = live.Result
	}
	return s.ages.Get(s.host, of, func() (a aged) {
		ctx := context.Background()
		a.err = withHistory(ctx, j, func(h *history.History) (err error) {
			if run == nil {
				a.Ages, err = live.Ages(ctx, h)
			} else {
				a.Ages, err = h.AgesOf(ctx, run)
			}
			return err
		})
		return a
	})
}

func (s *Screen) addStates(facts *screen.Facts, row int) {
	a, ready := s.aged(row)
	switch {
	case !ready:
		facts.Add("since", draw.Text(theme.Muted, "…"))
	case a.err != nil:
		facts.Add("since", draw.Text(theme.Warning, "! "+a.err.Error()))
	case a.Previous == nil:
		facts.Add("since", draw.Text(theme.Plain, "no day before it is recorded"))
	default:
		line := draw.Text(theme.Muted, a.Previous.Day()+":  ")
		for state, n := range a.Counts {
			line = line.Add(theme.Strong, words.Number(n)).Add(theme.Plain, " "+history.State(state).String()+"  ")
		}
		facts.Add("since", line)
	}
}

// openStates offers a row's differences by state. Another run than the one shown is opened first.
func (s *Screen) openStates(row int) {
	s.open(row, func() {
		r := s.review
		s.host.Await("Reading the day before", func(context.Context, *table.Progress) (func(), error) {
			ages, err := Ages(r)
			return func() { s.offerStates(ages) }, err
		})
	})
}

func (s *Screen) offerStates(ages *history.Ages) {
	if ages == nil {
		s.host.Say("No day before this one is recorded, so there is nothing to set it against.")
		return
	}
	var items []picker.Item
	for _, state := range States {
		items = append(items, picker.Item{Label: state.String(), Note: words.Number(ages.Counts[state]), Choose: func() {
			s.host.Browse(InState(browse.Filter{}, s.review.Result, ages, state))
		}})
	}
	items = append(items, picker.Item{
		Label:  history.Resolved.String(),
		Note:   words.Number(len(ages.Resolved)),
		Choose: func() { s.openResolved(ages) },
	})
	s.host.Open(picker.New("Since "+ages.Previous.String(), items))
}

// openResolved lists the differences that are gone, as they last were.
func (s *Screen) openResolved(ages *history.Ages) {
	const most = 2000
	if len(ages.Resolved) == 0 {
		s.host.Say("No difference is resolved since " + ages.Previous.String() + ".")
		return
	}
	j, asOf := s.review.Job, s.review.AsOf
	s.host.Await("Reading "+ages.Previous.String(), func(ctx context.Context, _ *table.Progress) (func(), error) {
		var rows [][]draw.Line
		err := withHistory(ctx, j, func(h *history.History) error {
			loaded, err := h.Load(ctx, ages.Previous)
			if err != nil {
				return err
			}
			defer loaded.Close()
			rows = resolvedRows(loaded.Result, ages, ages.Resolved[:min(most, len(ages.Resolved))], asOf)
			return nil
		})
		title := words.Count(len(ages.Resolved), "difference") + " resolved since " + ages.Previous.String()
		if len(ages.Resolved) > most {
			title += "; the first " + words.Number(most)
		}
		text := func(width int) []draw.Line { return grid.Figures(rows, len(rows[0]), width) }
		return func() { s.host.Open(&dialog.Reader{Title: title, Text: text}) }, err
	})
}

func resolvedRows(r *compare.Result, ages *history.Ages, positions []int, asOf time.Time) [][]draw.Line {
	in := r.Inspect()
	rows := [][]draw.Line{grid.Headings("key", "column", "lasted", "was")}
	for _, i := range positions {
		d := &r.Differences[i]
		row := []draw.Line{
			nil,
			draw.Text(theme.Muted, "("+d.Kind.String()+")"),
			draw.Text(theme.Muted, words.Number(ages.OfResolved(i).Days(asOf))+"d"),
			inBrief(r, in, d),
		}
		if d.Record != nil {
			row[0] = draw.Data(in.KeyText(d.Record))
		}
		if name := r.ColumnOf(d); name != "" {
			row[1] = draw.Text(theme.Plain, name)
		}
		rows = append(rows, row)
	}
	return rows
}

// inBrief tells a difference on one line. The sources of a majority go unnamed.
func inBrief(r *compare.Result, in *compare.Inspector, d *compare.Difference) (line draw.Line) {
	switch {
	case d.Kind == compare.KindRejected:
		return draw.Text(theme.Plain, d.Record.Rejection.Message())
	case d.Kind.OfAside():
		return draw.Data(r.Aside(d).Texts[d.In.First()]).Cut(48)
	case d.Duplicate:
		return draw.Text(theme.Plain, "duplicate in "+words.List(r.Labels(d.In)))
	case !d.Kind.OfCell():
		return draw.Text(theme.Plain, "missing from "+words.List(r.Labels(r.Missing(d))))
	}
	value := func(source int) draw.Line {
		if d.Kind == compare.KindFormula {
			return draw.Data(in.Stored(d, source)).Cut(24)
		}
		return draw.Data(string(in.Cell(d.Record, source, d.Column).Bytes)).Cut(24)
	}
	for source := range cmp.Or(d.Outliers, d.In).All() {
		line = draw.Join(line.Add(theme.Muted, r.Sources[source].Label()+" "), value(source), draw.Space(2))
	}
	if d.Outliers != 0 {
		line = draw.Join(line.Add(theme.Muted, "others "), value(d.Baseline()))
	}
	return line
}
