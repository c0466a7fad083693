package review

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// Edit is one thing that an analyst does to the files of a job. Only one of its changes is set.
type Edit struct {
	// What names it for undo, as in "tag of 3 differences".
	What string

	Suppressions suppress.Change
	Choices      choices.Change
	Matches      matches.Change
	Job          *Proposal

	// MoreFollow spares comparing again after a change of the matches, since another is about to be made.
	MoreFollow bool

	// Way is set if it undoes or redoes another.
	Way audit.Way
}

// Reversal is what takes back an edit of a list or of the job.
type Reversal struct {
	Edit
	// Revision is set for an edit of the job, and is that edit.
	Revision *job.Revision
}

// step takes back an edit. For one of the job, request is that from before it.
type step struct {
	Reversal
	request reconcile.Request
}

// Commit writes an edit, signed by the session's author, and returns the review
// after it. The first edit of files that have no job saves one for them.
func (r *Review) Commit(edit Edit) (*Review, error) {
	return r.CommitContext(context.Background(), edit, nil)
}

// CommitContext is Commit for an edit of the matches, after which the sources are compared
// again. If that is interrupted, the edit is saved all the same.
func (r *Review) CommitContext(ctx context.Context, edit Edit, progress *table.Progress) (*Review, error) {
	if edit.Choices.Len() > 0 {
		if err := choices.CheckJob(r.Job); err != nil {
			return nil, err
		}
	}
	if err := r.checkMatches(edit.Matches); err != nil {
		return nil, err
	}
	edit.Suppressions = r.inTable(edit.Suppressions)
	next, back, err := r.apply(ctx, edit, progress)
	if err != nil {
		return nil, err
	}
	next.trail = r.trail.After(back)
	return next, nil
}

// inTable gives the entries of a change that name no table the review's, if that is one of many.
func (r *Review) inTable(change suppress.Change) suppress.Change {
	name := r.Job.TableName()
	if name == "" {
		return change
	}
	change.Add, change.Replace = slices.Clone(change.Add), slices.Clone(change.Replace)
	for i := range change.Add {
		entry := &change.Add[i]
		namedByTarget := entry.ID == entry.Target.ID()
		entry.Target = entry.In(name)
		if namedByTarget {
			entry.ID = entry.Target.ID()
		}
	}
	for i := range change.Replace {
		change.Replace[i].Target = change.Replace[i].In(name)
	}
	return change
}

// ReversalTo returns what takes the review back to another, if one edit made it of that one.
func (r *Review) ReversalTo(before *Review) (Reversal, bool) {
	last, _ := r.trail.Next(audit.Undo)
	return last.Reversal, r.trail.follows(before.trail)
}

// CanRetrace reports whether there is an edit to undo, or to redo.
func (r *Review) CanRetrace(way audit.Way) bool {
	_, found := r.trail.Next(way)
	return found
}

// Retrace undoes the last edit or redoes the last that was undone, and says which that was. For an
// edit of the job or its matches it compares the sources as they are now, which may not be as they were.
func (r *Review) Retrace(ctx context.Context, way audit.Way, progress *table.Progress) (*Review, string, error) {
	last, found := r.trail.Next(way)
	if !found {
		return nil, "", ErrEndOfTrail
	}
	edit := last.Edit
	edit.Way = way
	if last.Revision != nil {
		var err error
		if edit.Job, err = r.Session.try(ctx, last.Revision.Reversed(), last.request, progress); err != nil {
			return nil, "", err
		}
	}
	next, back, err := r.apply(ctx, edit, progress)
	if err != nil {
		return nil, "", err
	}
	next.trail = r.trail.Retraced(way, back)
	return next, edit.What, nil
}

// apply writes an edit, and returns the review after it and the step that takes it back.
func (r *Review) apply(ctx context.Context, edit Edit, progress *table.Progress) (next *Review, back step, err error) {
	// An edit that is not sound must not leave a new job behind.
	if _, err := suppress.List.Preview(nil, suppress.Change{Add: edit.Suppressions.Add}); err != nil {
		return nil, back, err
	}
	next = new(*r)
	entries := r.Listed.All()
	if edit.Job != nil {
		back.What = edit.What
		back.Revision, back.request = &edit.Job.revision, r.Request
		next.Comparison, err = r.revised(edit)
	} else if next.Comparison, err = r.Saved(r.Draft()); err == nil {
		entries, back.Edit, err = r.Session.Write(next.Job, entries, edit)
	}
	if err == nil && edit.Matches.Len() > 0 && !edit.MoreFollow {
		next.Comparison, err = next.rematched(ctx, progress)
	}
	if err != nil {
		return nil, back, err
	}
	if next.Comparison != r.Comparison {
		next.Outcome = nil
	}
	return next.Relaid(suppress.IndexTables(entries)), back, nil
}

// revised writes an edit of the job, and returns the comparison after it. That is as before while the edit waits.
func (r *Review) revised(edit Edit) (*reconcile.Comparison, error) {
	inForce, err := audit.Revise(edit.Job.revision, edit.What, r.Session.Editor().Retracing(edit.Way))
	if err != nil || inForce.Waiting == nil {
		return edit.Job.After.Comparison, err
	}
	held, err := r.Under(inForce)
	held.Departure = r.Departure
	return held, err
}

// WithoutTrail returns the review with no edit left to undo or redo.
func (r *Review) WithoutTrail() *Review {
	next := *r
	next.trail = Trail[step]{}
	return &next
}

// Signature is what the session's edits are signed with.
func (s *Session) Signature() yamllist.Signature {
	return yamllist.Signature{Author: s.Author, Date: s.Today}
}

// Editor is the session's author, as the log and approvals know them.
func (s *Session) Editor() audit.Editor {
	return audit.Editor{Signature: s.Signature(), Keys: s.Keys, Warn: s.Warn}
}

// Write is the one place where an edit reaches a job's lists. It returns the job's
// suppressions after the edit, given those before it, and the edit that takes it back.
func (s *Session) Write(j *job.Job, entries []*suppress.Entry, edit Edit) ([]*suppress.Entry, Edit, error) {
	reverse := Edit{What: edit.What}
	by := s.Editor().Retracing(edit.Way)
	var err error
	switch {
	case edit.Choices.Len() > 0:
		_, reverse.Choices, err = audit.Choices.Edit(j, edit.Choices, by)
	case edit.Matches.Len() > 0:
		_, reverse.Matches, err = audit.Matches.Edit(j, edit.Matches, by)
	case edit.Suppressions.Len() > 0:
		edit.Suppressions.Known = entries
		entries, reverse.Suppressions, err = audit.Suppressions.Edit(j, edit.Suppressions, by)
	}
	return entries, reverse, err
}
