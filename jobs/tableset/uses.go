package tableset

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Uses say what each entry of the whole list did, in all the tables that it is for.
func (s *Set) Uses() []suppress.Use {
	entries := s.Listed.All()
	many := s.One() == nil || s.Job.TableName() != ""
	inTables := s.usesInTables()
	uses := make([]suppress.Use, len(entries))
	for i, entry := range entries {
		uses[i] = suppress.Overall(inTables[entry])
		if entry.Expired(s.AsOf) {
			uses[i] = suppress.Use{State: suppress.Expired}
		} else if err := entry.CheckPlace(many); err != nil {
			uses[i] = suppress.Use{State: suppress.Faulty, Fault: err}
		}
	}
	return uses
}

// usesInTables has a use for each table that an entry is for, compared or not.
func (s *Set) usesInTables() map[*suppress.Entry][]suppress.Use {
	uses := map[*suppress.Entry][]suppress.Use{}
	for r := range s.Reviews() {
		for i, entry := range r.Entries {
			uses[entry] = append(uses[entry], r.Outcome.Uses[i])
		}
	}
	for _, name := range s.uncompared() {
		for _, entry := range s.Listed.Of(name) {
			uses[entry] = append(uses[entry], suppress.Use{State: suppress.Uncompared})
		}
	}
	return uses
}

// uncompared names the tables that have no review.
func (s *Set) uncompared() []string {
	names := slices.Clone(s.Skipped)
	for _, t := range s.Tables {
		if t.Review == nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// listNotes tell of the entries that none of many tables can judge by itself.
func (s *Set) listNotes() []note.Note {
	if s.Listed == nil || len(s.Listed.All()) == 0 {
		return nil
	}
	notes := s.Listed.Misplaced(true)
	inTables := s.usesInTables()
	tally := suppress.Tally{}
	var homeless []*suppress.Entry
	for _, entry := range s.Listed.All() {
		switch uses := inTables[entry]; {
		case len(entry.Tables) == 0:
		case uses == nil:
			homeless = append(homeless, entry)
		case entry.ForSeveral():
			use := suppress.Overall(uses)
			if !entry.FollowsUp() {
				tally[use.State]++
			}
			if use.State == suppress.Faulty {
				notes = append(notes, entry.FaultNote(use.Fault))
			}
		}
	}
	notes = append(notes, tally.Notes("pattern", " for several tables")...)
	if n := len(homeless); n > 0 {
		notes = append(notes, note.Warn("tableless-suppressions", "%s %s for a table that no source has: %s",
			words.Count(n, "suppression"), words.Pick(n, "is", "are"), words.QuoteAll(tablesOf(homeless))))
	}
	return notes
}

func tablesOf(entries []*suppress.Entry) []string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Tables...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Effect works out what a change would do in all the tables, without making it.
func (s *Set) Effect(change suppress.Change) (review.Effect, error) {
	if r := s.One(); r != nil {
		return r.Effect(change)
	}
	var effect review.Effect
	entries, err := suppress.List.Preview(s.Listed.All(), change)
	if err != nil {
		return effect, err
	}
	newcomers := review.Newcomers(s.Listed.All(), entries)
	after := s.Relaid(suppress.IndexTables(entries))
	for i, use := range after.Uses() {
		if newcomers[entries[i]] && use.Fault != nil {
			return effect, use.Fault
		}
	}
	for r := range after.Reviews() {
		if err := effect.Add(r, newcomers); err != nil {
			return effect, err
		}
	}
	return effect, nil
}

// Restating returns the change that adds some patterns. One that the list has
// already gets the new note and cap instead.
func (s *Set) Restating(patterns []suppress.Entry) (suppress.Change, error) {
	var rows []suppress.Imported
	given := map[string]bool{}
	for _, entry := range patterns {
		if given[entry.Same()] {
			continue
		}
		given[entry.Same()] = true
		entry.ID = ""
		// Whoever gives a pattern again stands for it from then on.
		entry.Author, entry.Date = s.Session.Author, s.Session.Today
		rows = append(rows, suppress.Imported{Entry: entry})
	}
	change, _, err := suppress.Merge(s.Listed.All(), nil, rows, s.Session.Today)
	return change, err
}
