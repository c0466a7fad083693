package tableset

import (
	"context"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Open carries out a request, and lays the job's suppressions over what comes of it. Of
// many tables, one that fails has its own error. The session closes the comparisons.
func Open(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	progress *table.Progress,
) (*Set, error) {
	plan, err := Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	return plan.Compare(ctx, session, progress, nil)
}

// Finished is told of each of many tables once it has its review or its error, and may give
// it another review. Calls come from several goroutines. If the request keeps the rows, they
// are open only until the call returns. An error ends the work on all the tables.
type Finished func(context.Context, *Table) error

// Pending returns the set of a plan for many tables, before any has been compared.
func (p *Plan) Pending(session *review.Session) (*Set, error) {
	entries, err := review.LoadEntries(p.Job)
	if err != nil {
		return nil, err
	}
	s := &Set{
		Session: session,
		Request: p.Request,
		Job:     p.Job,
		AsOf:    p.Request.AsOf,
		Skipped: p.Skipped,
		Renames: p.Renames,
		Notes:   p.Notes,
		Listed:  suppress.IndexTables(entries),
		Run:     p.run,
	}
	s.approvals = audit.Count(p.Job, entries)
	for _, pair := range p.Pairs {
		s.Tables = append(s.Tables, &Table{Name: pair.Name, MissingFrom: p.lacking(pair), pair: pair})
	}
	return s, nil
}

// lacking names the sources that do not have a table.
func (p *Plan) lacking(pair *job.Pair) (names []string) {
	for _, name := range p.Job.SourceNames() {
		if pair.Locations[name] == nil {
			names = append(names, name)
		}
	}
	return names
}

// Compare is Open for a plan. finished may be nil.
func (p *Plan) Compare(
	ctx context.Context,
	session *review.Session,
	progress *table.Progress,
	finished Finished,
) (*Set, error) {
	if !p.Many() {
		r, err := session.OpenShared(ctx, reconcile.Shared{Shelf: p.shelf}, p.Request, progress)
		if err != nil {
			return nil, err
		}
		return Of(r), nil
	}
	s, err := p.Pending(session)
	if err != nil {
		return nil, err
	}
	if err := s.compare(ctx, s.Tables, reconcile.Shared{Shelf: p.shelf}, progress, finished); err != nil {
		return nil, err
	}
	if s.Run != nil {
		return s, nil // today's settings were not applied to it
	}
	if err := s.checkSettings(); err != nil {
		return nil, err
	}
	return s, nil
}

// compare gives some tables, which nobody else has yet, their reviews or their errors.
func (s *Set) compare(
	ctx context.Context,
	tables []*Table,
	shared reconcile.Shared,
	progress *table.Progress,
	finished Finished,
) error {
	shared.Hashes = new(feeds.Hashes)
	shared.Matches = sync.OnceValues(func() ([]*matches.Entry, error) { return matches.Load(s.Job) })
	if shared.History = openHistory(ctx, s.Job); shared.History != nil {
		defer shared.History.Close()
	}
	var room room
	return parallel.Share(ctx, len(tables), func(ctx context.Context, _, i int) error {
		t := tables[i]
		defer room.enter(t.pair)()
		request := s.RequestOf(t)
		c, err := shared.Open(ctx, request, progress)
		if err != nil {
			t.Err = err
		} else {
			s.Session.Adopt(c)
			t.Review, t.Err = s.Session.ReviewTable(ctx, c, s.Listed)
			if c.Feeds != nil {
				defer c.Feeds.Close()
			}
		}
		if ctx.Err() != nil || finished == nil {
			return ctx.Err()
		}
		return finished(ctx, t)
	})
}

// Reload compares the sources, by the job, as they are now. Earlier edits can still be undone.
func (s *Set) Reload(ctx context.Context, progress *table.Progress) (*Set, error) {
	if r := s.One(); r != nil {
		next, err := r.Reload(ctx, progress)
		if err != nil {
			return nil, err
		}
		return Of(next), nil
	}
	if err := s.Job.Repeatable(); err != nil {
		return nil, err
	}
	request, err := s.Request.Reread()
	if err != nil {
		return nil, err
	}
	next, err := Open(ctx, s.Session, request, progress)
	if err != nil {
		return nil, err
	}
	next.trail = s.trail
	return next, nil
}
