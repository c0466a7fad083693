// Package audit keeps account of what is decided in a job. Every edit of the job or
// of its lists goes through it into the log, and it says what waits for a second person.
package audit

import (
	"context"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// The lists of a job.
var (
	Suppressions = &List[suppress.Entry]{
		Format: suppress.List,
		Path:   (*job.Job).ListPath,
		Action: "tag",
		Idle:   func(j *job.Job, e *suppress.Entry) bool { return e.FollowsUp() || j.Allowed.LeavesOpen(e.Verdict) },
		Other:  followUpAction,
	}
	Choices = &List[choices.Choice]{Format: choices.List, Path: (*job.Job).ChoicesPath, Action: "choice"}
	Matches = &List[matches.Entry]{
		Format:   matches.List,
		Path:     (*job.Job).MatchesPath,
		Action:   "match",
		Other:    partAction,
		Compared: true,
	}
)

// lists have their edits logged and their items approved. Runs keep them, and sign-offs are bound to them.
var lists = []list{Suppressions, Choices, Matches}

func partAction(e *matches.Entry) store.Action {
	if e.Apart {
		return "part"
	}
	return ""
}

func followUpAction(e *suppress.Entry) store.Action {
	if !e.FollowsUp() {
		return ""
	}
	what, _ := e.Says()
	return store.Action(what)
}

// List is one of a job's lists.
type List[T any] struct {
	Format *yamllist.Format[T]
	Path   func(*job.Job) string
	// Action is what the log calls adding an item. Other, if set, may call that of some item otherwise.
	Action store.Action
	Other  func(*T) store.Action
	// Idle, if set, reports whether an item decides nothing, and so needs no approval.
	Idle func(*job.Job, *T) bool
	// Compared is set if the sources must be compared again once an item is approved.
	Compared bool
}

// list is a List of any type.
type list interface {
	name() string
	path(*job.Job) string
	action() store.Action
	// items reads those that need approval.
	items(*job.Job) ([]*Item, error)
	// mark is a decision on some of them.
	mark(b *book, d *decision, marks []mark) error
	// inForce reads those of a text that have their effect.
	inForce(j *job.Job, text []byte) ([]Decision, error)
	// outside says how the list came from one text to another. known may hold its items.
	outside(j *job.Job, before, after []byte, known any) (entry *store.LogEntry, deeds []Deed, err error)
}

func (l *List[T]) name() string           { return l.Format.Field }
func (l *List[T]) action() store.Action   { return l.Action }
func (l *List[T]) path(j *job.Job) string { return l.Path(j) }

// Load reads the list, and gives each item its standing. A job that has no file has no items.
func (l *List[T]) Load(j *job.Job) ([]*T, error) {
	if j.Path == "" {
		return nil, nil
	}
	items, err := l.Format.Load(l.Path(j))
	l.judge(j, items)
	return items, err
}

func (l *List[T]) judge(j *job.Job, items []*T) {
	l.Format.Judge(items, j.Policy(), func(item *T) bool { return l.Needs(j, item) })
}

// Needs reports whether an item has no effect in a job until it is approved.
func (l *List[T]) Needs(j *job.Job, item *T) bool {
	return j.Approval.Required() && (l.Idle == nil || !l.Idle(j, item))
}

// Edit changes the list and enters that in the log. It returns the items after it, and the change that undoes it.
func (l *List[T]) Edit(j *job.Job, change yamllist.Change[T], by Editor) ([]*T, yamllist.Change[T], error) {
	if j.Policy().Signed() {
		p := &preparer{by: by, job: j}
		defer p.close()
		change.Submit = func(item *T) approval.Record {
			if !l.Needs(j, item) {
				return l.Format.Parts(item).Written.Record()
			}
			return p.submit(l.Format.Decision(item))
		}
	}
	var edited yamllist.Edited[T]
	err := by.writeKnowing(context.Background(), j, change.Known, func(b *book) (err error) {
		edited, err = l.save(b, change, by.Signature, store.LogEntry{Action: by.retraces, Reason: change.Why})
		return err
	})
	if err != nil {
		return nil, edited.Undo, err
	}
	l.judge(j, edited.Items)
	return edited.Items, edited.Undo, nil
}

// save makes a change and enters it. What the given entry leaves empty is told from the change.
func (l *List[T]) save(
	b *book,
	change yamllist.Change[T],
	by yamllist.Signature,
	entry store.LogEntry,
) (yamllist.Edited[T], error) {
	by.Answerable = b.job.Approval.Required()
	// Someone may have saved it in an editor since the book was opened.
	var unlogged error
	path := l.Path(b.job)
	disk := yamllist.DiskFor(path)
	defer disk.Close()
	edited, err := l.Format.Save(path, disk, change, by, func(text []byte) { unlogged = b.catchUpList(l, text) })
	if err != nil {
		return edited, err
	}
	b.saved = true
	if unlogged != nil {
		return edited, unlogged
	}
	deeds := l.deeds(edited.Old, edited.Items)
	entry.Author = by.Author
	l.tell(&entry, deeds)
	return edited, b.enter(&entry, l.name(), edited.After, deeds)
}

func (l *List[T]) outside(j *job.Job, before, after []byte, known any) (*store.LogEntry, []Deed, error) {
	own, _ := known.([]*T)
	items, err := l.Format.ParseKnowing(l.Path(j), after, own)
	if err != nil {
		return nil, nil, err
	}
	old, _ := l.Format.ParseKnowing(l.Path(j), before, items) // if this release cannot read it, all is new
	deeds := l.deeds(old, items)
	entry := &store.LogEntry{}
	l.tell(entry, deeds)
	return entry, deeds, nil
}
