package approvals

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) chosen() []*audit.Item {
	var items []*audit.Item
	for _, at := range s.panes.List.Chosen() {
		items = append(items, s.rows[at]...)
	}
	return items
}

func (s *Screen) approve(int) {
	author := s.set.Session.Author
	held := audit.Held(s.chosen())
	marked := len(held)
	if marked > 1 && len(s.panes.List.Chosen()) > 1 {
		// What a colleague has rejected is overruled one by one, never in a batch.
		held = slices.DeleteFunc(held, func(item *audit.Item) bool { return item.State == approval.Rejected })
	}
	items, others := audit.Decidable(held, author)
	switch {
	case len(held) == 0:
		s.host.Say("Nothing here waits for approval.")
		return
	case len(items) == 0:
		s.host.Say("You cannot approve this: " + others[0].CheckDecider(author).Error() + ".")
		return
	}
	text := s.about(items)
	if n := marked - len(items); n > 0 {
		left := "! Leaves " + words.Number(n) + " that you prepared, that nobody submitted, or that someone rejected."
		text = append(text, draw.Text(theme.Warning, left))
	}
	s.host.Open(&dialog.Confirm{
		Title: "Approve " + audit.Describe(items) + " as " + author + "?",
		Text:  text,
		Verb:  "approve",
		Yes:   func() { s.save("Approved", audit.Approve, items, "", nil) },
	})
}

func (s *Screen) reject(int) {
	s.askReason("Reject", "Rejected", audit.Reject, "what is wrong with it?", true)
}
func (s *Screen) submit(int) {
	s.askReason("Submit", "Submitted", audit.Submit, "why did you change it?", false)
}

func (s *Screen) askReason(verb, did string, decide audit.Decider, hint string, needed bool) {
	items := s.chosen()
	reason := &dialog.Field{Label: "Reason", Hint: hint}
	form := &dialog.Form{
		Title:  verb + " " + audit.Describe(items) + " as " + s.set.Session.Author,
		Verb:   "save",
		About:  s.about(items),
		Fields: []*dialog.Field{reason},
	}
	form.Submit = func() error {
		if needed && reason.Value() == "" {
			return errors.New("give a reason, so that it can be put right")
		}
		s.save(did, decide, items, reason.Value(), form)
		return nil
	}
	s.host.Open(form)
}

// about draws the first few of some items, and what they cover.
func (s *Screen) about(items []*audit.Item) (lines []draw.Line) {
	const most = 5
	covered, counted, wide := 0, 0, false
	for i, item := range items {
		if use, known := s.uses[item.Entry]; known {
			covered += use.Hits
			counted++
			wide = wide || item.Entry.Scope != suppress.Pinned
		}
		if item.Changed != nil {
			lines = append(lines, draw.Text(theme.Warning, "! The job is loosened: "+item.About))
		} else if i < most {
			line := draw.Text(theme.Plain, "  "+row{item}.subject()).Add(theme.Muted, "  "+item.Says+"  "+item.Reason)
			lines = append(lines, line.Cut(dialog.Width-draw.FrameWidth))
		}
	}
	if len(items) > most {
		lines = append(lines, draw.Text(theme.Muted, "  and "+words.Number(len(items)-most)+" more"))
	}
	if counted > 1 && wide { // they may be about the same differences
		lines = append(lines, nil, draw.Text(theme.Plain, "Covers up to "+words.Count(covered, "difference")+"."))
	} else if counted > 0 {
		lines = append(lines, nil, screen.Covers(covered))
	}
	return lines
}

func (s *Screen) save(did string, decide audit.Decider, items []*audit.Item, reason string, form *dialog.Form) {
	s.host.Edit(screen.Edit{
		Doing: "Saving the decision",
		Slow: func(ctx context.Context, set *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			if err := decide(ctx, set.Job, items, set.Session.Editor(), reason); err != nil {
				return nil, "", err
			}
			next, err := set.Decided(ctx, items, progress)
			if err != nil {
				return nil, "", fmt.Errorf("that is saved, but the result is not renewed: %w", err)
			}
			return next, did + " " + audit.Describe(items) + ": " + screen.OpenNow(set, next), nil
		},
		Done: screen.ReopenOnFailure(s.host, form),
	})
}
