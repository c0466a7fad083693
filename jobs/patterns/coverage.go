package patterns

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Coverage is what an edit of the job does to the differences.
type Coverage struct {
	// Inside counts the differences that it was meant for and settles, out of Of.
	Inside, Of int
	// Outside counts others that it settles too, and Opened those that are open only after it.
	Outside, Opened int
	// Failed counts the tables that can no longer be compared after it.
	Failed int
}

// Weigh compares the reviews before and after an edit that was meant for some
// differences. One is settled when it is gone, or a rule gives it its verdict.
func Weigh(before, after *review.Review, meant []int) Coverage {
	ruled := func(r *review.Review, i int) bool {
		finding := r.Outcome.Rulings.At(i).Finding
		return finding != nil && finding.Verdict != suppress.NoProof
	}
	var c Coverage
	inside := bitset.Of(meant)
	wasOpen := bitset.Set{}
	for i, now := range counterparts(before.Result, after.Result) {
		if now >= 0 && before.Outcome.Rulings.Open(i) {
			wasOpen.Put(now, true)
		}
		if ruled(before, i) {
			continue
		}
		switch settled := now < 0 || ruled(after, now); {
		case inside.Has(i) && settled:
			c.Inside++
			c.Of++
		case inside.Has(i):
			c.Of++
		case settled:
			c.Outside++
		}
	}
	for i, ruling := range after.Outcome.Rulings.All() {
		if ruling.Open() && !wasOpen.Has(i) {
			c.Opened++
		}
	}
	return c
}

// counterparts gives each difference of one result its position in another, or -1.
func counterparts(before, after *compare.Result) []int {
	places := make(map[string]int, len(after.Differences))
	in := after.Inspect()
	for i := range after.Differences {
		places[in.ID(&after.Differences[i])] = i + 1
	}
	// Ids go by the values of the key, which change once its case is ignored.
	rereadKey := slices.Equal(before.KeyNames(), after.KeyNames()) && !before.WholeRows &&
		!slices.EqualFunc(before.Key, after.Key, func(a, b int) bool {
			return before.Reading(0, a).FoldCase == after.Reading(0, b).FoldCase
		})
	positions := make([]int, len(before.Differences))
	old := before.Inspect()
	for i := range positions {
		d := &before.Differences[i]
		positions[i] = places[old.ID(d)] - 1
		if positions[i] >= 0 || !rereadKey || d.Record == nil {
			continue
		}
		same := in.Find(old.Key(d.Record))
		at := slices.IndexFunc(same, func(j int) bool {
			e := &after.Differences[j]
			return e.Kind == d.Kind && e.Column == d.Column && e.Record.Occurrence == d.Record.Occurrence
		})
		if at >= 0 {
			positions[i] = same[at]
		}
	}
	return positions
}
