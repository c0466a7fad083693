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

func countFollowedUp(rulings *suppress.Rulings, by map[*suppress.Entry]bool) (n int) {
	for _, ruling := range rulings.All() {
		if isFollowedUp(ruling, by) {
			n++
		}
	}
	return n
}

func isFollowedUp(ruling suppress.Ruling, by map[*suppress.Entry]bool) bool {
	f := ruling.FollowUp
	return f != nil && (by[f.Assignment] || slices.ContainsFunc(f.Comments, func(e *suppress.Entry) bool { return by[e] }))
}

// Concerning returns the differences that some entries cover, or used to. For one, they are all that it matches.
func (r *Review) Concerning(entries ...*suppress.Entry) (set bitset.Set) {
	if len(entries) == 1 {
		set = bitset.Of(suppress.Covers(r.Result, &entries[0].Target, r.Calendar()))
	}
	wanted := make(map[*suppress.Entry]bool, len(entries))
	for _, entry := range entries {
		wanted[entry] = true
	}
	for i, ruling := range r.Outcome.Rulings.All() {
		if wanted[ruling.Entry] || wanted[ruling.Lapsed] || wanted[ruling.Held] || isFollowedUp(ruling, wanted) {
			set.Put(i, true)
		}
	}
	return set
}
