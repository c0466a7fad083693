package differences

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
)

const nothingSelected = "No difference is selected."

func (s *Screen) openFilter() {
	r, filter, hits, past := s.review, s.filter, s.find.hits, s.past
	s.counting = true
	s.host.Go(func() func() {
		choices := filter.Choices(r.Result, r.Outcome.Rulings, hits)
		byAge := s.ageItems(past, r, filter, hits)
		return func() {
			s.counting = false
			items := make([]picker.Item, len(choices))
			for i, choice := range choices {
				items[i] = s.filterItem(choice)
			}
			states := len(slices.DeleteFunc(choices, func(c browse.Choice) bool { return c.Facet != browse.ByState }))
			s.host.Open(picker.New("Filter", slices.Insert(items, states, byAge...)))
		}
	})
}

// filterItem returns the menu item that sets a condition, or lifts it if it is in force.
func (s *Screen) filterItem(choice browse.Choice) picker.Item {
	on := s.filter.Wanted[choice.Facet] == choice.Value
	next := s.filter.With(choice.Facet, choice.Value)
	switch {
	case choice.Facet == browse.ByState:
		on = next.Wanted == s.filter.Wanted
	case on:
		next = s.filter.With(choice.Facet, "")
	}
	return picker.Item{
		Group: choice.Facet.String(),
		Label: cmp.Or(choice.Value, "all"),
		Note:  words.Number(choice.Count),
		On:    on,
		Choose: func() {
			s.setFilter(next)
			s.list.MoveTo(0)
		},
	}
}

func (s *Screen) toggleColumn() {
	at, ok := s.list.Current()
	facet, name := browse.ByColumn, ""
	switch {
	case s.filter.Wanted[browse.ByColumn] != "":
	case s.filter.Wanted[browse.ByKind] != "" && (!ok || s.review.Result.Differences[at].Column < 0):
		facet = browse.ByKind
	case !ok:
		s.host.Say(nothingSelected)
	case s.review.Result.Differences[at].Column < 0:
		facet = browse.ByKind
		name = s.review.Result.Differences[at].Kind.String()
	default:
		name = s.review.Result.ColumnOf(&s.review.Result.Differences[at])
	}
	s.setFilter(s.filter.With(facet, name))
}

func (s *Screen) openSort() {
	var items []picker.Item
	for i, name := range browse.OrderNames {
		order := browse.Order(i)
		items = append(items, picker.Item{Label: name, On: order == s.order, Choose: func() {
			s.order = order
			s.search(-1, 0)
		}})
	}
	s.host.Open(picker.New("Sort by", items))
}

// mostCopied is more rows than a terminal takes onto its clipboard.
const mostCopied = 10_000

func (s *Screen) copyRows() {
	chosen, r := s.list.Chosen(), s.review.Result
	if len(chosen) == 0 {
		s.host.Say(nothingSelected)
		return
	}
	if len(chosen) > mostCopied {
		s.host.Say(screen.TooMuchToCopy)
		return
	}
	var keyNames []string
	for _, column := range r.Key {
		keyNames = append(keyNames, r.Columns[column].Name)
	}
	headings := slices.Concat(keyNames, []string{"column", "kind"}, s.review.Result.AllLabels(), []string{"verdict"})
	rows := [][]string{headings}
	in := r.Inspect()
	for _, i := range chosen {
		d := &r.Differences[i]
		row := make([]string, len(r.Key))
		if d.Record != nil {
			row = in.Key(d.Record)
		}
		row = append(row, r.ColumnOf(d), d.Kind.String())
		for source := range r.Sources {
			if d.Kind.OfCell() && d.In.Has(source) {
				row = append(row, string(in.Cell(d.Record, source, d.Column).Bytes))
			} else {
				row = append(row, presence(r, d, source))
			}
		}
		rows = append(rows, append(row, s.ruling(i).Verdict()))
	}
	s.host.Copy(words.Count(len(chosen), "difference"), rows)
}
