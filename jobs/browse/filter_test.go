package browse

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/suppress"
)

func TestChoicesCountWhatTheyWouldShow(t *testing.T) {
	rulings := []suppress.Ruling{
		{},
		{Entry: &suppress.Entry{Note: suppress.Note{Verdict: "KNOWN"}}},
		{Entry: &suppress.Entry{Note: suppress.Note{Verdict: suppress.Investigating}}},
		{Finding: &suppress.Finding{Verdict: "STALE"}},
		{Finding: &suppress.Finding{Verdict: suppress.NoProof}},
	}
	rapid.Check(t, func(t *rapid.T) {
		r := &compare.Result{
			Sources: []compare.SourceSummary{{Name: "a"}, {Name: "b"}, {Name: "c"}},
			Columns: []compare.Column{{Name: "x"}, {Name: "y"}},
		}
		ruled := suppress.NewRulings(rapid.IntRange(0, 70).Draw(t, "differences"))
		for i := range ruled.Len() {
			r.Differences = append(r.Differences, compare.Difference{
				Column:   rapid.IntRange(-1, 1).Draw(t, "column"),
				Kind:     rapid.SampledFrom([]compare.Kind{compare.KindValue, compare.KindRow}).Draw(t, "kind"),
				In:       rapid.SampledFrom([]compare.SourceSet{1, 3, 7}).Draw(t, "in"),
				Outliers: rapid.SampledFrom([]compare.SourceSet{0, 1, 4}).Draw(t, "outliers"),
			})
			ruled.Amend([]int{i}, func(r *suppress.Ruling) { *r = rapid.SampledFrom(rulings).Draw(t, "ruling") })
		}
		var filter Filter
		for range 3 {
			choices := filter.Choices(r, ruled, NewIndex(r).Sorted(KeyOrder))
			for _, choice := range choices {
				if shown := filter.With(choice.Facet, choice.Value).Sieve(r).Sift(ruled).Len(); shown != choice.Count {
					t.Fatalf("under %v, %v shows %d", filter.Terms(), choice, shown)
				}
			}
			choice := rapid.SampledFrom(choices).Draw(t, "choice")
			filter = filter.With(choice.Facet, choice.Value)
		}
	})
}
