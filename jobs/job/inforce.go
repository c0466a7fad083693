package job

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
)

// Change is an edit of a job's file that loosens it, and has no effect until it is approved.
type Change struct {
	approval.Decision
	approval.Standing
	// Loosenings say in sentences why it needs approval.
	Loosenings []string
	// Reason is the one that was given on submitting it, if any.
	Reason string
	// Before is the text of the job in force, and After that of the file. Neither has secrets.
	Before, After []byte
}

// UnusableError is the error of loading a job whose change waits, if the one in force cannot be run.
type UnusableError struct {
	// Job is good for deciding on the change, and for nothing else.
	Job   *Job
	cause error
}

func (e *UnusableError) Error() string {
	return fmt.Sprintf("%s: a change waits for approval, and the job as it was approved cannot be run (%v); "+
		"have the change approved, or take it back", e.Job.Path, e.cause)
}

// inForce returns the job that applies while its file says this one.
func (j *Job) inForce() (*Job, error) {
	l, err := j.readLedger()
	if l == nil || err != nil {
		return j, err
	}
	j.ledger = l
	texts, err := j.version()
	if err != nil || slices.Equal(texts, l.inForce()) {
		return j, err
	}
	held, unusable := j.restored(l.inForce())
	if !held.Approval.Required() {
		return j, nil
	}
	loosenings := looseningsOf(held, j)
	// Only the hash of a stylesheet is kept, so there is no earlier one to run.
	if edited := EditedStylesheets(stylesheetsIn(l.inForce()), held.Stylesheets()); edited != nil {
		unusable = errors.New(edited[0])
	}
	loosenings = append(loosenings, EditedStylesheets(stylesheetsIn(l.inForce()), stylesheetsIn(texts))...)
	if loosenings == nil {
		return j, nil
	}
	if l.overrules {
		loosenings = append(
			loosenings,
			filepath.Base(j.ApprovedPath())+" does not follow from its copy in "+atomicfile.StateName,
		)
	}
	held.ledger, held.onDisk = l, j
	held.Waiting = &Change{Decision: l.proposal.decision(l.round+1, texts), Loosenings: loosenings}
	if !held.Waiting.Unclaimed {
		held.Waiting.Reason = l.proposal.reason
	}
	held.Waiting.Before, held.Waiting.After = joinTexts(l.inForce()), joinTexts(texts)
	held.Waiting.Standing = held.Policy().Judge(held.Waiting.Decision)
	if unusable != nil {
		return nil, &UnusableError{Job: held, cause: unusable}
	}
	return held, nil
}

func looseningsOf(was, now *Job) (sentences []string) {
	if was.Sources == nil || now.Sources == nil {
		return []string{"it cannot be set against the job as it was approved"}
	}
	for _, loosening := range now.LooserThan(was) {
		sentences = append(sentences, loosening.Sentence)
	}
	return sentences
}

// AsWritten returns the job as its file has it, even if that is not in force.
func (j *Job) AsWritten() *Job {
	if j.onDisk != nil {
		return j.onDisk
	}
	return j
}

// LoadToDecide is Load for work that compares nothing, and so needs no job that can be run.
func LoadToDecide(path string) (*Job, error) { return ToDecide(Load(path)) }

// ToDecide passes over the error of loading a job that can only be decided on.
func ToDecide(j *Job, err error) (*Job, error) {
	if unusable, ok := errors.AsType[*UnusableError](err); ok {
		return unusable.Job, nil
	}
	return j, err
}

// Begin starts to hold a job that requires approval to what it says now, unless that was done
// before. Whoever may not write to its folder leaves that to the next who may.
func (j *Job) Begin() {
	begun := j.ledger != nil && j.ledger.anchored && j.ledger.policy(j).Required
	if j.Path != "" && j.Approval.Required() && !begun {
		_ = j.Hold()
	}
}

// Hold puts a job that requires approval on record as it is in force now, so that
// what it has tightened cannot be loosened again without approval.
func (j *Job) Hold() error {
	if j.ledger == nil && !j.Approval.Required() {
		return nil
	}
	return j.editLedger(func(*Job, *ledger) error { return nil })
}

// Submit gives a reason and a preparer's record to the change that waits, if there is one.
func (j *Job) Submit(record func(approval.Decision) approval.Record, reason string) error {
	return j.editLedger(func(now *Job, l *ledger) error {
		if now.Waiting != nil {
			l.proposal = proposal{record(now.Waiting.Decision), signature.Digest(now.Waiting.After), reason}
		}
		return nil
	})
}

// Mark approves or rejects the change that waits, or else submits it for a reason.
func (j *Job) Mark(mark approval.Mark, reason string) error {
	return j.editLedger(func(now *Job, l *ledger) error {
		if now.Waiting == nil {
			return fmt.Errorf("%s: no change of the job waits any longer", j.Path)
		}
		if err := mark.Check(now.Waiting.Decision); err != nil {
			return fmt.Errorf("the change of the job: %w", err)
		}
		texts, err := now.onDisk.version()
		switch {
		case mark.Record.Approved != nil:
			*l = ledger{round: l.round + 1, approved: texts, record: mark.Record}
		case mark.Record.Rejected != nil:
			l.proposal.Rejected = mark.Record.Rejected
		default:
			l.proposal = proposal{mark.Record, signature.Digest(now.Waiting.After), reason}
		}
		l.overrules = false
		return err
	})
}

// editLedger changes the ledger as it is now, under a lock. now is the job in force.
func (j *Job) editLedger(edit func(now *Job, l *ledger) error) error {
	return atomicfile.Locked(j.ApprovedPath(), func() error {
		now, err := LoadToDecide(j.Path)
		if err != nil {
			return err
		}
		l, err := now.heldLedger()
		if err == nil && l != nil {
			err = edit(now, l)
		}
		if err != nil || l == nil {
			return err
		}
		return l.save(now)
	})
}

// heldLedger returns the ledger that has the job in force. It is nil if there is none, and no need of one.
func (j *Job) heldLedger() (*ledger, error) {
	if j.Waiting != nil {
		return new(*j.ledger), nil
	}
	texts, err := j.version()
	switch l := j.ledger; {
	case err != nil:
		return nil, err
	case l != nil && l.policy(j).Required:
		held := *l
		held.proposal, held.tightened = proposal{}, nil
		if !slices.Equal(texts, l.approved) {
			held.tightened = texts
		}
		return &held, nil
	case !j.Approval.Required():
		return l, nil
	case l == nil:
		return &ledger{approved: texts}, nil
	}
	return &ledger{round: j.ledger.round + 1, approved: texts}, nil
}

// Basis returns the version of the job that changes are set against, and says in a line how it
// came to be that. Both are empty if the job has never required approval.
func (j *Job) Basis() (text []byte, how string) {
	l := j.ledger
	if l == nil {
		return nil, ""
	}
	how = "taken as it stood, with no approval"
	if stamp := l.record.Approved; stamp != nil {
		standing := approval.Standing{State: approval.Approved, Stamp: stamp}
		how = "prepared by " + words.List(l.record.Editors) + ", and " + standing.Describe()
	}
	return joinTexts(l.approved), how
}

// LastApproved returns the last change of the job that was approved, if there was one.
func (j *Job) LastApproved() (approval.Decision, bool) {
	if j.ledger == nil || j.ledger.record.Approved == nil {
		return approval.Decision{}, false
	}
	return j.ledger.decision(), true
}

func joinTexts(texts []string) []byte { return []byte(strings.Join(texts, "\n---\n")) }
