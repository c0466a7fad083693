package tableset

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Prunable returns the entries that have expired, or are unused in all their tables, and
// tells why it keeps others that cover nothing. A table that was not compared, or
// looks partial, keeps its entries. If it is the only one, that is an error.
func (s *Set) Prunable(ctx context.Context, progress *table.Progress) ([]*suppress.Entry, []note.Note, error) {
	entries, uses := s.Listed.All(), s.Uses()
	doubtful := map[*suppress.Entry]bool{}
	for i, use := range uses {
		if use.State == suppress.Unused || use.State == suppress.Expired || use.State == suppress.Uncompared {
			doubtful[entries[i]] = true
		}
	}
	needs, notes, err := s.needs(ctx, doubtful, progress)
	if err != nil {
		return nil, nil, err
	}
	var prunable []*suppress.Entry
	unreached := 0
	for i, entry := range entries {
		said := needs[entry]
		unneeded := slices.Contains(said, review.Unneeded)
		switch {
		case !doubtful[entry]:
		case uses[i].State == suppress.Expired && unneeded:
			prunable = append(prunable, entry) // one table can tell that for all
		case slices.Contains(said, review.Needed) || said == nil:
		case unneeded && !slices.Contains(said, review.Unreached):
			prunable = append(prunable, entry)
		default:
			unreached++
		}
	}
	if unreached > 0 {
		notes = append(notes, note.Inform("kept-suppressions", "%s", review.KeptUnused(unreached)))
	}
	return prunable, notes, nil
}

// needs asks each table that some doubtful entry is for. One that cannot tell needs all its entries.
func (s *Set) needs(
	ctx context.Context,
	doubtful map[*suppress.Entry]bool,
	progress *table.Progress,
) (needs map[*suppress.Entry][]review.Need, notes []note.Note, err error) {
	needs = map[*suppress.Entry][]review.Need{}
	doubtsIn := func(name string) []*suppress.Entry {
		return slices.DeleteFunc(s.Listed.Of(name), func(e *suppress.Entry) bool { return !doubtful[e] })
	}
	var silent []string
	keep := func(name, why string) {
		for _, entry := range doubtsIn(name) {
			needs[entry] = append(needs[entry], review.Needed)
		}
		silent = append(silent, words.Quote(name)+": "+why)
	}
	for _, name := range s.uncompared() {
		if len(doubtsIn(name)) > 0 {
			keep(name, "it was not compared")
		}
	}
	one := s.One() != nil
	var whole *history.History
	if !one && s.Job.Path != "" {
		if whole, err = history.Open(ctx, s.Job); err != nil {
			return nil, nil, err
		}
		defer whole.Close()
	}
	for r := range s.Reviews() {
		name := r.Job.TableName()
		if !one && len(doubtsIn(name)) == 0 {
			continue
		}
		own, err := r.Needs(ctx, whole, progress)
		if err != nil && (one || ctx.Err() != nil) {
			return nil, nil, err
		}
		if err != nil {
			keep(name, err.Error())
		}
		for i, need := range own {
			needs[r.Entries[i]] = append(needs[r.Entries[i]], need)
		}
	}
	return needs, keptNotes(silent), nil
}

// keptNotes tell of the first few tables that keep their entries, each given with its reason.
func keptNotes(tables []string) (notes []note.Note) {
	const most = 10
	for _, why := range tables[:min(most, len(tables))] {
		notes = append(notes, note.Inform("kept-suppressions", "kept the suppressions of table %s", why))
	}
	if n := len(tables) - most; n > 0 {
		notes = append(notes, note.Inform("kept-suppressions", "kept those of %s", words.Count(n, "more table")))
	}
	return notes
}
