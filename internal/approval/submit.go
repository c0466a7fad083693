package approval

import (
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
)

// Signed reports whether people sign with keys, and not just with their names.
func (p Policy) Signed() bool { return len(p.Approvers) > 0 }

// ClaimedBy returns the record of a decision that a person puts their name to.
func (d Decision) ClaimedBy(name string) Record {
	if Among(d.Preparers, name) {
		return d.EditedBy("")
	}
	return d.EditedBy("", name)
}

// Submit is ClaimedBy for the holder of a pen, who also signs if the policy asks for that.
func (p Policy) Submit(d Decision, pen *signature.Pen, date time.Time) (record Record, err error) {
	record = d.ClaimedBy(pen.Name)
	if p.Signed() {
		record.Submitted, err = p.stamp(d.ContentBy(record.Editors), Submitted, pen, date, "")
	}
	return record, err
}

// checkSubmitted fails unless a preparer's key has signed a decision as it is, where the policy asks for that.
// With only a name there, whoever holds one key could prepare under another name, and approve.
func (p Policy) checkSubmitted(d Decision) error {
	if !p.Signed() {
		return nil
	}
	s := d.Submitted
	if s == nil || s.Job != p.Job ||
		p.Approvers.Verify(s.By, Namespace, s.Statement(Submitted, d.Content), s.Signature) != nil {
		return ErrUnsigned
	}
	return nil
}
