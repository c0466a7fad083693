package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Log is a job's log, as it was when it was opened.
type Log struct {
	Job *job.Job
	// Entries are oldest first. If Unwritten is set, the last have no number: they
	// are edits by hand that could not be entered, for that reason.
	Entries   []*store.LogEntry
	Unwritten error
	// Faults say how the log is not as it was written.
	Faults []error

	store     *store.Store
	unentered map[*store.LogEntry][]Deed
}

// OpenLog enters what was edited by hand, if it may, and reads and verifies the log. Close it when done.
func OpenLog(ctx context.Context, j *job.Job) (_ *Log, err error) {
	l := &Log{Job: j, unentered: map[*store.LogEntry][]Deed{}}
	if l.store, err = store.Open(j.HistoryPath()); err != nil {
		return nil, err
	}
	var late []*store.LogEntry
	b := &book{ctx: ctx, job: j, seen: l.store.Reader()}
	b.unentered = func(entry *store.LogEntry, deeds []Deed) {
		late = append(late, entry)
		l.unentered[entry] = deeds
	}
	if err = b.catchUp(); err == nil && late != nil {
		l.Unwritten = WriteLog(ctx, l.store, j, func(*store.LogWriter) error { return nil })
	}
	if err == nil {
		l.Entries, l.Faults, err = l.store.CheckLog(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	if l.Unwritten != nil {
		l.Entries = append(l.Entries, late...)
	}
	return l, nil
}

// Close releases the history.
func (l *Log) Close() { l.store.Close() }

// Deeds returns what an entry did to each item. One that changed no file has none.
func (l *Log) Deeds(ctx context.Context, entry *store.LogEntry) (deeds []Deed, err error) {
	if entry.Number == 0 || entry.File == "" {
		return l.unentered[entry], nil
	}
	if err := l.store.Reader().LogBody(ctx, entry, &deeds); !errors.Is(err, store.ErrDamaged) {
		return deeds, err
	}
	return nil, nil // Faults tells of it
}

// shownHash is how much of an entry's hash people are given to note down.
const shownHash = 32

// ShortHash is the start of an entry's hash, which is enough for CheckReaches.
func ShortHash(hash string) string { return hash[:min(len(hash), shownHash)] }

// DescribeLog counts the entries of a log, and gives the hash of the last. It is empty if there are none.
func DescribeLog(entries []*store.LogEntry) string {
	for at, last := range slices.Backward(entries) {
		if n := at + 1; last.Number != 0 {
			return words.Count(n, "entry") + ", up to " + ShortHash(last.Hash)
		}
	}
	return ""
}

// CheckReaches fails unless one of a log's entries has a hash that was noted down elsewhere.
// Nothing inside a history can show that its log was written anew, or cut short with care.
func CheckReaches(entries []*store.LogEntry, hash string) error {
	if len(hash) < shownHash {
		return fmt.Errorf("%s is too short for the hash of an entry; give all %d digits", words.Quote(hash), shownHash)
	}
	if !slices.ContainsFunc(entries, func(e *store.LogEntry) bool { return strings.HasPrefix(e.Hash, hash) }) {
		return fmt.Errorf("the log has no entry with the hash %s, so it is not the one that had it; "+
			"restore the history from a backup", hash)
	}
	return nil
}

// Actions returns those that the log has, or that this release may enter.
func (l *Log) Actions() []string {
	actions := []store.Action{
		actionFound, actionEdit, actionRemove, actionUndo, actionRedo, actionSubmit, actionApprove, actionReject,
		actionJob, store.ActionRun, store.ActionPrune, "owner", "comment",
	}
	for _, own := range lists {
		actions = append(actions, own.action())
	}
	for _, entry := range l.Entries {
		actions = append(actions, entry.Action)
	}
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = string(action)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Filter picks from a log. The zero Filter picks every entry.
type Filter struct {
	Actions []string
	Author  string
	// From and To are dates, on the user's clock.
	From, To time.Time
	Numbers  []int
	// Outside keeps only what was not done through tieout here.
	Outside bool
	// ID is the start of an item's, and Text is anything that an entry or an item says. Either gives Details.
	ID, Text string
	// Details asks for a row for each item of an entry.
	Details bool
	// Last, unless 0, is the most rows to keep.
	Last int
}

// Detailed reports whether the rows are those of items.
func (f Filter) Detailed() bool { return f.Details || f.ID != "" || f.Text != "" || f.Numbers != nil }

// Row is an entry, or what it did to one item.
type Row struct {
	*store.LogEntry
	Deed *Deed
}

// Did is the action of the row. That of an undo, a redo or a list that was found says more than an item's own.
func (r Row) Did() store.Action {
	if r.Deed == nil || slices.Contains([]store.Action{actionUndo, actionRedo, actionFound, actionSubmit}, r.Action) {
		return r.Action
	}
	return r.Deed.Action
}

// Rows returns those that a filter picks, oldest first.
func (l *Log) Rows(ctx context.Context, f Filter) (rows []Row, err error) {
	f.Text = strings.ToLower(f.Text)
	for _, entry := range l.Entries {
		if !f.admitsEntry(entry) {
			continue
		}
		var deeds []Deed
		// An entry of many items may hide another action among them.
		if f.Detailed() || f.Actions != nil && entry.Items > 1 {
			if deeds, err = l.Deeds(ctx, entry); err != nil {
				return nil, err
			}
		}
		rows = f.appendRows(rows, entry, deeds)
	}
	if f.Last > 0 {
		rows = rows[max(0, len(rows)-f.Last):]
	}
	return rows, nil
}

func (f Filter) appendRows(rows []Row, entry *store.LogEntry, deeds []Deed) []Row {
	whole := Row{LogEntry: entry}
	if deeds == nil && f.admits(whole) {
		return append(rows, whole)
	}
	for i := range deeds {
		switch row := (Row{entry, &deeds[i]}); {
		case !f.admits(row):
		case f.Detailed():
			rows = append(rows, row)
		default:
			return append(rows, whole)
		}
	}
	return rows
}

func (f Filter) admitsEntry(e *store.LogEntry) bool {
	day := words.Day(e.At.Local())
	if e.Number == 0 {
		day = words.Day(time.Now())
	}
	return !day.Before(f.From) && (f.To.IsZero() || !day.After(f.To)) &&
		(f.Author == "" || signature.SameName(f.Author, e.Author)) &&
		(f.Numbers == nil || slices.Contains(f.Numbers, e.Number)) &&
		(!f.Outside || e.Outside)
}

func (f Filter) admits(r Row) bool {
	if f.Actions != nil && !slices.Contains(f.Actions, string(r.Did())) {
		return false
	}
	if f.ID != "" && (r.Deed == nil || !strings.HasPrefix(r.Deed.ID, f.ID)) {
		return false
	}
	if f.Text == "" {
		return true
	}
	texts := []string{r.What, r.Reason, r.Author}
	if d := r.Deed; d != nil {
		texts = []string{d.What(), d.Reason, d.Before, d.After, r.Author, r.OwnReason()}
	}
	return strings.Contains(strings.ToLower(strings.Join(texts, "\n")), f.Text)
}

// OwnReason says why the row's action was taken. Where an item was written, that is the item's reason.
func (r Row) OwnReason() string {
	if r.Deed == nil || r.Deed.ID == JobID || !writes(r.Action) {
		return r.Reason
	}
	if !writes(r.Deed.Action) {
		return ""
	}
	return r.Deed.Reason
}
