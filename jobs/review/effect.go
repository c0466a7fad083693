package review

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/suppress"
)

// Effect is what the entries that a change adds or replaces would do.
type Effect struct {
	// Covered counts the differences that they would cover, and OverCap those
	// that they would match but leave, because of a cap.
	Covered, OverCap int
	// FollowedUp counts those that they would give an owner or a comment.
	FollowedUp int
	// Failures tell of differences on which their formulas fail.
	Failures []note.Note
}

// Effect works out what a change would do in the review's table, without making it.
func (r *Review) Effect(change suppress.Change) (Effect, error) {
	var effect Effect
	entries, err := suppress.List.Preview(r.Listed.All(), r.inTable(change))
	if err != nil {
		return effect, err
	}
	err = effect.Add(r.Relaid(suppress.IndexTables(entries)), Newcomers(r.Listed.All(), entries))
	return effect, err
}

// Newcomers returns those entries of a list after a change that it added or replaced.
func Newcomers(before, after []*suppress.Entry) map[*suppress.Entry]bool {
	newcomers := make(map[*suppress.Entry]bool, len(after))
	for _, entry := range after {
		newcomers[entry] = true
	}
	for _, entry := range before {
		delete(newcomers, entry)
	}
	return newcomers
}

// Add adds what some entries do in a review. It fails if one is faulty.
func (e *Effect) Add(after *Review, wanted map[*suppress.Entry]bool) error {
	followsUp := false
	for i, use := range after.Outcome.Uses {
		switch {
		case !wanted[after.Entries[i]]:
		case use.State == suppress.Faulty:
			return use.Fault
		case use.State == suppress.OverCap:
			e.OverCap += use.Hits
		default:
			if after.Entries[i].FollowsUp() {
				followsUp = true
			} else {
				e.Covered += use.Hits
			}
			if use.Failure != nil {
				e.Failures = append(e.Failures, *use.Failure)
			}
		}
	}
	if followsUp {
		e.FollowedUp += countFollowedUp(after.Outcome.Rulings, wanted)
	}
	return nil
}

func countFollowedUp(rulings []suppress.Ruling, by map[*suppress.Entry]bool) (n int) {
	isWanted := func(entry *suppress.Entry) bool { return by[entry] }
	for _, ruling := range rulings {
		if f := ruling.FollowUp; f != nil && (by[f.Assignment] || slices.ContainsFunc(f.Comments, isWanted)) {
			n++
		}
	}
	return n
}

// Concerning returns the differences that an entry matches, or used to cover.
func (r *Review) Concerning(entry *suppress.Entry) bitset.Set {
	set := bitset.Of(suppress.Covers(r.Result, &entry.Target, r.Calendar()))
	for i, ruling := range r.Outcome.Rulings {
		if ruling.Lapsed == entry || ruling.Held == entry {
			set.Put(i, true)
		}
	}
	return set
}
