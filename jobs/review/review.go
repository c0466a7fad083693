// Package review is what an analyst does with a comparison: tag differences,
// choose golden values, edit the job, and take any of that back. The workbench
// and the command line both use it.
package review

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// Review is a comparison with the job's suppressions laid over it. It never
// changes: an edit returns a new Review, so any goroutine may read one.
type Review struct {
	*reconcile.Comparison
	Session *Session
	// Listed is the job's whole list, and Entries are those that are about the review's table.
	Listed  *suppress.ByTable
	Entries []*suppress.Entry
	Outcome *suppress.Outcome
	// Approvals counts what needs a second person. Of many tables, it is for their set to.
	Approvals audit.Tally
	// WholeDraft, if set, is the draft of all the tables, of which this is one.
	WholeDraft *job.Draft

	trail Trail[step]
}

// Relaid returns the review under another list of suppressions.
func (r *Review) Relaid(list *suppress.ByTable) *Review {
	next, _ := r.relaid(context.Background(), list) // it is never cancelled
	return next
}

func (r *Review) relaid(ctx context.Context, list *suppress.ByTable) (_ *Review, err error) {
	next := *r
	next.Listed = list
	next.Entries = list.Of(r.Job.TableName())
	if r.Job.TableName() == "" {
		next.Approvals = audit.Count(r.Job, list.All())
	}
	if r.Outcome == nil || len(r.Entries)+len(next.Entries) > 0 {
		allowed, calendar := r.Job.Allowed, r.Calendar()
		next.Outcome, err = suppress.ApplyContext(ctx, r.Outcome, r.Result, r.Findings, next.Entries, allowed, calendar)
	}
	if err != nil {
		return nil, err
	}
	return &next, nil
}

// Draft returns what is to be saved with sources that have no job yet.
func (r *Review) Draft() job.Draft {
	if r.WholeDraft != nil {
		return *r.WholeDraft
	}
	return r.Comparison.Draft()
}

// Status returns the result in one word.
func (r *Review) Status() suppress.Status { return r.Outcome.Status }

// LaterSuppressions is the cause of the note that a recorded run leaves more or less open than it did on its day.
const LaterSuppressions note.Cause = "later-suppressions"

// AllNotes returns everything that the analyst should know about how the result came about.
func (r *Review) AllNotes() []note.Note {
	notes := slices.Concat(r.Approvals.Notes(), r.Request.Notes, r.RunNotes)
	if run := r.Run; run != nil && run.Open != r.Outcome.Open && r.Request.Recorded != nil {
		notes = append(notes, note.Inform(LaterSuppressions, "today's suppressions apply; on the day, %s %s open",
			words.Number(run.Open), words.Pick(run.Open, "was", "were")))
	}
	notes = slices.Concat(notes, r.Notes, r.Outcome.Notes)
	if r.Listed != nil && r.Job.TableName() == "" {
		notes = append(notes, r.Listed.Misplaced(false)...)
	}
	return append(notes, keyNotes(r.Result)...)
}

// Reload compares the sources, by the job, as they are now. Earlier edits can still be undone.
func (r *Review) Reload(ctx context.Context, progress *table.Progress) (*Review, error) {
	if err := r.Job.Repeatable(); err != nil {
		return nil, err
	}
	request, err := r.Request.Reread()
	if err != nil {
		return nil, err
	}
	next, err := r.Session.Open(ctx, request, progress)
	if err != nil {
		return nil, err
	}
	next.trail = r.trail
	return next, nil
}

// Record adds the review, whose request must have kept the rows, to the job's
// history. at is the moment at which the run started.
func (r *Review) Record(
	ctx context.Context,
	h *history.History,
	at time.Time,
	progress *table.Progress,
) (*Review, error) {
	with := reconcile.Recording{Outcome: r.Outcome, Author: r.Session.Author, At: at}
	recorded, err := r.Comparison.Record(ctx, h, with, progress)
	if err != nil {
		return nil, err
	}
	next := *r
	next.Comparison = recorded
	return &next, nil
}

// Resumed returns a review that Record gave as one to go on working with, and
// closes its sources. It has the edits of before to undo, if that is not nil.
func (r *Review) Resumed(before *Review) *Review {
	next := *r
	next.Comparison = r.Unrecorded()
	if before != nil {
		next.trail = before.trail
	}
	return &next
}
