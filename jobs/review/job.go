package review

import (
	"context"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Proposal is an edit of the job that has been tried, and not yet written.
type Proposal struct {
	// After is the review that the edited job gives.
	After *Review

	revision job.Revision
}

// Propose compares the sources again under an edited job. It writes nothing.
func (r *Review) Propose(ctx context.Context, edit job.Edit, progress *table.Progress) (*Proposal, error) {
	if err := r.Repeatable(); err != nil {
		return nil, err
	}
	revision, err := r.Job.Revise(edit, r.Result)
	if err != nil {
		return nil, err
	}
	after, err := r.under(ctx, func() (*job.Job, error) { return r.Job.Revised(revision) }, progress)
	return &Proposal{After: after, revision: revision}, err
}

// Accept writes a proposal to the job's file. what names the edit, for undo.
func (r *Review) Accept(what string, p *Proposal) (*Review, error) {
	if err := p.revision.Commit(); err != nil {
		return nil, err
	}
	// Tags may have been added since the proposal was made.
	next := p.After.with(r.Entries)
	next.undo = &step{what: what, revision: &p.revision, earlier: r, before: r.undo}
	return next, nil
}

// under compares the sources again, by another version of the job.
func (r *Review) under(ctx context.Context, load func() (*job.Job, error), progress *table.Progress) (*Review, error) {
	request := r.Request
	var err error
	if request.Job, err = load(); err != nil {
		return nil, err
	}
	if request.Flags != nil {
		if err := request.Flags(request.Job); err != nil {
			return nil, err
		}
	}
	return Open(ctx, request, progress)
}

// undoRevision puts the job's file back, and returns the review as it was under it.
func (r *Review) undoRevision() (*Review, error) {
	if err := r.undo.revision.Reversed().Commit(); err != nil {
		return nil, err
	}
	next := r.undo.earlier.with(r.Entries)
	if next.Job.Path == "" {
		// The edit saved the job, which stays.
		var err error
		if next.Job, err = r.Job.Reload(); err != nil {
			return nil, err
		}
	}
	return next, nil
}
