package review

import (
	"context"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// Session is one analyst at work. It signs their edits, and owns the comparisons
// that are opened for them. Any goroutine may use it.
type Session struct {
	Author string
	Today  time.Time
	// Keys say where the author's SSH key is, for a job that lists approvers.
	Keys signature.Keyring
	// Warn, if set, is told of an edit that was saved and could not be logged.
	Warn func(message string)

	mu   sync.Mutex
	open []*reconcile.Comparison
}

// Compare carries out a request. The comparison stays open until the session closes it.
func (s *Session) Compare(
	ctx context.Context,
	request reconcile.Request,
	progress *table.Progress,
) (*reconcile.Comparison, error) {
	c, err := reconcile.Open(ctx, request, progress)
	if err != nil {
		return nil, err
	}
	s.Adopt(c)
	return c, nil
}

// Adopt has the session close a comparison that was opened elsewhere.
func (s *Session) Adopt(c *reconcile.Comparison) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = append(s.open, c)
}

// Open carries out a request, and lays the job's suppressions over what comes of it.
func (s *Session) Open(ctx context.Context, request reconcile.Request, progress *table.Progress) (*Review, error) {
	return s.OpenShared(ctx, reconcile.Shared{}, request, progress)
}

// OpenShared is Open for sources that are open already.
func (s *Session) OpenShared(
	ctx context.Context,
	shared reconcile.Shared,
	request reconcile.Request,
	progress *table.Progress,
) (*Review, error) {
	// A long list takes a while to read, so it is read beside the sources.
	var entries []*suppress.Entry
	loaded := make(chan error, 1)
	go func() {
		var err error
		entries, err = LoadEntries(request.Job)
		loaded <- err
	}()
	c, err := shared.Open(ctx, request, progress)
	if err != nil {
		return nil, err
	}
	s.Adopt(c)
	select {
	case err = <-loaded:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		s.Release(c)
		return nil, err
	}
	return s.ReviewTable(ctx, c, suppress.IndexTables(entries))
}

// Review lays a job's suppressions over a comparison.
func (s *Session) Review(c *reconcile.Comparison, entries []*suppress.Entry) *Review {
	return (&Review{Comparison: c, Session: s}).Relaid(suppress.IndexTables(entries))
}

// ReviewTable is Review for one of many tables. It fails only if it is interrupted, and then releases the comparison.
func (s *Session) ReviewTable(ctx context.Context, c *reconcile.Comparison, list *suppress.ByTable) (*Review, error) {
	r, err := (&Review{Comparison: c, Session: s}).relaid(ctx, list)
	if err != nil {
		s.Release(c)
	}
	return r, err
}

// LoadEntries returns a job's suppressions, those that are not approved too.
func LoadEntries(j *job.Job) ([]*suppress.Entry, error) { return audit.Suppressions.Load(j) }

// Release closes a comparison that nobody will read again.
func (s *Session) Release(c *reconcile.Comparison) {
	s.closeIf(func(result *compare.Result) bool { return result == c.Result })
}

// KeepOnly closes every comparison but those with the given results. Nobody may be reading the others.
func (s *Session) KeepOnly(kept ...*compare.Result) {
	isKept := make(map[*compare.Result]bool, len(kept))
	for _, result := range kept {
		isKept[result] = true
	}
	s.closeIf(func(result *compare.Result) bool { return !isKept[result] })
}

// Close closes every comparison. The session may then open more.
func (s *Session) Close() { s.KeepOnly() }

func (s *Session) closeIf(done func(*compare.Result) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept []*reconcile.Comparison
	for _, c := range s.open {
		if done(c.Result) {
			c.Close()
		} else {
			kept = append(kept, c)
		}
	}
	s.open = kept
}
