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
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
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
	// Tables, of many, are those that it is for, or nil for all.
	Tables []string
	// Propose, if set, takes the place of Edit, for one that is tried in a way of its own.
	Propose func(context.Context, *tableset.Set, *table.Progress) (*tableset.Proposal, error)
	// Took, if set, reports whether the edit of one table had its effect: a flag may overrule the job.
	Took func(after *review.Review) bool
	// Weigh, if set, is the preview. It runs in the background. An edit that it
	// finds alarming is not saved by a key that was pressed before it was shown.
	Weigh func(after *tableset.Set) (preview []draw.Line, alarming bool)
	// Then, if set, is called once it is saved, and the screens show that.
	Then func()
}

// typingPause lets a burst of typing end before the sources are compared again.
const typingPause = 40 * time.Millisecond

// Tick is how often progress is drawn again.
const Tick = 80 * time.Millisecond

const comparingAgain = "Comparing again"

// reviser tries what a form says on the real sources, and then writes it to the job.
type reviser struct {
	host Host
	set  *tableset.Set
	form *dialog.Form
	plan func() (*Revision, error)

	revision *Revision
	problem  error
	proposal func() (*tableset.Proposal, error)
	progress *table.Progress
	cancel   context.CancelFunc
	// weighed is what the revision's Weigh said, once it has been shown.
	weighed []draw.Line
	// shown is the proposal in the preview, once nothing in the background reads it.
	shown  *tableset.Proposal
	doubts []doubt
}

// Revise opens a form that edits the job. plan reads its fields, and returns nil
// if they change nothing. Every change is previewed by comparing the sources again.
func Revise(host Host, r *review.Review, form *dialog.Form, plan func() (*Revision, error)) {
	ReviseSet(host, tableset.Of(r), form, plan)
}

// ReviseSet is Revise for any number of tables.
func ReviseSet(host Host, s *tableset.Set, form *dialog.Form, plan func() (*Revision, error)) {
	if !SetRevisable(host, s) {
		return
	}
	v := &reviser{host: host, set: s, form: form, plan: plan, cancel: func() {}}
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
func Revisable(host Host, r *review.Review) bool { return SetRevisable(host, tableset.Of(r)) }

// SetRevisable is Revisable for any number of tables.
func SetRevisable(host Host, s *tableset.Set) bool {
	if s.Run != nil {
		host.Say("A recorded run never changes. " +
			"To change how the sources are compared, open the job with: tieout " + s.Job.Name())
		return false
	}
	if r := s.One(); r != nil && r.Result.Lone() {
		host.Say("Fewer than two sources have this table, so it has no settings. On the list, t tags it and x skips it.")
		return false
	}
	err := s.Job.Repeatable()
	if err != nil {
		host.Say("The job cannot be changed, as " + err.Error() + ".")
	}
	return err == nil
}

// Save writes a revision with no preview.
func (e *Revision) Save(host Host) {
	host.Edit(Edit{
		Doing: comparingAgain,
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			p, err := e.propose(ctx, s, progress)
			return e.commit(s, p, err)
		},
		Done: e.done,
	})
}

func (e *Revision) done(err error) {
	if err == nil && e.Then != nil {
		e.Then()
	}
}

// commit writes the revision's proposal, unless trying it failed.
func (e *Revision) commit(s *tableset.Set, p *tableset.Proposal, err error) (*tableset.Set, string, error) {
	var next *tableset.Set
	if err == nil {
		next, err = p.CommitAfter(s, e.What)
	}
	if err != nil {
		return nil, "", fmt.Errorf("the %s was not saved: %w", e.What, err)
	}
	if next.Job.Waiting != nil {
		return next, "The " + e.What + " is saved in the job, and waits for approval.", nil
	}
	return next, e.Did + ": " + OpenNow(s, next) + e.otherKey(s, next), nil
}

// OpenNow tells how many differences are open, and were. It does not pass over tables that failed.
func OpenNow(before, after *tableset.Set) string {
	now := after.Figures()
	text := fmt.Sprintf("%s open, %s before", words.Number(now.Open), words.Number(before.Figures().Open))
	if n := now.Tables[suppress.Failed]; n > 0 {
		text += "; " + words.Count(n, "table") + " could not be compared"
	}
	return text + "."
}

