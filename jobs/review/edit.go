package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/suppress"
)

// Edit is one thing that an analyst does to the files of a job. Only one of its changes is set.
type Edit struct {
	// What names it for undo, as in "tag of 3 differences".
	What string

	Suppressions suppress.Change
	Choices      choices.Change
	Job          *Proposal
}

// step is an edit that can be undone, with those before it.
type step struct {
	// reverse takes back an edit of a list.
	reverse Edit
	// revision is set for an edit of the job, and request is then the one from before it.
	revision *job.Revision
	request  reconcile.Request

	before *step
}

// Commit writes an edit, signed by the session's author, and returns the review
// after it. The first edit of files that have no job saves one for them.
func (r *Review) Commit(edit Edit) (*Review, error) {
	if edit.Choices.Len() > 0 {
		if err := choices.CheckJob(r.Job); err != nil {
			return nil, err
		}
	}
	edit.Suppressions = r.inTable(edit.Suppressions)
	next, reverse, err := r.apply(edit, r.Session.Signature())
	if err != nil {
		return nil, err
	}
	next.undo = &step{reverse: reverse, before: r.undo}
	if edit.Job != nil {
		next.undo.revision, next.undo.request = &edit.Job.revision, r.Request
	}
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

// Reversal is what takes back an edit of the suppressions, the choices or the job.
type Reversal struct {
	Edit
	// Revision is set for an edit of the job, and is that edit.
	Revision *job.Revision
}

// ReversalTo returns what takes the review back to another, if one edit made it of that one.
func (r *Review) ReversalTo(before *Review) (Reversal, bool) {
	if r.undo == nil || r.undo.before != before.undo {
		return Reversal{}, false
	}
	return Reversal{r.undo.reverse, r.undo.revision}, true
}

// ErrNothingToUndo is the error of Undo when no edit is left.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undo takes back the last edit, and says which that was. Taking back an edit of
// the job compares the sources as they are now, which may not be as they were.
func (r *Review) Undo(ctx context.Context, progress *table.Progress) (*Review, string, error) {
	if r.undo == nil {
		return nil, "", ErrNothingToUndo
	}
	edit := r.undo.reverse
	if revision := r.undo.revision; revision != nil {
		var err error
		if edit.Job, err = r.Session.try(ctx, revision.Reversed(), r.undo.request, progress); err != nil {
			return nil, "", err
		}
	}
	// What comes back keeps the signature that it had, even if that was none.
	next, _, err := r.apply(edit, yamllist.Signature{})
	if err != nil {
		return nil, "", err
	}
	next.undo = r.undo.before
	return next, edit.What, nil
}

// apply writes an edit, and returns the review after it and the edit that takes it back.
func (r *Review) apply(edit Edit, by yamllist.Signature) (next *Review, reverse Edit, err error) {
	// An edit that is not sound must not leave a new job behind.
	if _, err := suppress.List.Preview(nil, suppress.Change{Add: edit.Suppressions.Add}); err != nil {
		return nil, reverse, err
	}
	next = new(*r)
	if edit.Job != nil {
		next.Comparison = edit.Job.After.Comparison
	} else {
		next.Comparison, err = r.Saved(r.Draft())
		if err != nil {
			return nil, reverse, err
		}
	}
	entries, reverse, err := Write(next.Job, r.Listed.All(), edit, by)
	if err != nil {
		return nil, reverse, err
	}
	next.Outcome = nil // the comparison may be another
	return next.Relaid(suppress.IndexTables(entries)), reverse, nil
}

// Signature is what the session's edits are signed with.
func (s *Session) Signature() yamllist.Signature {
	return yamllist.Signature{Author: s.Author, Date: s.Today}
}

// Write is the one place where an edit reaches a job's files. It returns the
// job's suppressions after the edit, given those before it.
func Write(j *job.Job, entries []*suppress.Entry, edit Edit, by yamllist.Signature) ([]*suppress.Entry, Edit, error) {
	reverse := Edit{What: edit.What}
	var err error
	switch {
	case edit.Job != nil:
		err = edit.Job.revision.Commit()
	case edit.Choices.Len() > 0:
		_, reverse.Choices, err = choices.List.Edit(j.ChoicesPath(), edit.Choices, by)
	case edit.Suppressions.Len() > 0:
		entries, reverse.Suppressions, err = suppress.List.Edit(j.ListPath(), edit.Suppressions, by)
	}
	return entries, reverse, err
}
