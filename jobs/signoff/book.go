package signoff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/store"
)

// The entries of the log that make up a sign-off.
const (
	actionPrepare  store.Action = "prepare"
	actionReview   store.Action = "review"
	actionWithdraw store.Action = "withdraw"
)

// body is that of each of those entries.
type body struct {
	SignOff int
	// Record is the text that a preparer signed.
	Record string `json:",omitempty"`
	Stamp  *Stamp `json:",omitempty"`
}

// Book is the sign-offs of a job, as its log had them when it was opened.
type Book struct {
	*history.History
	// All are oldest first.
	All []*SignOff

	judge *judge
}

// Open reads a job's sign-offs. It fails if an entry of one cannot be read.
func Open(ctx context.Context, h *history.History) (*Book, error) {
	all, err := read(ctx, h.Stored())
	return &Book{History: h, All: all, judge: newJudge(ctx, h)}, err
}

func read(ctx context.Context, r store.Reader) (all []*SignOff, _ error) {
	entries, err := r.Log(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !slices.Contains([]store.Action{actionPrepare, actionReview, actionWithdraw}, entry.Action) {
			continue
		}
		var b body
		if err := r.LogBody(ctx, entry, &b); err != nil {
			return nil, err
		}
		switch s := numbered(all, b.SignOff); {
		case entry.Action == actionPrepare:
			if s, err = Parse([]byte(b.Record)); err != nil {
				return nil, fmt.Errorf("sign-off %d: %w", b.SignOff, err)
			}
			s.Number, s.Prepared = b.SignOff, b.Stamp
			all = append(all, s)
		case s == nil: // checking the log tells of the entry that is missing
		case entry.Action == actionReview:
			s.Reviewed = b.Stamp
		default:
			s.Withdrawal = withdrawal(entry)
		}
	}
	return all, nil
}

func withdrawal(entry *store.LogEntry) string {
	return fmt.Sprintf("%s withdrew it on %s: %s", entry.Author, entry.At.Local().Format(time.DateOnly), entry.Reason)
}

func numbered(all []*SignOff, number int) *SignOff {
	if at := slices.IndexFunc(all, func(s *SignOff) bool { return s.Number == number }); at >= 0 {
		return all[at]
	}
	return nil
}

// Find returns the sign-off with a number, or with 0 the latest.
func (b *Book) Find(number int) (*SignOff, error) {
	switch s := numbered(b.All, number); {
	case len(b.All) == 0:
		return nil, fmt.Errorf("%s: nothing has been signed; start with tieout sign prepare", b.Job.Path)
	case number == 0:
		return b.All[len(b.All)-1], nil
	case s != nil:
		return s, nil
	}
	return nil, fmt.Errorf("%s: there is no sign-off %d; tieout sign list shows them", b.Job.Path, number)
}

// Covering returns the sign-offs that have a date among their days, unless they were withdrawn.
func (b *Book) Covering(date time.Time) []*SignOff {
	return slices.DeleteFunc(slices.Clone(b.All), func(s *SignOff) bool {
		return s.Withdrawal != "" || !s.Period().Has(date)
	})
}

// Summary counts the sign-offs by their states.
func (b *Book) Summary() string {
	counts := map[State]int{}
	for _, s := range b.All {
		counts[s.State(b.Void(s))]++
	}
	var parts []string
	for _, state := range []State{Signed, Prepared, Void} {
		if counts[state] > 0 {
			parts = append(parts, words.Number(counts[state])+" "+string(state))
		}
	}
	return strings.Join(parts, ", ")
}

// Instead returns the sign-off that stands for the same runs as a draft, or else the draft.
// A draft that would be void at once gives way to a void sign-off too, which shows who had signed.
func (b *Book) Instead(draft *SignOff) *SignOff {
	for _, other := range slices.Backward(b.Covering(draft.Period().To)) {
		if other.Subject() == draft.Subject() && (b.Void(other) == nil || b.Void(draft) != nil) {
			return other
		}
	}
	return draft
}

// OfDate says how the latest sign-off of a date stands, and is empty if there is none.
func OfDate(ctx context.Context, h *history.History, date time.Time) string {
	b, err := Open(ctx, h)
	if err != nil {
		return "not known: " + err.Error()
	}
	covering := b.Covering(date)
	if len(covering) == 0 {
		return ""
	}
	s := covering[len(covering)-1]
	return fmt.Sprintf("number %d, for %s: %s", s.Number, s.Subject(), s.Standing(b.Void(s)))
}

// VoidedBy tells of the sign-offs that a run, which was just recorded, is on a day of.
func VoidedBy(ctx context.Context, h *history.History, run *history.Run) (notes []note.Note) {
	// Nothing can have been signed of the latest day, if this is its first run.
	if n := len(h.Runs); n < 2 || h.Runs[n-2].Date.Before(run.Date) {
		return nil
	}
	b, _ := Open(ctx, h) // tieout check tells of a log that cannot be read
	for _, s := range b.Covering(run.Date) {
		notes = append(notes, note.Warn("void-sign-off", "%s, for %s, is void now that %s is recorded", s, s.Subject(), run))
	}
	return notes
}

