package tableset

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Approvals counts what needs a second person in the whole job.
func (s *Set) Approvals() audit.Tally {
	if r := s.One(); r != nil {
		return r.Approvals
	}
	return s.approvals
}

// UsesByEntry is Uses, to be looked up.
func (s *Set) UsesByEntry() map[*suppress.Entry]suppress.Use {
	entries := s.Listed.All()
	uses := make(map[*suppress.Entry]suppress.Use, len(entries))
	for i, use := range s.Uses() {
		uses[entries[i]] = use
	}
	return uses
}

// Decided returns the set once some items have been approved, rejected or submitted.
// Nothing from before can be undone or redone then, since that could take back another's decision.
func (s *Set) Decided(ctx context.Context, items []*audit.Item, progress *table.Progress) (next *Set, err error) {
	if slices.ContainsFunc(items, func(item *audit.Item) bool { return item.Compared }) {
		next, err = s.Reload(ctx, progress)
	} else {
		next, err = s.relisted()
	}
	if err != nil {
		return nil, err
	}
	if r := next.One(); r != nil {
		return Of(r.WithoutTrail()), nil
	}
	next.trail = review.Trail[step]{}
	return next, nil
}

func (s *Set) relisted() (*Set, error) {
	entries, err := review.LoadEntries(s.Job)
	if err != nil {
		return nil, err
	}
	return s.Relaid(suppress.IndexTables(entries)), nil
}
