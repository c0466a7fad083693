package review

import (
	"errors"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Tag is what an analyst says about some differences.
type Tag struct {
	Verdict, Reason string
	Scope           suppress.Scope
	Expires         time.Time
}

// step is an edit that can be undone, with those before it.
type step struct {
	what string
	undo suppress.Change
	// revision is set if it was an edit of the job, and earlier is then the review before it.
	revision *job.Revision
	earlier  *Review
	// beside is set if it was an edit of another file, and takes it back.
	beside func() error
	before *step
}

// Tag suppresses the differences at the given positions in the result.
func (r *Review) Tag(differences []int, tag Tag) (*Review, error) {
	change, err := r.Tagging(differences, tag)
	if err != nil {
		return nil, err
	}
	return r.Edit("tag of "+words.Count(len(differences), "difference"), change)
}

// Tagging returns the change that Tag would make. A new entry takes the place
// of one that was about the same single difference, or was the same pattern.
func (r *Review) Tagging(differences []int, tag Tag) (suppress.Change, error) {
	var change suppress.Change
	note, err := r.Note(tag)
	if err != nil {
		return change, err
	}
	inspector, patterns := r.Result.Inspect(), map[string]bool{}
	for _, i := range differences {
		d := &r.Result.Differences[i]
		entry := suppress.Entry{ID: inspector.ID(d), Target: suppress.TargetOf(r.Result, inspector, d, tag.Scope), Note: note}
		ruling := r.Outcome.Rulings[i]
		for _, old := range []*suppress.Entry{ruling.Entry, ruling.Lapsed} {
			if old != nil && (old.Scope != suppress.Pattern || tag.Scope == suppress.Pattern && old.Target.ID() == entry.Target.ID()) {
				change.Remove = append(change.Remove, old.ID)
				entry.KeepComments(old)
			}
		}
		if tag.Scope == suppress.Pattern {
			if entry.ID = entry.Target.ID(); patterns[entry.ID] {
				continue
			}
			patterns[entry.ID] = true
		}
		change.Add = append(change.Add, entry)
	}
	return change, nil
}

// Note checks a tag, and signs it.
func (r *Request) Note(tag Tag) (suppress.Note, error) {
	verdict, err := suppress.ParseVerdict(tag.Verdict)
	note := suppress.Note{Verdict: verdict, Reason: tag.Reason, Author: r.Author, Date: r.Today, Expires: tag.Expires}
	if err == nil && note.Expired(r.AsOf) {
		err = fmt.Errorf("a suppression that expires on %s would not apply as of %s; give a later date",
			tag.Expires.Format(time.DateOnly), r.AsOf.Format(time.DateOnly))
	}
	return note, err
}

// Edit changes the suppression list on disk. what names the edit, for undo. The
// first edit of files that have no job saves one for them.
func (r *Review) Edit(what string, change suppress.Change) (*Review, error) {
	if _, err := (suppress.Change{Add: change.Add}).Preview(nil); err != nil {
		return nil, err
	}
	j := r.Job
	if j.Path == "" {
		var err error
		if j, err = j.SaveOrJoin(r.Result); err != nil {
			return nil, err
		}
	}
	entries, undo, err := suppress.Edit(j.ListPath(), change)
	if err != nil {
		return nil, err
	}
	next := r.with(entries)
	next.Job, next.undo = j, &step{what: what, undo: undo, before: r.undo}
	return next, nil
}

// ErrNothingToUndo is the error of Undo when no edit is left.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undo takes back the last edit, and says which that was.
func (r *Review) Undo() (*Review, string, error) {
	if r.undo == nil {
		return nil, "", ErrNothingToUndo
	}
	undo := r.undoChange
	if r.undo.revision != nil {
		undo = r.undoRevision
	} else if r.undo.beside != nil {
		undo = r.undoBeside
	}
	next, err := undo()
	if err != nil {
		return nil, "", err
	}
	next.undo = r.undo.before
	return next, r.undo.what, nil
}

func (r *Review) undoChange() (*Review, error) {
	entries, _, err := suppress.Edit(r.Job.ListPath(), r.undo.undo)
	if err != nil {
		return nil, err
	}
	return r.with(entries), nil
}