// Signer is someone who puts their name to a sign-off.
type Signer struct {
	Name, Remark string
	Keys         signature.Keyring
	At           time.Time
}

func (b *Book) stamp(s *SignOff, role Role, by Signer) (*Stamp, error) {
	if strings.TrimSpace(by.Name) == "" {
		return nil, errors.New("a sign-off needs a name; give yours with --author")
	}
	pen, err := b.Job.Approval.Approvers.Pen(by.Name, by.Keys)
	if err != nil {
		return nil, err
	}
	defer pen.Close()
	stamp := &Stamp{Role: role, By: pen.Name, At: by.At.UTC().Truncate(time.Second), Remark: by.Remark}
	stamp.Signature, err = pen.Sign(Namespace, s.Statement(stamp))
	return stamp, err
}

// sign makes a stamp, and has it entered while nobody else can change the sign-offs.
func (b *Book) sign(
	ctx context.Context,
	s *SignOff,
	role Role,
	by Signer,
	enter func(w *store.LogWriter, all []*SignOff, stamp *Stamp) error,
) error {
	stamp, err := b.stamp(s, role, by)
	if err != nil {
		return err
	}
	return b.WriteLog(ctx, func(w *store.LogWriter) error {
		all, err := read(ctx, w.Reader)
		if err != nil {
			return err
		}
		return enter(w, all, stamp)
	})
}

// Prepare puts the preparer's name to a record, which makes it the job's next sign-off.
func (b *Book) Prepare(ctx context.Context, s *SignOff, by Signer) error {
	if void := b.Void(s); void != nil {
		return fmt.Errorf("the sign-off would be void at once: %s", void[0])
	}
	if other := b.Instead(s); other != s {
		return fmt.Errorf("%s is for %s already, and stands; withdraw it to start again", other, s.Subject())
	}
	return b.sign(ctx, s, Preparer, by, func(w *store.LogWriter, all []*SignOff, stamp *Stamp) error {
		s.Number, s.Prepared = 1, stamp
		if len(all) > 0 {
			s.Number = all[len(all)-1].Number + 1
		}
		entry := s.entry(actionPrepare, stamp.By, stamp.Remark)
		return w.Append(ctx, entry, body{SignOff: s.Number, Record: string(s.Text), Stamp: stamp})
	})
}

// Review puts the reviewer's name to a sign-off that still stands.
func (b *Book) Review(ctx context.Context, s *SignOff, by Signer) error {
	if void := b.Void(s); void != nil {
		return fmt.Errorf("%s is void: %s; have it prepared again", s, void[0])
	}
	if signature.SameName(by.Name, s.Prepared.By) {
		return fmt.Errorf("%s prepared %s, so it needs a second person to review it", words.Quote(by.Name), s)
	}
	return b.sign(ctx, s, Reviewer, by, func(w *store.LogWriter, all []*SignOff, stamp *Stamp) error {
		if now := numbered(all, s.Number); now != nil && now.Reviewed != nil {
			return fmt.Errorf("%s has reviewed %s already", now.Reviewed.By, s)
		}
		s.Reviewed = stamp
		return w.Append(ctx, s.entry(actionReview, stamp.By, stamp.Remark), body{SignOff: s.Number, Stamp: stamp})
	})
}

// Withdraw voids a sign-off for good, and lets its runs be pruned.
func (b *Book) Withdraw(ctx context.Context, s *SignOff, author, reason string) error {
	if s.Withdrawal != "" {
		return fmt.Errorf("%s is void already: %s", s, s.Withdrawal)
	}
	entry := s.entry(actionWithdraw, author, reason)
	if err := b.Append(ctx, entry, body{SignOff: s.Number}); err != nil {
		return err
	}
	s.Withdrawal = withdrawal(entry)
	return nil
}

func (s *SignOff) entry(action store.Action, author, reason string) *store.LogEntry {
	entry := &store.LogEntry{Action: action, Author: author, Reason: reason, What: s.String() + ": " + s.Subject()}
	for _, day := range s.Sealed() {
		entry.Runs = append(entry.Runs, day.Run.ID)
	}
	return entry
}

// Part divides some runs into those that are on a day of some sign-off, and the rest. It also returns those sign-offs.
func (b *Book) Part(runs []*history.Run) (signed, rest []*history.Run, by []*SignOff) {
	for _, run := range runs {
		covering := b.Covering(run.Date)
		if len(covering) == 0 {
			rest = append(rest, run)
			continue
		}
		signed = append(signed, run)
		by = append(by, covering...)
	}
	slices.SortFunc(by, func(a, b *SignOff) int { return a.Number - b.Number })
	return signed, rest, slices.Compact(by)
}
