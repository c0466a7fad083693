package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// decision is what someone does to some items.
type decision struct {
	action store.Action
	by     Editor
	reason string
}

// mark is that, done to one.
type mark struct {
	item *Item
	approval.Mark
}

// Decider is Approve, Reject or Submit.
type Decider func(ctx context.Context, j *job.Job, items []*Item, by Editor, reason string) error

// Approve gives some items their effect, provided that they are still as they were seen.
func Approve(ctx context.Context, j *job.Job, items []*Item, by Editor, remark string) error {
	return (&decision{actionApprove, by, remark}).stamp(ctx, j, items, approval.Approved)
}

// Reject is Approve for items that are to have no effect, even if they were approved before.
func Reject(ctx context.Context, j *job.Job, items []*Item, by Editor, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("a rejection needs a reason; say what is wrong, so that it can be put right")
	}
	return (&decision{actionReject, by, reason}).stamp(ctx, j, items, approval.Rejected)
}

// Submit puts a person's name to some items that they wrote or edited by hand, and their key if the job lists any.
func Submit(ctx context.Context, j *job.Job, items []*Item, by Editor, reason string) error {
	return (&decision{actionSubmit, by, reason}).stamp(ctx, j, items, approval.Submitted)
}

func (d *decision) stamp(ctx context.Context, j *job.Job, items []*Item, state approval.State) error {
	// The job may have got other approvers since it was read.
	j, err := job.LoadToDecide(j.Path)
	if err != nil {
		return err
	}
	policy := j.Policy()
	pen, err := policy.Approvers.Pen(d.by.Author, d.by.Keys)
	if err != nil {
		return err
	}
	defer pen.Close()
	return d.make(ctx, j, items, func(of approval.Decision) (approval.Record, error) {
		switch {
		case state != approval.Submitted:
			return policy.Decide(of, state, pen, d.by.Date, d.reason)
		case policy.Judge(of).State == approval.Approved:
			return of.Record, errors.New("it has not changed since it was approved")
		}
		return policy.Submit(of, pen, d.by.Date)
	})
}

// make gives each item a new record. All are made before any is written, since a key may take its time.
func (d *decision) make(
	ctx context.Context,
	j *job.Job,
	items []*Item,
	record func(approval.Decision) (approval.Record, error),
) error {
	if err := NeedApproval(j); err != nil {
		return err
	}
	marks := map[list][]mark{}
	for _, item := range items {
		if err := ctx.Err(); err != nil {
			return err
		}
		of := item.Decision()
		m := mark{item, approval.Mark{ID: item.id, Content: signature.Digest(of.Content), Rejected: of.Rejected}}
		var err error
		if item.list == nil && item.State == approval.Approved {
			err = errors.New("it is in force; to take it back, edit the job")
		} else {
			m.Record, err = record(of)
		}
		if err != nil {
			return item.refusal(j, err)
		}
		marks[item.list] = append(marks[item.list], m)
	}
	return d.by.write(ctx, j, func(b *book) error { return d.write(b, marks) })
}

// NeedApproval fails for a job that has nothing to approve, ever.
func NeedApproval(j *job.Job) error {
	if j.Approval.Required() {
		return nil
	}
	return fmt.Errorf("%s: this job needs no approvals; to ask for them, add approval: required", j.Path)
}

func (i *Item) refusal(j *job.Job, err error) error {
	name := i.Kind + " " + i.ID
	if i.list == nil {
		name = "the change of the job"
	}
	if errors.Is(err, approval.ErrUnclaimed) {
		return fmt.Errorf("%s: %w; whoever wrote it must first run tieout submit %s %s", name, err, j.Name(), i.ID)
	}
	if errors.Is(err, approval.ErrUnsigned) {
		return fmt.Errorf("%s: %w; another of them must first run tieout submit %s %s", name, err, j.Name(), i.ID)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// write saves the marks, a file at a time. The job's is last, since it may name other approvers.
func (d *decision) write(b *book, marks map[list][]mark) error {
	done := 0
	var theJob list // its marks are under no list
	for _, l := range append(slices.Clip(lists), theJob) {
		if marks[l] == nil {
			continue
		}
		var err error
		if l == theJob {
			err = d.markJob(b, marks[l][0])
		} else {
			err = l.mark(b, d, marks[l])
		}
		if err != nil && done > 0 {
			b.partly = fmt.Errorf("%w; the %s before it went through", err, words.Count(done, "decision"))
			return nil
		}
		if err != nil {
			return err
		}
		done += len(marks[l])
	}
	return nil
}

func (l *List[T]) mark(b *book, d *decision, marks []mark) error {
	var change yamllist.Change[T]
	for _, m := range marks {
		change.Marks = append(change.Marks, m.Mark)
	}
	_, err := l.save(b, change, d.by.Signature, store.LogEntry{Action: d.action, Reason: d.reason})
	return err
}

func (d *decision) markJob(b *book, m mark) error {
	if err := b.job.Mark(m.Mark, d.reason); err != nil {
		return err
	}
	b.saved = true
	now, err := job.LoadToDecide(b.job.Path)
	if err != nil {
		return err
	}
	entry := &store.LogEntry{Action: d.action, Author: d.by.Author, What: "the job: " + m.item.About, Reason: d.reason}
	deed := deedOfLines(entry, m.item.Changed)
	deed.Author = m.item.By
	if err := b.keepRecord(now); err != nil {
		return err
	}
	text, _ := now.Basis()
	return b.enter(entry, basisFile, text, []Deed{deed})
}

// CheckDecider fails if a person cannot approve the item.
func (i *Item) CheckDecider(name string) error {
	err := i.Decision().CheckDecider(name)
	if err == nil && errors.Is(i.Void, approval.ErrUnsigned) {
		return i.Void
	}
	return err
}

// Unsubmitted reports whether the item waits for someone to put their name to it, or their key.
func (i *Item) Unsubmitted() bool {
	return i.State == approval.Waiting && (i.By == "" || errors.Is(i.Void, approval.ErrUnsigned))
}

// Decidable parts some items into those that a person can approve, and the rest.
func Decidable(items []*Item, name string) (can, cannot []*Item) {
	for _, item := range items {
		if item.CheckDecider(name) == nil {
			can = append(can, item)
		} else {
			cannot = append(cannot, item)
		}
	}
	return can, cannot
}
