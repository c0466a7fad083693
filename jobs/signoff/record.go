// Package signoff has a preparer and a reviewer sign a run or a streak, and says
// whether what they signed still stands. A sign-off is some entries of the job's log.
package signoff

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

const recordVersion = 1

// Record is what is signed. It is stored as JSON by the names of its fields, so none may be renamed.
type Record struct {
	Version int
	// Job is the job's name.
	Job string
	// Clean counts the days of a streak, and Needed is what the gate asked for. Both are 0 for one run.
	Clean, Needed int `json:",omitzero"`
	// Days are oldest first, and Caveats sum up what is unusual about them.
	Days    []Day
	Caveats []history.Caveat `json:",omitempty"`

	// JobText and Stylesheets are the job when the record was made. Each run holds its own.
	JobText     string
	Stylesheets map[string]string `json:",omitempty"`
	// Decisions are those that the runs relied on, and that the lists still had.
	Decisions []Decision `json:",omitempty"`
	// LastRun is the highest number that a run had, and LastEntry and Log the end of the log.
	LastRun, LastEntry int
	Log                string
}

// Day is one day of a record.
type Day struct {
	Date     time.Time
	Standing history.Standing
	Off      history.DayOff `json:",omitempty"`
	Remarks  []string       `json:",omitempty"`
	// Run stands for the day, if it had any, and Earlier are those that it took the place of.
	Run     *Run  `json:",omitempty"`
	Earlier []Run `json:",omitempty"`
}

// Run is a recorded run, as far as a record tells of it.
type Run struct {
	ID              int
	Recorded        time.Time
	Author, Outcome string
	// Seal is set for a run that stands for its day, and covers all that it holds.
	Seal string `json:",omitempty"`
}

// OfStreak reports whether the record is of a streak, and not of one run.
func (r *Record) OfStreak() bool { return r.Needed > 0 }

// Period is from its first day to its last.
func (r *Record) Period() history.Period {
	return history.Period{From: r.Days[0].Date, To: r.Days[len(r.Days)-1].Date}
}

// Subject says in a few words what is signed.
func (r *Record) Subject() string {
	from, to := r.Period().From.Format(time.DateOnly), r.Period().To.Format(time.DateOnly)
	if !r.OfStreak() {
		return fmt.Sprintf("run %d of %s", r.Days[0].Run.ID, from)
	}
	return fmt.Sprintf("%s in a row, from %s to %s", words.Count(r.Clean, "clean business day"), from, to)
}

// Sealed returns the days that have a run.
func (r *Record) Sealed() (days []Day) {
	for _, day := range r.Days {
		if day.Run != nil {
			days = append(days, day)
		}
	}
	return days
}

// Find returns the day's run in a history, or nil if that is gone.
func (d Day) Find(h *history.History) *history.Run {
	run, _ := h.Find(history.Selector{Run: d.Run.ID})
	return run
}

// CheckDays fails unless what the record says of its days follows from their runs, which a history has.
func (r *Record) CheckDays(h *history.History) error {
	clean := 0
	for _, day := range r.Days {
		if day.Standing == history.Clean {
			clean++
		}
		if day.Standing == history.Clean && (day.Run == nil || !history.IsClean(day.Find(h))) {
			return fmt.Errorf("it calls %s clean, and has no clean run of that day", day.Date.Format(time.DateOnly))
		}
		if r.OfStreak() && day.Standing.Breaks() {
			return fmt.Errorf("its streak is broken on %s", day.Date.Format(time.DateOnly))
		}
	}
	if r.OfStreak() && (clean != r.Clean || clean < r.Needed) {
		return fmt.Errorf("it claims %d of the %d clean days needed, and has %d", r.Clean, r.Needed, clean)
	}
	return nil
}

// String names the day's run.
func (d Day) String() string {
	return fmt.Sprintf("run %d of %s", d.Run.ID, d.Date.Format(time.DateOnly))
}

