// Package review is what an analyst does with a result: look through it, tag
// differences, and take tags back. The workbench and the command line both use it.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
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
	// Flags, if set, lays the command line's settings over a job that has been read again.
	Flags func(*job.Job) error
	// Recorded, if set, opens a recorded run in the place of the sources.
	Recorded func(context.Context, Request) (*Review, error)
}

// Review is a result with the job's suppressions laid over it. It never changes:
// an edit returns a new Review, so any goroutine may read one.
type Review struct {
	Request
	Result *compare.Result
	// Findings go with the result's differences. There are none if the job has no verdict rules.
	Findings []*suppress.Finding
	Entries  []*suppress.Entry
	Outcome  *suppress.Outcome
	// Run is the number of the recorded run that this is, or 0.
	Run int

	inputs []string
	undo   *step
}

// Open compares the job's sources, and applies its verdict rules and suppressions.
func Open(ctx context.Context, request Request, progress *table.Progress) (*Review, error) {
	if request.Recorded != nil {
		return request.Recorded(ctx, request)
	}
	if len(request.Job.Sources) < 2 {
		return nil, fmt.Errorf("%s: the job has one source, so there is nothing to compare; add another", request.Job.Path)
	}
	feeds := feeds.Open(request.Job, request.AsOf, progress)
	defer feeds.Close()
	return FromFeeds(ctx, request, feeds)
}

// FromFeeds is Open for feeds that the caller has more use for.
func FromFeeds(ctx context.Context, request Request, feeds *feeds.Feeds) (*Review, error) {
	return From(request, func(r *Review) (err error) {
		if request.Job.Compare.Totals { // the reports that show totals show hashes too
			feeds.StartHashing(ctx)
		}
		if r.Result, err = feeds.Compare(ctx); err == nil {
			r.Findings, err = feeds.Judge(ctx, r.Result)
		}
		if err == nil {
			err = feeds.Sign(r.Result)
		}
		r.inputs = feeds.Paths()
		return err
	})
}

// From lays the job's suppressions over the result and findings that fill gives the review.
func From(request Request, fill func(*Review) error) (*Review, error) {
	r := &Review{Request: request, inputs: request.Job.Files()}
	// A long list takes a while to read, so it is read beside the sources.
	var entries []*suppress.Entry
	loaded := make(chan error, 1)
	go func() {
		var err error
		if path := request.Job.ListPath(); path != "" {
			entries, err = suppress.Load(path)
		}
		loaded <- err
	}()
	if err := cmp.Or(fill(r), <-loaded); err != nil {
		return nil, err
	}
	return r.with(entries), nil
}

func (r *Review) with(entries []*suppress.Entry) *Review {
	next := *r
	next.Entries, next.Outcome = entries, suppress.Apply(r.Result, r.Findings, entries, r.Calendar())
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
func (r *Review) AllNotes() []string {
	return slices.Concat(r.Notes, r.Result.Notes, r.Outcome.Notes, keyNotes(r.Result))
}

// Inputs returns the files that the review came from, which no report may replace.
func (r *Review) Inputs() []string {
	paths := slices.Concat(r.inputs, r.Job.Files())
	for _, source := range r.Result.Sources {
		for _, origin := range source.Origins {
			paths = append(paths, origin.OnDisk())
		}
	}
	return paths
}
