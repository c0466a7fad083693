package differences

import (
	"sync"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/draw"
	past "github.com/tieout-dev/tieout/ui/history"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/theme"
)

// ageLoader knows how old the differences are. The first frame does not wait for it.
type ageLoader struct {
	// ages are nil until they are read, and if no day before is recorded.
	ages *history.Ages
	// read waits for them. Any goroutine may call it.
	read func() (*history.Ages, error)
}

func (s *Screen) loadAges() {
	r := s.review
	a := &ageLoader{read: sync.OnceValues(func() (*history.Ages, error) { return past.Ages(r) })}
	s.past = a
	s.host.Go(func() func() {
		ages, err := a.read()
		return func() {
			a.ages = ages
			if err != nil && s.past == a {
				s.host.Say("The ages of the differences are not known: " + err.Error() + ".")
			}
		}
	})
}

// ageCell draws how long a difference has been there.
func (s *Screen) ageCell(i int) draw.Line {
	if s.past.ages == nil {
		return nil
	}
	age := s.past.ages.Of(i)
	days := words.Number(age.Days(s.review.AsOf)) + "d"
	switch age.State {
	case history.New:
		return draw.Text(theme.Accent, "new")
	case history.Changed:
		return draw.Text(theme.Warning, days+"~")
	}
	return draw.Text(theme.Muted, days)
}

// ageStory tells since when a difference has been there.
func (sub subject) ageStory() draw.Line {
	age := sub.ages.Of(sub.at)
	previous := sub.ages.Previous.Day()
	if age.State == history.New {
		return draw.Text(theme.Accent, "New").Add(theme.Plain, " since "+previous)
	}
	line := draw.Text(theme.Plain, words.Count(age.Days(sub.review.AsOf), "day")+" old")
	if age.State == history.Changed {
		return line.Add(theme.Warning, "; its values changed since "+previous)
	}
	return line.Add(theme.Muted, "; the same on "+previous)
}

// ageItems returns the part of the filter menu that goes by age. It may run in the background.
func (s *Screen) ageItems(a *ageLoader, r *review.Review, filter browse.Filter, hits []int) (items []picker.Item) {
	ages, _ := a.read() // loadAges has told of an error
	if ages == nil {
		return nil
	}
	anyAge := filter
	anyAge.Within.Label = ""
	admitted := anyAge.Sieve(r.Result).Sift(r.Outcome.Rulings)
	add := func(label string, test func(history.Age) bool, always bool) {
		count := 0
		for _, i := range hits {
			if admitted.Has(i) && test(ages.Of(i)) {
				count++
			}
		}
		on := filter.Within.Label == label
		choose := func() {
			next := anyAge
			if !on {
				next = past.OfAge(anyAge, r.Result, ages, label, test)
			}
			s.setFilter(next)
			s.list.MoveTo(0)
		}
		if always || on || count > 0 {
			items = append(items, picker.Item{Group: "age", Label: label, Note: words.Number(count), On: on, Choose: choose})
		}
	}
	for _, state := range past.States {
		add(state.String(), func(age history.Age) bool { return age.State == state }, true)
	}
	for _, band := range history.AgeBands[1 : len(history.AgeBands)-1] {
		add("over "+words.Count(band.Most, "day"), func(age history.Age) bool { return age.Days(r.AsOf) > band.Most }, false)
	}
	return items
}

// withKey guards an action that needs the key of the selected difference's row.
func (s *Screen) withKey(do func(at int, key []string)) func() {
	return func() {
		at, ok := s.list.Current()
		if !ok || s.review.Result.Differences[at].Record == nil {
			s.host.Say("No row is selected.")
			return
		}
		do(at, s.review.Result.Inspect().Key(s.review.Result.Differences[at].Record))
	}
}

func (s *Screen) openField(at int, key []string) {
	past.OpenField(s.host, s.review.Job, key, s.review.Result.ColumnOf(&s.review.Result.Differences[at]))
}
