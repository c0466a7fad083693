package review

import (
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/suppress"
)

// Effect is what the entries that a change adds or replaces would do.
type Effect struct {
	// Covered counts the differences that they would cover, and OverCap those
	// that they would match but leave, because of a cap.
	Covered, OverCap int
	// Failures tell of differences on which their formulas fail.
	Failures []note.Note
}

// Effect works out what a change would do, without making it.
func (r *Review) Effect(change suppress.Change) (Effect, error) {
	var effect Effect
	entries, err := suppress.List.Preview(r.Entries, change)
	if err != nil {
		return effect, err
	}
	old := make(map[*suppress.Entry]bool, len(r.Entries))
	for _, entry := range r.Entries {
		old[entry] = true
	}
	for i, use := range suppress.Apply(r.Result, r.Findings, entries, r.Calendar()).Uses {
		switch {
		case old[entries[i]]:
		case use.Fault != nil:
			return effect, use.Fault
		case use.State == suppress.OverCap:
			effect.OverCap += use.Hits
		default:
			effect.Covered += use.Hits
			if use.Failure != nil {
				effect.Failures = append(effect.Failures, *use.Failure)
			}
		}
	}
	return effect, nil
}

// Concerning returns the differences that an entry matches, or used to cover.
func (r *Review) Concerning(entry *suppress.Entry) bitset.Set {
	set := bitset.Of(suppress.Covers(r.Result, &entry.Target, r.Calendar()))
	for i, ruling := range r.Outcome.Rulings {
		if ruling.Lapsed == entry {
			set.Put(i, true)
		}
	}
	return set
}
