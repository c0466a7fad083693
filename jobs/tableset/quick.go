package tableset

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// Unverified is the best that a quick look can say: counts and columns agree, and no cell was compared.
const Unverified suppress.Status = "unverified"

// QuickLook is the counts and the columns of every table of a request.
type QuickLook struct {
	Job *job.Job
	// Tables are in the order of their names. Sources that are one table each give one, which has no name.
	Tables  []Counted
	Skipped []string
	Notes   []note.Note
}

// Counted is one table of a quick look.
type Counted struct {
	Name        string
	MissingFrom []string
	// Counts are those of the sources that have it, unless only one does.
	Counts []compare.Counts
	Err    error

	// noTable is set for a file that is none. Its one row proves nothing.
	noTable bool
	// job is the table's own, if it was counted.
	job *job.Job
}

// Quick counts the rows and columns of the plan's tables. Of many, one that fails has its own error.
func (p *Plan) Quick(ctx context.Context, progress *table.Progress) (*QuickLook, error) {
	look := &QuickLook{Job: p.Job, Skipped: p.Skipped, Notes: slices.Concat(p.Request.Notes, p.Notes)}
	if !p.Many() {
		look.Tables = make([]Counted, 1)
		return look, p.count(ctx, &look.Tables[0], nil, progress)
	}
	look.Tables = make([]Counted, len(p.Pairs))
	err := parallel.Share(ctx, len(p.Pairs), func(ctx context.Context, _, i int) error {
		pair, t := p.Pairs[i], &look.Tables[i]
		t.Name, t.MissingFrom = pair.Name, p.lacking(pair)
		t.noTable = pair.ByBytes()
		t.Err = pair.Fault(p.Job.SourceNames())
		if t.Err == nil && !pair.Lone() {
			t.Err = p.count(ctx, t, pair, progress)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return look, look.checkSettings(p.Request)
}

func (q *QuickLook) checkSettings(request reconcile.Request) error {
	t := tried{request: request, unread: len(q.Skipped) > 0}
	for _, counted := range q.Tables {
		t.failed = t.failed || counted.Err != nil
		if counted.Counts == nil {
			t.unread = true
			continue
		}
		t.jobs = append(t.jobs, counted.job)
		t.unread = t.unread || counted.Counts[0].Columns == 0
	}
	warnings, err := t.check()
	q.Notes = append(q.Notes, warnings...)
	return err
}

func (p *Plan) count(ctx context.Context, t *Counted, pair *job.Pair, progress *table.Progress) error {
	request := p.Request
	request.Pair = pair
	j, err := request.Effective()
	if err != nil {
		return err
	}
	if len(j.Sources) < 2 {
		return fmt.Errorf("%s: the job has one source, so there is nothing to compare; add another", j.Path)
	}
	f := feeds.Open(j, request.AsOf, progress)
	f.Shelf = p.shelf
	defer f.Close()
	t.job = j
	t.Counts, err = f.Count(ctx)
	return err
}

// Status is the table's result in one word.
func (t *Counted) Status() suppress.Status {
	differs := func(c compare.Counts) bool {
		return c.Rows != t.Counts[0].Rows || c.Rejected+len(c.Lacks)+len(c.Unread) > 0
	}
	switch {
	case t.Err != nil:
		return suppress.Failed
	case t.MissingFrom != nil || slices.ContainsFunc(t.Counts, differs):
		return suppress.Differ
	case t.Counts[0].Rows == 0:
		return suppress.Empty
	}
	return Unverified
}

// QuickStatuses are the results of a quick look. The first that any table has is that of the whole.
var QuickStatuses = []suppress.Status{suppress.Failed, suppress.Differ, Unverified, suppress.Empty}

// With returns the tables that have a result.
func (q *QuickLook) With(status suppress.Status) []Counted {
	return slices.DeleteFunc(slices.Clone(q.Tables), func(t Counted) bool { return t.Status() != status })
}

// Status is the result of the whole in one word.
func (q *QuickLook) Status() suppress.Status {
	for _, status := range QuickStatuses {
		decides := func(t Counted) bool { return status != Unverified || !t.noTable }
		if slices.ContainsFunc(q.With(status), decides) {
			return status
		}
	}
	return suppress.Empty
}

// Ignored names the columns that were left out of some table.
func (q *QuickLook) Ignored() (names []string) {
	for _, t := range q.Tables {
		for _, counts := range t.Counts {
			names = append(names, counts.Ignored...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AllNotes returns the notes of finding the tables and of reading them.
func (q *QuickLook) AllNotes() []note.Note {
	notes := slices.Clone(q.Notes)
	for _, t := range q.Tables {
		for _, counts := range t.Counts {
			notes = note.AppendNew(notes, counts.Notes...)
		}
	}
	return notes
}
