package tableset

import (
	"context"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// List is a job's suppressions, which can be read and edited even on a day when
// its sources cannot.
type List struct {
	Session *review.Session
	Job     *job.Job
	AsOf    time.Time
	Entries []*suppress.Entry
	// Set is nil if the sources were not compared, and Trouble may then say why.
	Set     *Set
	Trouble error
}

// List returns the set's suppressions.
func (s *Set) List() *List {
	return &List{Session: s.Session, Job: s.Job, AsOf: s.AsOf, Entries: s.Listed.All(), Set: s}
}

// ReadList returns the suppressions of a request's job, without comparing.
func ReadList(session *review.Session, request reconcile.Request) (*List, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	entries, err := review.LoadEntries(j)
	if err != nil {
		return nil, err
	}
	return &List{Session: session, Job: j, AsOf: request.AsOf, Entries: entries}, nil
}

// OpenList returns the suppressions of a request's job, with how they fare if the sources can be compared.
func OpenList(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	progress *table.Progress,
) (*List, error) {
	s, trouble := Open(ctx, session, request, progress)
	if trouble == nil {
		return s.List(), nil
	}
	if ctx.Err() != nil || request.Job.Path == "" {
		return nil, trouble
	}
	l, err := ReadList(session, request)
	if err != nil {
		return nil, err
	}
	l.Trouble = trouble
	return l, nil
}

// Uses go with the entries. There are none if the sources were not compared.
func (l *List) Uses() []suppress.Use {
	if l.Set == nil {
		return nil
	}
	return l.Set.Uses()
}

// Pick returns the positions of the entries that pass a filter.
func (l *List) Pick(filter suppress.Filter) ([]int, error) {
	if l.Set == nil && filter.NeedsUses() {
		return nil, fmt.Errorf("the sources must be compared to tell which suppressions are in use: %w", l.Trouble)
	}
	return filter.Pick(l.Entries, l.Uses(), l.AsOf), nil
}

// Effect checks a change, and works out what it would do if the sources were compared.
func (l *List) Effect(change suppress.Change) (review.Effect, error) {
	if l.Set != nil {
		return l.Set.Effect(change)
	}
	_, err := suppress.List.Preview(l.Entries, change)
	return review.Effect{}, err
}

// Commit writes a change, and returns the set after it if there was one before.
func (l *List) Commit(change suppress.Change) (*Set, error) {
	if l.Set != nil {
		return l.Set.Commit("edit", change)
	}
	_, _, err := l.Session.Write(l.Job, l.Entries, review.Edit{Suppressions: change})
	return nil, err
}
