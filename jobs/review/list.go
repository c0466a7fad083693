package review

import (
	"context"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// List is a job's suppressions, which can be read and edited even on a day when
// its sources cannot.
type List struct {
	Session *Session
	Job     *job.Job
	AsOf    time.Time
	Entries []*suppress.Entry
	// Review is nil if the sources were not compared, and Trouble may then say why.
	Review  *Review
	Trouble error
}

// List returns the review's suppressions.
func (r *Review) List() *List {
	return &List{Session: r.Session, Job: r.Job, AsOf: r.AsOf, Entries: r.Entries, Review: r}
}

// ReadList returns the suppressions of a request's job, without comparing.
func (s *Session) ReadList(request reconcile.Request) (*List, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	entries, err := LoadEntries(j)
	if err != nil {
		return nil, err
	}
	return &List{Session: s, Job: j, AsOf: request.AsOf, Entries: entries}, nil
}

// OpenList returns the suppressions of a request's job, with how they fare if the sources can be compared.
func (s *Session) OpenList(ctx context.Context, request reconcile.Request, progress *table.Progress) (*List, error) {
	r, trouble := s.Open(ctx, request, progress)
	if trouble == nil {
		return r.List(), nil
	}
	if ctx.Err() != nil || request.Job.Path == "" {
		return nil, trouble
	}
	l, err := s.ReadList(request)
	if err != nil {
		return nil, err
	}
	l.Trouble = trouble
	return l, nil
}

// Uses go with the entries. There are none if the sources were not compared.
func (l *List) Uses() []suppress.Use {
	if l.Review == nil {
		return nil
	}
	return l.Review.Outcome.Uses
}

// Pick returns the positions of the entries that pass a filter.
func (l *List) Pick(filter suppress.Filter) ([]int, error) {
	if l.Review == nil && filter.NeedsUses() {
		return nil, fmt.Errorf("the sources must be compared to tell which suppressions are in use: %w", l.Trouble)
	}
	return filter.Pick(l.Entries, l.Uses(), l.AsOf), nil
}

// Effect checks a change, and works out what it would do if the sources were compared.
func (l *List) Effect(change suppress.Change) (Effect, error) {
	if l.Review != nil {
		return l.Review.Effect(change)
	}
	_, err := suppress.List.Preview(l.Entries, change)
	return Effect{}, err
}

// Commit writes a change, and returns the review after it if there was one before.
func (l *List) Commit(change suppress.Change) (*Review, error) {
	edit := Edit{What: "edit", Suppressions: change}
	if l.Review != nil {
		return l.Review.Commit(edit)
	}
	_, _, err := Write(l.Job, l.Entries, edit, l.Session.Signature())
	return nil, err
}
