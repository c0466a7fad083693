package review

import (
	"context"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// Proposal is an edit of the job that has been tried, and not yet written.
type Proposal struct {
	// After is the review that the edited job gives.
	After *Review

	revision job.Revision
}

// Propose compares the sources again under an edited job. It writes nothing.
func (r *Review) Propose(ctx context.Context, edit job.Edit, progress *table.Progress) (*Proposal, error) {
	return r.propose(ctx, edit, r.Request, progress)
}

// ProposeKey is Propose for a new key, which from then on outranks the command line's.
func (r *Review) ProposeKey(ctx context.Context, key []string, progress *table.Progress) (*Proposal, error) {
	request := r.Request
	request.Overrides.Key = nil
	return r.propose(ctx, r.Rekeying(key), request, progress)
}

func (r *Review) propose(
	ctx context.Context,
	edit job.Edit,
	request reconcile.Request,
	progress *table.Progress,
) (*Proposal, error) {
	if err := r.Job.Repeatable(); err != nil {
		return nil, err
	}
	revision, err := r.Job.Revise(edit, r.Draft())
	if err != nil {
		return nil, err
	}
	return r.Session.try(ctx, revision, request, progress)
}

// try carries out a request under the job that a revision gives.
func (s *Session) try(
	ctx context.Context,
	revision job.Revision,
	request reconcile.Request,
	progress *table.Progress,
) (*Proposal, error) {
	revised, err := revision.Job()
	if err != nil {
		return nil, err
	}
	after, err := s.Open(ctx, request.Under(revised), progress)
	if err != nil {
		return nil, err
	}
	return &Proposal{After: after, revision: revision}, nil
}

// Discard closes the comparison of a proposal that will not be committed.
func (p *Proposal) Discard() { p.After.Session.Release(p.After.Comparison) }
