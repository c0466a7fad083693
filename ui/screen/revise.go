package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Revision is an edit of the job.
type Revision struct {
	// What names it for undo, and Did tells that it was made.
	What, Did string
	Edit      job.Edit
	// Propose, if set, takes the place of Edit, for one that is tried in a way of its own.
	Propose func(context.Context, *review.Review) (*review.Proposal, error)
	// Took, if set, reports whether the edit had its effect: a flag may overrule the job.
	Took func(after *review.Review) bool
	// Weigh, if set, is the preview. It runs in the background. An edit that it
	// finds alarming is not saved by a key that was pressed before it was shown.
	Weigh func(after *review.Review) (preview []draw.Line, alarming bool)
}

// typingPause lets a burst of typing end before the sources are compared again.
const typingPause = 40 * time.Millisecond

// reviser tries what a form says on the real sources, and then writes it to the job.
type reviser struct {
	host   Host
	review *review.Review
	form   *dialog.Form
	plan   func() (*Revision, error)

	revision *Revision
	problem  error
	proposal func() (*review.Proposal, error)
	cancel   context.CancelFunc
	// weighed is what the revision's Weigh said, once it has been shown.
	weighed []draw.Line
	// shown is the proposal in the preview, once nothing in the background reads it.
	shown *review.Proposal
}

// Revise opens a form that edits the job. plan reads its fields, and returns nil
// if they change nothing. Every change is previewed by comparing the sources again.
func Revise(host Host, r *review.Review, form *dialog.Form, plan func() (*Revision, error)) {
	if !Revisable(host, r) {
		return
	}
	v := &reviser{host: host, review: r, form: form, plan: plan, cancel: func() {}}
	changed := form.Changed
	form.Changed = func(field *dialog.Field) {
		if changed != nil {
			changed(field)
		}
		v.preview()
	}
	form.Submit = v.submit
	form.Cancelled = func() { v.cancel() }
	v.preview()
	host.Open(form)
}

// Revisable reports whether the job of a review can be edited. If not, it says why.
func Revisable(host Host, r *review.Review) bool {
	if r.Run != nil {
		host.Say("A recorded run never changes. " +
			"To change how the sources are compared, open the job with: tieout " + r.Job.Name())
		return false
	}
	err := r.Job.Repeatable()
	if err != nil {
		host.Say("The job cannot be changed, as " + err.Error() + ".")
	}
	return err == nil
}

// Save writes a revision with no preview.
func (e *Revision) Save(host Host) {
	host.Edit(Edit{Apply: func(r *review.Review) (*review.Review, string, error) {
		p, err := e.propose(context.Background(), r)
		return e.commit(r, p, err)
	}})
}

// commit writes the revision's proposal, unless trying it failed.
func (e *Revision) commit(r *review.Review, p *review.Proposal, err error) (*review.Review, string, error) {
	var next *review.Review
	if err == nil {
		next, err = r.Commit(review.Edit{What: e.What, Job: p})
	}
	if err != nil {
		return nil, "", fmt.Errorf("the %s was not saved: %w", e.What, err)
	}
	now, before := words.Number(next.Outcome.Open), words.Number(r.Outcome.Open)
	return next, fmt.Sprintf("%s: %s open, %s before.%s", e.Did, now, before, e.otherKey(r, next)), nil
}

// otherKey tells of a key that was found because the one before is gone.
func (e *Revision) otherKey(before, after *review.Review) string {
	key := after.Result.KeyNames()
	if e.Propose == nil || len(key) == 0 || slices.Equal(key, before.Result.KeyNames()) {
		return ""
	}
	return " The key " + words.QuoteAll(key) + " was found."
}

func (v *reviser) preview() {
	v.cancel()
	v.weighed = nil
	// Each key that is typed compares again, so these cannot wait for the form to close.
	if v.shown != nil {
		v.shown.Discard()
		v.shown = nil
	}
	v.revision, v.problem = v.plan()
	if v.problem != nil || v.revision == nil {
		v.show(nil)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	revision := v.revision
	proposal := sync.OnceValues(func() (*review.Proposal, error) { return revision.propose(ctx, v.review) })
	v.proposal, v.cancel = proposal, cancel
	v.form.Preview = []draw.Line{draw.Text(theme.Muted, "Comparing again…")}
	v.host.Go(func() func() {
		select {
		case <-ctx.Done():
			return func() {}
		case <-time.After(typingPause):
		}
		p, err := proposal()
		var weighed []draw.Line
		if err == nil && revision.Weigh != nil {
			weighed, _ = revision.Weigh(p.After)
		}
		return func() {
			if ctx.Err() == nil {
				v.problem = err
				v.weighed = weighed
				v.shown = p
				v.show(p)
			} else if p != nil {
				p.Discard()
			}
		}
	})
}

func (e *Revision) propose(ctx context.Context, r *review.Review) (*review.Proposal, error) {
	if e.Propose != nil {
		return e.Propose(ctx, r)
	}
	p, err := r.Propose(ctx, e.Edit, new(table.Progress))
	if err == nil && e.Took != nil && !e.Took(p.After) {
		p.Discard()
		return nil, errors.New("a flag on the command line overrules this; start tieout without it")
	}
	return p, err
}

func (v *reviser) show(p *review.Proposal) {
	switch {
	case v.problem != nil:
		v.form.Preview = []draw.Line{draw.Text(theme.Warning, "! "+v.problem.Error())}
	case v.weighed != nil:
		v.form.Preview = v.weighed
	case p == nil:
		v.form.Preview = figures(v.review, v.review)
	default:
		where := draw.Text(
			theme.Muted,
			"It is written to "+p.After.Job.Path+"; u undoes it."+v.revision.otherKey(v.review, p.After),
		)
		v.form.Preview = append(figures(v.review, p.After), where)
	}
}

// figures draws a review's figures, and what an edit makes of them.
func figures(before, after *review.Review) []draw.Line {
	of := func(r *review.Review) []string {
		cells := r.Result.Cells
		return []string{
			words.Number(r.Outcome.Open),
			words.Number(r.Outcome.Explained),
			words.Number(r.Result.Rows.Paired),
			cells.Paired().String(),
			cells.Overall().String(),
		}
	}
	rows := [][]draw.Line{
		grid.Headings("", "open", "explained", "rows paired", "paired", "overall"),
		grid.Headings("now"),
		grid.Headings("after"),
	}
	now, then := of(before), of(after)
	for i := range now {
		style := theme.Strong
		if now[i] == then[i] {
			style = theme.Muted
		}
		rows[1] = append(rows[1], draw.Text(theme.Plain, now[i]))
		rows[2] = append(rows[2], draw.Text(style, then[i]))
	}
	if before == after {
		rows = rows[:2]
	}
	return grid.Figures(rows, 1, dialog.Width-draw.FrameWidth)
}

func (v *reviser) submit() error {
	if v.problem != nil || v.revision == nil {
		return v.problem
	}
	revision, proposal := v.revision, v.proposal
	unseen := revision.Weigh != nil && v.weighed == nil
	v.host.Edit(Edit{
		Apply: func(r *review.Review) (*review.Review, string, error) {
			p, err := proposal()
			if r.Job != v.review.Job { // an edit before this one has saved the job
				p, err = revision.propose(context.Background(), r)
			}
			if err == nil && unseen {
				if _, alarming := revision.Weigh(p.After); alarming {
					err = errors.New("its preview has a warning; read it, and press enter again")
				}
			}
			return revision.commit(r, p, err)
		},
		Done: ReopenOnFailure(v.host, v.form),
	})
	return nil
}
