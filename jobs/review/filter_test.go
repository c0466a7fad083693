package review

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/suppress"
)

func TestChoicesCountWhatTheyWouldShow(t *testing.T) {
	rulings := []suppress.Ruling{
		{},
		{Entry: &suppress.Entry{Note: suppress.Note{Verdict: DefaultVerdict}}},
		{Entry: &suppress.Entry{Note: suppress.Note{Verdict: suppress.Investigating}}},
		{Finding: &suppress.Finding{Verdict: "STALE"}},
		{Finding: &suppress.Finding{Verdict: suppress.NoProof}},
	}
	rapid.Check(t, func(t *rapid.T) {
		r := &Review{Outcome: &suppress.Outcome{}, Result: &compare.Result{
			Sources: []compare.SourceSummary{{Name: "a"}, {Name: "b"}, {Name: "c"}},
			Columns: []compare.Column{{Name: "x"}, {Name: "y"}},
		}}
		for range rapid.IntRange(0, 70).Draw(t, "differences") {
			r.Result.Differences = append(r.Result.Differences, compare.Difference{
				Column:   rapid.IntRange(-1, 1).Draw(t, "column"),
				Kind:     rapid.SampledFrom([]compare.Kind{compare.KindValue, compare.KindRow}).Draw(t, "kind"),
				In:       rapid.SampledFrom([]compare.SourceSet{1, 3, 7}).Draw(t, "in"),
				Outliers: rapid.SampledFrom([]compare.SourceSet{0, 1, 4}).Draw(t, "outliers"),
			})
			r.Outcome.Rulings = append(r.Outcome.Rulings, rapid.SampledFrom(rulings).Draw(t, "ruling"))
		}
		var filter Filter
		for range 3 {
			choices := r.Choices(filter, NewIndex(r.Result).Sorted(KeyOrder))
			for _, choice := range choices {
				if shown := filter.With(choice.Facet, choice.Value).Sieve(r.Result).Sift(r.Outcome.Rulings).Len(); shown != choice.Count {
					t.Fatalf("under %v, %v shows %d", filter.Terms(), choice, shown)
				}
			}
			choice := rapid.SampledFrom(choices).Draw(t, "choice")
			filter = filter.With(choice.Facet, choice.Value)
		}
	})
}

func TestRank(t *testing.T) {
	items := [][]string{{"net amount"}, {"Amount due"}, {"amount"}, {"Søren Araújo", "10442"}, {"株式会社"}}
	for _, c := range []struct {
		why, typed string
		want       []int
	}{
		{"the very name comes first, then those it starts", "amount", []int{2, 1, 0}},
		{"accents and case do not matter", "SOREN araujo", []int{3}},
		{"letters may be left out", "arjo", []int{3}},
		{"digits may not", "142", nil},
		{"a word does not run across fields", "jo104", nil},
		{"any script", "株社", []int{4}},
	} {
		if got := Rank(c.typed, items); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q gives %v, want %v", c.why, c.typed, got, c.want)
		}
	}
}
