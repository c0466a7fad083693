package audit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Item is a decision that needs approval, whether or not it has that yet.
type Item struct {
	// Kind is what one such is called, as in "suppression".
	Kind string
	yamllist.Told
	// By names those who prepared it, and Date is when they last did. Either may be unknown.
	By   string
	Date time.Time
	approval.Standing
	// Decision returns all that an approval of it is bound to.
	Decision func() approval.Decision

	// Entry is set for a suppression. Changed is set for a change of the job, and has the
	// lines that it loses after a minus, and those that it gains after a plus.
	Entry   *suppress.Entry
	Changed []string
	// Compared is set if the sources must be compared again once it is decided on.
	Compared bool

	// list is nil for the job. id is the list's own for the item.
	list list
	id   string
}

// fingerprintLength is how much of a digest people are shown.
const fingerprintLength = 16

// Fingerprint names the item as it is now. Any edit gives it another.
func (i *Item) Fingerprint() string {
	return signature.Digest(i.Decision().Content)[:fingerprintLength]
}

// Line says what the item is.
func (i *Item) Line() string {
	parts := []string{i.ID, i.About, strings.Trim(i.Says+": "+i.Reason, ": ")}
	return strings.TrimSpace(strings.Join(parts, "  "))
}

// Brief says how the item stands.
func (i *Item) Brief() string {
	switch {
	case i.State != approval.Waiting:
		return i.Describe()
	case i.By == "":
		return "not submitted"
	case i.Void != nil:
		return "waiting, since " + i.Void.Error()
	}
	return "waiting"
}

// Items returns all that needs approval in a job, given its suppressions. A change of the job comes first.
func Items(j *job.Job, entries []*suppress.Entry) ([]*Item, error) {
	if !j.Approval.Required() {
		return nil, nil
	}
	items, err := besideSuppressions(j)
	return append(items, Suppressions.itemsOf(entries)...), err
}

func besideSuppressions(j *job.Job) ([]*Item, error) {
	items := jobItems(j)
	for _, l := range lists {
		if l == Suppressions {
			continue
		}
		more, err := l.items(j)
		if err != nil {
			return items, err
		}
		items = append(items, more...)
	}
	return items, nil
}

func jobItems(j *job.Job) []*Item {
	item := &Item{Kind: "job", Told: yamllist.Told{ID: JobID}, Compared: true}
	d, approved := j.LastApproved()
	switch change := j.Waiting; {
	case change != nil:
		d = change.Decision
		item.Standing = change.Standing
		item.About = strings.Join(change.Loosenings, "; ")
		item.Reason = change.Reason
		item.Changed = changedLines(change.Before, change.After)
	case approved:
		item.Standing = approval.Standing{State: approval.Approved, Stamp: d.Approved}
		item.About = "its last change that needed approval"
	default:
		return nil
	}
	item.Decision = func() approval.Decision { return d }
	if !d.Unclaimed {
		item.By = words.List(d.Preparers)
	}
	return []*Item{item}
}

func (l *List[T]) items(j *job.Job) ([]*Item, error) {
	all, err := l.Load(j)
	return l.itemsOf(all), err
}

func (l *List[T]) itemsOf(all []*T) (items []*Item) {
	f := l.Format
	for _, own := range all {
		parts := f.Parts(own)
		item := &Item{Kind: f.Noun, Standing: parts.Written.Standing(), Compared: l.Compared, list: l, id: *parts.ID}
		if item.State == approval.Unneeded {
			continue
		}
		item.Told = f.Tell(own)
		item.By, item.Date = parts.Written.By(*parts.Author), *parts.Date
		item.Decision = func() approval.Decision { return f.Decision(own) }
		item.Entry, _ = any(own).(*suppress.Entry)
		items = append(items, item)
	}
	return items
}

// Held returns those of some items that have no effect: they wait, or were rejected.
func Held(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return item.State.InForce() })
}

// Tally counts what needs approval in a job. It is zero for a job that requires none.
type Tally struct {
	Required bool
	// Signed is set if the job lists approvers, and so a name is more than a claim.
	Signed                      bool
	Approved, Waiting, Rejected int

	job string
	// kinds are those of what is held, in order, and held counts that.
	kinds []string
	held  map[heldKind]int
}

type heldKind struct {
	kind  string
	state approval.State
}

// Count adds up what needs approval in a job, given its suppressions.
func Count(j *job.Job, entries []*suppress.Entry) Tally {
	if !j.Approval.Required() {
		return Tally{}
	}
	t := Tally{Required: true, Signed: len(j.Approval.Approvers) > 0, job: j.Name(), held: map[heldKind]int{}}
	for _, entry := range entries {
		t.add(suppress.List.Noun, entry.Standing().State)
	}
	items, _ := besideSuppressions(j) // whatever uses a list that cannot be read says so
	for _, item := range items {
		t.add(item.Kind, item.State)
	}
	return t
}

func (t *Tally) add(kind string, state approval.State) {
	switch state {
	case approval.Unneeded:
		return
	case approval.Approved:
		t.Approved++
		return
	case approval.Waiting:
		t.Waiting++
	case approval.Rejected:
		t.Rejected++
	}
	if !slices.Contains(t.kinds, kind) {
		t.kinds = append(t.kinds, kind)
	}
	t.held[heldKind{kind, state}]++
}

// The causes of the tally's notes.
const (
	WaitingCause  note.Cause = "waiting-for-approval"
	rejectedCause note.Cause = "rejected"
)

// Notes tell of what has no effect.
func (t Tally) Notes() (notes []note.Note) {
	if n := t.Waiting; n > 0 {
		notes = append(notes, note.Warn(WaitingCause, "%s %s for approval, and %s no effect yet; see tieout approvals %s",
			t.describe(approval.Waiting), words.Pick(n, "waits", "wait"), words.Pick(n, "has", "have"), t.job))
	}
	if n := t.Rejected; n > 0 {
		notes = append(notes, note.Warn(rejectedCause, "%s %s rejected, and %s no effect; see tieout approvals %s",
			t.describe(approval.Rejected), words.Pick(n, "was", "were"), words.Pick(n, "has", "have"), t.job))
	}
	return notes
}

func (t Tally) describe(state approval.State) string {
	var parts []string
	for _, kind := range t.kinds {
		if n := t.held[heldKind{kind, state}]; n > 0 {
			parts = append(parts, countKind(n, kind))
		}
	}
	return words.List(parts)
}

func countKind(n int, kind string) string {
	if kind == JobID {
		return "a change of the job"
	}
	return words.Count(n, kind)
}

// Describe counts some items by their kinds, as in "2 suppressions and 1 choice".
func Describe(items []*Item) string {
	t := Tally{held: map[heldKind]int{}}
	for _, item := range items {
		t.add(item.Kind, approval.Waiting)
	}
	return t.describe(approval.Waiting)
}

// Summary is the tally in a line, with what its names prove. It is empty unless approval is required.
func (t Tally) Summary() string {
	if !t.Required {
		return ""
	}
	text := fmt.Sprintf("%s approved, %s waiting", words.Number(t.Approved), words.Number(t.Waiting))
	if t.Rejected > 0 {
		text += ", " + words.Number(t.Rejected) + " rejected"
	}
	return text + "; " + t.Caveat()
}

// Caveat says what the names of preparers and approvers prove.
func (t Tally) Caveat() string {
	if t.Signed {
		return "each decision is signed by two approvers, and other names are only claims"
	}
	return "a name is only a claim, since nothing is signed"
}
