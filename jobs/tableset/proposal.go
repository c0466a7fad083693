package tableset

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
)

// Proposal is an edit of the job for many tables that has been tried, and not yet written.
type Proposal struct {
	// After is the set that the edited job gives.
	After *Set

	before   *Set
	revision job.Revision
	tables   []string
}

// Propose compares the named tables again under an edited job, or with nil finds and compares
// them all. The edit is one of the whole job: see job.InTables. It writes nothing.
func (s *Set) Propose(
	ctx context.Context,
	edit job.Edit,
	tables []string,
	progress *table.Progress,
) (*Proposal, error) {
	if err := s.Job.Repeatable(); err != nil {
		return nil, err
	}
	revision, err := s.Job.Revise(edit, s.Draft())
	if err != nil {
		return nil, err
	}
	return s.try(ctx, revision, tables, progress)
}

func (s *Set) try(
	ctx context.Context,
	revision job.Revision,
	names []string,
	progress *table.Progress,
) (*Proposal, error) {
	revised, err := revision.Job()
	if err != nil {
		return nil, err
	}
	p := &Proposal{before: s, revision: revision, tables: names}
	if names == nil {
		p.After, err = Open(ctx, s.Session, s.Request.Under(revised), progress)
		return p, err
	}
	if p.After, err = s.under(revised); err != nil {
		return nil, err
	}
	var again []*Table
	for _, name := range names {
		t, err := p.After.Table(name)
		if err != nil {
			return nil, err
		}
		t.Review, t.Err = nil, nil
		again = append(again, t)
	}
	shelf := new(sources.Shelf)
	defer shelf.Close()
	return p, p.After.compare(ctx, again, reconcile.Shared{Shelf: shelf}, progress, nil)
}

// Commit writes the proposal, and returns the set after it. what names it for undo.
func (p *Proposal) Commit(what string) (*Set, error) {
	if err := p.revision.Commit(); err != nil {
		return nil, err
	}
	next := *p.After
	reversal := review.Reversal{Edit: review.Edit{What: what}, Revision: &p.revision}
	next.undo = &step{Reversal: reversal, tables: p.tables, before: p.before.undo}
	return &next, nil
}

// Discard closes the comparisons of a proposal that will not be committed.
func (p *Proposal) Discard() {
	kept := map[*compare.Result]bool{}
	for r := range p.before.Reviews() {
		kept[r.Result] = true
	}
	for r := range p.After.Reviews() {
		if !kept[r.Result] {
			r.Session.Release(r.Comparison)
		}
	}
}
