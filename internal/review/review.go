// Package review is what an analyst does with a result: look through it, tag
// differences, and take tags back. The workbench and the command line both use it.
package review

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/job"
	"github.com/tieout-dev/tieout/internal/reconcile"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// Request says what to review.
type Request struct {
	Job *job.Job
	// AsOf picks the dated files, and decides which suppressions have expired.
	AsOf time.Time
	// Author and Today sign new suppressions.
	Author string
	Today  time.Time
	// Notes say how the request was understood.
	Notes []string
}

// Review is a result with the job's suppressions laid over it. It never changes:
// an edit returns a new Review, so any goroutine may read one.
type Review struct {
	Request
	Result  *compare.Result
	Entries []*suppress.Entry
	Outcome *suppress.Outcome

	undo *step
}

// Open compares the job's sources and applies its suppressions.
func Open(ctx context.Context, request Request, progress *table.Progress) (*Review, error) {
	r := &Review{Request: request}
	// A long list takes a while to read, so it is read beside the sources.
	loaded := make(chan error, 1)
	go func() {
		var err error
		if path := request.Job.ListPath(); path != "" {
			r.Entries, err = suppress.Load(path)
		}
		loaded <- err
	}()
	result, err := reconcile.Compare(ctx, request.Job, request.AsOf, progress)
	if listErr := <-loaded; err == nil {
		err = listErr
	}
	if err != nil {
		return nil, err
	}
	r.Result = result
	return r.with(r.Entries), nil
}

func (r *Review) with(entries []*suppress.Entry) *Review {
	next := *r
	next.Entries, next.Outcome = entries, suppress.Apply(r.Result, entries, r.AsOf)
	return &next
}

// Status is the result in one word.
type Status string

// The statuses.
const (
	Match     Status = "match"
	Explained Status = "explained"
	Differ    Status = "differ"
	// Empty says that no source had a row, which proves nothing.
	Empty Status = "empty"
)

// Status returns the result in one word.
func (r *Review) Status() Status {
	switch {
	case r.Result.Empty():
		return Empty
	case r.Outcome.Open > 0:
		return Differ
	case r.Outcome.Explained > 0:
		return Explained
	}
	return Match
}

// Clean reports whether rows were compared and nothing is open.
func (r *Review) Clean() bool { return r.Status() == Match || r.Status() == Explained }

// AllNotes returns everything that the analyst should know about how the result came about.
func (r *Review) AllNotes() []string { return slices.Concat(r.Notes, r.Result.Notes, r.Outcome.Notes) }

// Inputs returns the files that the review came from, which no report may replace.
func (r *Review) Inputs() []string {
	var paths []string
	if r.Job.Path != "" {
		paths = append(paths, r.Job.Path, r.Job.ListPath())
	}
	for _, source := range r.Result.Sources {
		for _, origin := range source.Origins {
			paths = append(paths, origin.OnDisk())
		}
	}
	return paths
}
