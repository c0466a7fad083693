package tableset

import (
	"context"
	"reflect"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
)

// Proposal is an edit of the job that has been tried, and not yet written.
type Proposal struct {
	// After is the set that the edited job gives.
	After *Set

	before *Set
	// ofOne takes the place of the rest in a set of one.
	ofOne    *review.Proposal
	revision job.Revision
	reach    reach
}

// reach says which tables an edit of the job may change. The zero reach is all.
type reach struct {
	tables []string
	// pairing is set if it changes only which tables there are.
	pairing bool
}

// Propose compares the named tables again under an edited job, or with nil finds and compares
// them all. Of many, the edit is one of the whole job: see job.InTables. It writes nothing.
func (s *Set) Propose(
	ctx context.Context,
	edit job.Edit,
	tables []string,
	progress *table.Progress,
) (*Proposal, error) {
	if r := s.One(); r != nil {
		return s.Proposed(r.Propose(ctx, edit, progress))
	}
	return s.propose(ctx, edit, reach{tables: tables}, progress)
}

// Proposed returns what the review of a set of one has proposed, as the set's proposal.
func (s *Set) Proposed(p *review.Proposal, err error) (*Proposal, error) {
	if err != nil {
		return nil, err
	}
	return &Proposal{After: Of(p.After), before: s, ofOne: p}, nil
}

// ProposePairing is Propose for an edit that skips or renames some of many tables. It
// finds them all again, and compares only those that are not where they were.
func (s *Set) ProposePairing(ctx context.Context, edit job.Edit, progress *table.Progress) (*Proposal, error) {
	return s.propose(ctx, edit, reach{pairing: true}, progress)
}

func (s *Set) propose(ctx context.Context, edit job.Edit, reach reach, progress *table.Progress) (*Proposal, error) {
	if err := s.Job.Repeatable(); err != nil {
		return nil, err
	}
	revision, err := s.Job.Revise(edit, s.Draft())
	if err != nil {
		return nil, err
	}
	p, err := s.try(ctx, revision, reach, progress)
	if err != nil {
		return nil, err
	}
	if err := p.keepNewKeys(edit); err != nil {
		p.Discard()
		return nil, err
	}
	return p, nil
}

// keepNewKeys adds to an edit the keys that were found in the tables that it lets be compared
// at last. Their tags would be lost if a later run found other keys.
func (p *Proposal) keepNewKeys(edit job.Edit) error {
	var keys []job.Edit
	for r := range p.After.Reviews() {
		draft := r.TableDraft()
		old := p.before.Named(draft.Name)
		if len(draft.Key) > 0 && (old == nil || !old.Compared()) {
			keys = append(keys, job.InTables([]string{draft.Name}, job.SetKey(draft.Key)))
		}
	}
	if keys == nil {
		return nil
	}
	revision, err := p.before.Job.Revise(job.Together(edit, job.Together(keys...)), p.before.Draft())
	if err != nil {
		return err
	}
	revised, err := revision.Job()
	if err != nil {
		return err
	}
	after, err := p.After.under(revised)
	if err != nil {
		return err
	}
	p.After, p.revision = after, revision
	return nil
}

func (s *Set) try(
	ctx context.Context,
	revision job.Revision,
	reach reach,
	progress *table.Progress,
) (*Proposal, error) {
	revised, err := revision.Job()
	if err != nil {
		return nil, err
	}
	after, err := s.under(revised)
	switch {
	case err != nil:
	case reach.pairing:
		after, err = after.pairedAgain(ctx, progress)
	case reach.tables == nil:
		after, err = Open(ctx, s.Session, after.Request, progress)
	default:
		err = after.compareAgain(ctx, reach.tables, progress)
	}
	if err != nil {
		return nil, err
	}
	return &Proposal{After: after, before: s, revision: revision, reach: reach}, nil
}

// compareAgain changes the set, which nobody else may have yet. A table that has gone since is passed over.
func (s *Set) compareAgain(ctx context.Context, names []string, progress *table.Progress) error {
	var again []*Table
	for _, name := range names {
		if t := s.Named(name); t != nil {
			t.Review, t.Err = nil, nil
			again = append(again, t)
		}
	}
	shelf := new(sources.Shelf)
	defer shelf.Close()
	return s.compare(ctx, again, reconcile.Shared{Shelf: shelf}, progress, nil)
}

func (s *Set) pairedAgain(ctx context.Context, progress *table.Progress) (*Set, error) {
	plan, err := Find(ctx, s.Request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	next, err := plan.Pending(s.Session)
	if err != nil {
		return nil, err
	}
	var moved []*Table
	for _, t := range next.Tables {
		if old := s.Named(t.Name); old != nil && reflect.DeepEqual(old.pair, t.pair) {
			t.Review, t.Err = old.Review, old.Err
		} else {
			moved = append(moved, t)
		}
	}
	if err := next.compare(ctx, moved, reconcile.Shared{Shelf: plan.shelf}, progress, nil); err != nil {
		return nil, err
	}
	if err := next.checkSettings(); err != nil {
		return nil, err
	}
	return next.Relaid(next.Listed), nil
}

// Commit writes the proposal, and returns the set after it. what names it for undo.
func (p *Proposal) Commit(what string) (*Set, error) { return p.CommitAfter(p.before, what) }

// CommitAfter is Commit where only suppressions have been edited since the proposal, which gave the latest set.
func (p *Proposal) CommitAfter(latest *Set, what string) (*Set, error) {
	if p.ofOne != nil {
		next, err := latest.One().Commit(review.Edit{What: what, Job: p.ofOne})
		if err != nil {
			return nil, err
		}
		return Of(next), nil
	}
	next, err := p.write(latest, what, latest.Session.Editor())
	if err != nil {
		return nil, err
	}
	next.trail = latest.trail.After(step{p.reversal(what), p.reach})
	return next, nil
}

func (p *Proposal) reversal(what string) review.Reversal {
	return review.Reversal{Edit: review.Edit{What: what}, Revision: &p.revision}
}

// write saves a proposal for many tables, and returns a new set. That has the latest results while the edit waits.
func (p *Proposal) write(latest *Set, what string, by audit.Editor) (*Set, error) {
	inForce, err := audit.Revise(p.revision, what, by)
	if err != nil {
		return nil, err
	}
	next := new(*p.After)
	if inForce.Waiting != nil {
		if next, err = latest.under(inForce); err != nil {
			return nil, err
		}
	} else if latest.Listed != p.before.Listed {
		next = next.Relaid(latest.Listed)
	}
	next.approvals = audit.Count(next.Job, latest.Listed.All())
	return next, nil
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