// otherKey tells of a key that was found because the one before is gone.
func (e *Revision) otherKey(before, after *tableset.Set) string {
	if e.Propose == nil || before.One() == nil {
		return ""
	}
	key := after.One().Result.KeyNames()
	if len(key) == 0 || slices.Equal(key, before.One().Result.KeyNames()) {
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
	v.revision = v.answered(v.revision)
	if v.problem != nil || v.revision == nil {
		v.show(nil)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	revision := v.revision
	progress := new(table.Progress)
	proposal := sync.OnceValues(func() (*tableset.Proposal, error) { return revision.propose(ctx, v.set, progress) })
	v.proposal, v.progress, v.cancel = proposal, progress, cancel
	trying, tried := context.WithCancel(ctx)
	defer v.showProgress(trying)
	v.host.Go(func() func() {
		defer tried()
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
				v.problem = v.raise(err)
				v.weighed = weighed
				v.shown = p
				v.show(p)
			} else if p != nil {
				p.Discard()
			}
		}
	})
}

// showProgress keeps the preview up to date for as long as the revision is being tried.
func (v *reviser) showProgress(trying context.Context) {
	v.form.Preview = []draw.Line{draw.Text(theme.Muted, comparingAgain+"… "+v.progress.Megabytes())}
	v.host.Go(func() func() {
		select {
		case <-trying.Done():
		case <-time.After(Tick):
		}
		return func() {
			if trying.Err() == nil {
				v.showProgress(trying)
			}
		}
	})
}

func (e *Revision) propose(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Proposal, error) {
	if e.Propose != nil {
		return e.Propose(ctx, s, progress)
	}
	p, err := s.Propose(ctx, e.Edit, e.Tables, progress)
	if err == nil && e.Took != nil && !e.Took(p.After.One()) {
		p.Discard()
		return nil, errors.New("a flag on the command line overrules this; start tieout without it")
	}
	return p, err
}

func (v *reviser) show(p *tableset.Proposal) {
	switch {
	case v.problem != nil:
		v.form.Preview = []draw.Line{draw.Text(theme.Warning, "! "+v.problem.Error())}
	case v.weighed != nil:
		v.form.Preview = v.weighed
	case p == nil:
		v.form.Preview = figures(v.set, v.set)
	default:
		where := draw.Text(
			theme.Muted,
			"It is written to "+p.After.Job.Path+"; u undoes it."+v.revision.otherKey(v.set, p.After),
		)
		v.form.Preview = append(figures(v.set, p.After), where)
	}
}

// figures draws a set's figures, and what an edit makes of them.
func figures(before, after *tableset.Set) []draw.Line {
	of := func(s *tableset.Set) []string {
		f := s.Figures()
		return []string{
			words.Number(f.Open),
			words.Number(f.Explained),
			words.Number(f.Rows.Paired),
			f.Cells.Paired().String(),
			f.Cells.Overall().String(),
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
	revision, proposal, cancel := v.revision, v.proposal, v.cancel
	unseen := revision.Weigh != nil && v.weighed == nil
	v.host.Edit(Edit{
		Doing: comparingAgain,
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			defer context.AfterFunc(ctx, cancel)()
			p, err := proposal()
			if s.Job != v.set.Job { // an edit before this one has saved the job
				p, err = revision.propose(ctx, s, progress)
			}
			if err == nil {
				err = ctx.Err()
			}
			if err == nil && unseen {
				if _, alarming := revision.Weigh(p.After); alarming {
					err = errors.New("its preview has a warning; read it, and press enter again")
				}
			}
			return revision.commit(s, p, err)
		},
		Progress: v.progress,
		Done: func(err error) {
			if errors.Is(err, context.Canceled) {
				return // the preview ended with it, so the form has nothing to save
			}
			ReopenOnFailure(v.host, v.form)(err)
			revision.done(err)
		},
	})
	return nil
}