// Role is the part that someone has in a sign-off.
type Role string

// The roles, each as what its holder did.
const (
	Preparer Role = "prepared"
	Reviewer Role = "reviewed"
)

// Namespace is that of the signatures of sign-offs.
const Namespace signature.Namespace = "tieout-sign-off"

// Stamp is one person's name under a record.
type Stamp struct {
	Role      Role
	By        string
	At        time.Time
	Remark    string              `json:",omitempty"`
	Signature signature.Signature `json:",omitempty"`
}

// SignOff is a record, and the names under it.
type SignOff struct {
	// Number counts a job's sign-offs from 1. It is 0 for a record that nobody has signed.
	Number int
	Record
	// Text is the record as it was signed.
	Text []byte
	// Prepared and Reviewed are nil until someone has.
	Prepared, Reviewed *Stamp
	// Withdrawal says who withdrew it and why, if anyone has.
	Withdrawal string
}

// Parse returns the sign-off of a record's text, with no name under it yet.
func Parse(text []byte) (*SignOff, error) {
	s := &SignOff{Text: text}
	err := json.Unmarshal(text, &s.Record)
	switch {
	case err == nil && s.Version > recordVersion:
		return nil, fmt.Errorf("the sign-off has version %d, and this tieout reads version %d; upgrade tieout",
			s.Version, recordVersion)
	case err != nil || s.Sealed() == nil || !s.OfStreak() && len(s.Days) > 1:
		return nil, errors.New("what was signed cannot be read, as it is not as tieout writes it")
	}
	return s, nil
}

// Digest is the SHA-256 of the record.
func (s *SignOff) Digest() string { return signature.Digest(s.Text) }

func (s *SignOff) String() string { return fmt.Sprintf("sign-off %d", s.Number) }

// Stamps returns those that it has, the preparer's first.
func (s *SignOff) Stamps() (stamps []*Stamp) {
	for _, stamp := range []*Stamp{s.Prepared, s.Reviewed} {
		if stamp != nil {
			stamps = append(stamps, stamp)
		}
	}
	return stamps
}

// Statement is what a stamp's key signs. The reviewer's includes the preparer's. Its form is frozen.
func (s *SignOff) Statement(stamp *Stamp) []byte {
	const form = "%s by %+q at %s\nremark: %+q\n"
	own := fmt.Appendf(nil, form, stamp.Role, stamp.By, stamp.At.UTC().Format(time.RFC3339), stamp.Remark)
	if stamp.Role == Reviewer {
		return append(own, s.Statement(s.Prepared)...)
	}
	return fmt.Appendf(own, "job: %+q\nrecord: sha256 %s\n", s.Job, s.Digest())
}

// Approvers returns those that the job listed when the record was made.
func (s *SignOff) Approvers() (signature.Roster, error) {
	j, err := job.FromText(s.Job+job.Suffix, []byte(s.JobText))
	if err != nil {
		return nil, err
	}
	return j.Approval.Approvers, nil
}

// CheckStamps fails unless the names are two people's, with the signatures that the job asked for.
func (s *SignOff) CheckStamps() error {
	prepared := s.Prepared != nil && s.Prepared.Role == Preparer
	if len(s.Stamps()) > 0 && !prepared || s.Reviewed != nil && s.Reviewed.Role != Reviewer {
		return errors.New("it does not have a preparer and then a reviewer")
	}
	if s.Reviewed != nil && signature.SameName(s.Reviewed.By, s.Prepared.By) {
		return fmt.Errorf("%s both prepared and reviewed it", words.Quote(s.Reviewed.By))
	}
	roster, err := s.Approvers()
	if err != nil {
		return err
	}
	for _, stamp := range s.Stamps() {
		if err := roster.Verify(stamp.By, Namespace, s.Statement(stamp), stamp.Signature); err != nil {
			return fmt.Errorf("nothing shows that %s %s it: %w", words.Quote(stamp.By), stamp.Role, err)
		}
	}
	return nil
}
