// Package tableset compares sources that hold many tables: workbooks, folders, zips and
// databases. It pairs the tables by name, and each pair is then an ordinary comparison.
package tableset

import (
	"iter"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Set is every table of a request, each with its own review. Sources that are one table each
// give a set of one, which has no name. A set never changes: an edit returns another.
type Set struct {
	Session *review.Session
	// Request and Job are those of the whole.
	Request reconcile.Request
	Job     *job.Job
	AsOf    time.Time

	// Tables are in the order of their names.
	Tables []*Table
	// Skipped names the tables that the job or the flags leave out.
	Skipped []string
	// Renames are guesses at which of the tables that some source lacks are one.
	Renames []Rename
	// Notes tell how the tables were found and paired.
	Notes []note.Note
	// Listed is the job's suppressions.
	Listed *suppress.ByTable
	// Run is the recorded run that this is, or nil.
	Run *history.Run

	approvals audit.Tally
	trail     review.Trail[step]
}

// Table is one table of a set. It has a review or an error, unless it has yet to be compared.
type Table struct {
	Name string
	// MissingFrom names the sources that lack it. Its review then has one difference for that.
	MissingFrom []string
	Review      *review.Review
	Err         error

	pair *job.Pair
}

// Pending reports whether the table has yet to be compared.
func (t *Table) Pending() bool { return t.Review == nil && t.Err == nil }

// Status returns the table's result in one word. It must not be pending.
func (t *Table) Status() suppress.Status {
	if t.Err != nil {
		return suppress.Failed
	}
	return t.Review.Status()
}

// One returns the review of sources that are one table each, and nil if they hold many.
func (s *Set) One() *review.Review {
	if len(s.Tables) == 1 && s.Tables[0].Name == "" {
		return s.Tables[0].Review
	}
	return nil
}

// Of returns the set of one that a review is.
func Of(r *review.Review) *Set {
	return &Set{
		Session: r.Session,
		Request: r.Request,
		Job:     r.Job,
		AsOf:    r.AsOf,
		Tables:  []*Table{{Review: r}},
		Listed:  r.Listed,
		Run:     r.Run,
	}
}

// Reviews yields the review of each table that has one.
func (s *Set) Reviews() iter.Seq[*review.Review] {
	return func(yield func(*review.Review) bool) {
		for _, t := range s.Tables {
			if t.Review != nil && !yield(t.Review) {
				return
			}
		}
	}
}
