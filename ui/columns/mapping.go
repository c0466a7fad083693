package columns

import (
	"context"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// suggestions are the columns that seem to be the same, or why that is not known.
type suggestions struct {
	mappings []review.Mapping
	err      error
}

func (s *Screen) suggested() (found suggestions, ready bool) {
	r := s.review
	return s.suggestions.Get(s.host, r.Result, func() suggestions {
		mappings, err := r.SuggestMappings(context.Background())
		return suggestions{mappings, err}
	})
}

// withSuggestions does something now, or once the suggestions are there.
func (s *Screen) withSuggestions(do func(suggestions)) {
	s.busy = true
	s.suggested()
	s.suggestions.Then(func(found suggestions) {
		s.busy = false
		do(found)
	})
}

func (s *Screen) openMap(c int) {
	name := words.Quote(s.column(c).Name)
	switch {
	case !s.unshared(c):
		s.host.Say("Every source has " + name + "; only a column that some source lacks can be mapped.")
		return
	case len(s.review.Mappings(c, nil)) == 0:
		s.host.Say("The other sources have no column left that " + name + " could be; x ignores it.")
		return
	}
	s.withSuggestions(func(found suggestions) {
		var items []picker.Item
		for _, m := range s.review.Mappings(c, found.mappings) {
			other := s.column(m.Other(c))
			items = append(items, picker.Item{
				Group:  words.List(s.review.Result.Labels(other.In)),
				Label:  other.Name,
				Note:   m.Evidence,
				Choose: func() { s.askToMap([]review.Mapping{m}) },
			})
		}
		s.host.Open(picker.New("Which column is the same as "+name+"?", items))
	})
}

func (s *Screen) mapAll() {
	s.withSuggestions(func(found suggestions) {
		switch {
		case found.err != nil:
			s.host.Say("Nothing is suggested: " + found.err.Error() + ".")
		case len(found.mappings) == 0:
			s.host.Say("No two columns look alike; m maps one by hand.")
		default:
			s.askToMap(found.mappings)
		}
	})
}

func (s *Screen) askToMap(mappings []review.Mapping) {
	var about []draw.Line
	for _, m := range mappings {
		from := s.column(m.From)
		about = append(about, draw.Text(theme.Muted, words.List(s.review.Result.Labels(from.In))+": ").
			Add(theme.Plain, from.Name+" → "+s.column(m.To).Name).Add(theme.Muted, "  "+m.Evidence))
	}
	count := words.Count(len(mappings), "column")
	revision := &screen.Revision{What: "mapping of " + count, Did: "Mapped " + count, Edit: s.review.Renaming(mappings)}
	s.ask("Map "+count, about, revision)
}
