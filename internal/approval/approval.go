// Package approval says whether a decision has the approval of a second person. It is the same
// for every kind of decision, each of which it knows only by its content, as text.
package approval

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
)

// Policy is what a job asks of its decisions.
type Policy struct {
	// Job is its name.
	Job      string
	Required bool
	// Approvers are empty if a name is taken at its word. Otherwise each decision takes two of them.
	Approvers signature.Roster
}

// State is how far a decision has come.
type State uint8

// The states. A decision has its effect in the first two.
const (
	Unneeded State = iota // nobody has to approve it
	Approved
	Waiting
	Rejected
	// Submitted is what a preparer's stamp says. The decision itself is then Waiting.
	Submitted
)

func (s State) String() string {
	return [...]string{"", "approved", "waiting", "rejected", "submitted"}[s]
}

// InForce reports whether a decision in the state has its effect.
func (s State) InForce() bool { return s <= Approved }

// Standing is the state of a decision, and how it came by it.
type Standing struct {
	State State
	// Stamp is that of whoever approved or rejected it.
	Stamp *Stamp
	// Void says why an approval that it has does not count.
	Void error
}

// Describe says in a line how a decision stands. It is empty for one that needs no approval.
func (s Standing) Describe() string {
	switch {
	case s.Void != nil:
		return "waits for approval, since " + s.Void.Error()
	case s.State == Waiting:
		return "waits for approval"
	case s.Stamp == nil:
		return ""
	}
	text := fmt.Sprintf("%s by %s on %s", s.State, s.Stamp.By, s.Stamp.Date.Format(time.DateOnly))
	if s.Stamp.Reason != "" {
		text += ": " + s.Stamp.Reason
	}
	return text
}

// Decision is something that may need approval.
type Decision struct {
	// Content is all that it says. It names those who prepared it, too.
	Content []byte
	// ContentBy returns what that would be with other editors.
	ContentBy func(editors []string) []byte
	// Preparers wrote or edited it. Unclaimed is set if whoever last did so is not known.
	Preparers []string
	Unclaimed bool
	Record
}

// Among reports whether a name is one of some others.
func Among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return signature.SameName(other, name) })
}

// The reasons why someone cannot decide on a decision.
var (
	ErrOwn       = errors.New("it needs a second person")
	ErrUnclaimed = errors.New("it was written by hand, and nobody has put their name to it")
	ErrUnsigned  = errors.New("no approver has signed as its preparer")
)

// CheckDecider fails if a person cannot be the second to a decision.
func (d Decision) CheckDecider(name string) error {
	switch {
	case Among(d.Preparers, name), d.Submitted != nil && signature.SameName(d.Submitted.By, name):
		return fmt.Errorf("%s prepared or edited it, so %w", words.Quote(name), ErrOwn)
	case d.Unclaimed:
		return ErrUnclaimed
	}
	return nil
}

// Judge says how a decision that needs approval stands.
func (p Policy) Judge(d Decision) Standing {
	// A rejection only takes away, so it needs no proof.
	if d.Rejected != nil && d.Rejected.Content == signature.Digest(d.Content) {
		return Standing{State: Rejected, Stamp: d.Rejected}
	}
	if err := p.checkSubmitted(d); err != nil {
		return Standing{State: Waiting, Void: err}
	}
	if d.Approved == nil {
		return Standing{State: Waiting}
	}
	if err := p.verify(d); err != nil {
		return Standing{State: Waiting, Void: err}
	}
	return Standing{State: Approved, Stamp: d.Approved}
}

func (p Policy) verify(d Decision) error {
	s := d.Approved
	switch {
	case s.Content != signature.Digest(d.Content):
		return fmt.Errorf("it was edited after %s approved it", s.By)
	case s.Job != p.Job:
		return fmt.Errorf("it was approved for the job %s", words.Quote(s.Job))
	}
	if err := d.CheckDecider(s.By); err != nil {
		return err
	}
	return p.Approvers.Verify(s.By, Namespace, s.Statement(Approved, d.Content), s.Signature)
}

// Decide returns the record of a decision that the holder of a pen approves or rejects.
func (p Policy) Decide(d Decision, state State, pen *signature.Pen, date time.Time, reason string) (Record, error) {
	if err := d.CheckDecider(pen.Name); err != nil && (state == Approved || errors.Is(err, ErrOwn)) {
		return Record{}, err
	}
	if err := p.checkSubmitted(d); err != nil && state == Approved {
		return Record{}, err
	}
	record := Record{Editors: d.Editors, Submitted: d.Submitted}
	stamp, err := p.stamp(d.Content, state, pen, date, reason)
	if state == Approved {
		record.Approved = stamp
	} else {
		record.Rejected = stamp
	}
	return record, err
}

func (p Policy) stamp(content []byte, state State, pen *signature.Pen, date time.Time, reason string) (*Stamp, error) {
	s := &Stamp{By: pen.Name, Date: date, Reason: reason, Job: p.Job, Content: signature.Digest(content)}
	var err error
	s.Signature, err = pen.Sign(Namespace, s.Statement(state, content))
	return s, err
}
