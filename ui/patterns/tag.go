package patterns

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// mostPinned is the most entries that one tag adds. Every later run and tag reads them all.
const mostPinned = 50_000

// tagging is a tag of some patterns that is being filled in.
type tagging struct {
	review *review.Review
	// open are the differences that it is for.
	open []int
	// targets gives a formula and a cap for each of the patterns.
	targets func() ([]suppress.Target, error)
}

func (s *Screen) openTag(int) {
	var chosen []*patterns.Pattern
	var about []draw.Line
	t := &tagging{review: s.review}
	for _, at := range s.panes.List.Chosen() {
		p := &s.all[at]
		if s.open[at] > 0 {
			chosen = append(chosen, p)
			t.open = append(t.open, p.Open(s.review)...)
			about = append(about, draw.Text(theme.Plain, "  "+p.Title()))
		}
	}
	slices.Sort(t.open)
	t.targets = sync.OnceValues(func() ([]suppress.Target, error) { return targetsOf(t.review, chosen) })
	if len(chosen) == 0 {
		s.host.Say("Nothing is open there; enter shows what explains it.")
		return
	}
	taggable := screen.Taggable(s.host, s.review, t.open)
	switch {
	case len(taggable) == 0: // Taggable has said why
	case len(chosen) == 1:
		s.host.Open(s.tagForm(t, chosen[0].Verdict(), about))
	default:
		s.host.Open(s.tagForm(t, review.DefaultVerdict, draw.Most(about, 4, dialog.Width-draw.FrameWidth)))
	}
}

func targetsOf(r *review.Review, chosen []*patterns.Pattern) (targets []suppress.Target, err error) {
	for _, p := range chosen {
		when, err := p.Condition(context.Background(), r, new(table.Progress))
		if err == nil && when == "" {
			err = fmt.Errorf("no formula tells %s from other differences", words.Quote(p.Title()))
		}
		if err != nil {
			return nil, fmt.Errorf("%w; choose another scope", err)
		}
		targets = append(targets, suppress.Target{Scope: suppress.Pattern, When: when, Cap: p.Cap(r.Result)})
	}
	return targets, nil
}

// change returns an entry for each difference or, at the scope pattern, one with the formula of each cause.
func (t *tagging) change(r *review.Review, tag review.Tag) (suppress.Change, error) {
	if tag.Scope != suppress.Pattern {
		return r.Tagging(t.open, tag)
	}
	targets, err := t.targets()
	if err != nil {
		return suppress.Change{}, err
	}
	return r.TaggingByFormula(targets, tag)
}

var scopeRemarks = [...]string{
	suppress.Pinned:   "Each is pinned to its own values, and opens again if they change. New ones will be open.",
	suppress.AnyValue: "Each stays covered at its key and column, whatever its values become.",
	suppress.Pattern:  "One entry holds the formula of the cause, and covers later ones up to twice as many.",
}

func (s *Screen) tagForm(t *tagging, verdict string, about []draw.Line) *dialog.Form {
	fields := screen.NewNoteFields(s.review, suppress.Note{Verdict: verdict})
	if !slices.Contains(fields.Verdict.Options, verdict) {
		fields.Verdict.Options = slices.Insert(fields.Verdict.Options, 0, verdict)
	}
	scopes := suppress.ScopeNames
	if len(t.open) > mostPinned {
		scopes = scopes[suppress.Pattern:]
		about = append(about, draw.Text(theme.Warning, "! Too many to pin: an entry for each would slow every run."))
	}
	scopeField := (&dialog.Field{Label: "Scope", Options: scopes, Fixed: true}).With(scopes[0])
	scope := func() suppress.Scope { return suppress.Scope(slices.Index(suppress.ScopeNames, scopeField.Value())) }
	form := &dialog.Form{
		Title:  "Tag " + words.Count(len(t.open), "difference"),
		Verb:   "save",
		About:  about,
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, scopeField, fields.Expires},
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(field *dialog.Field) {
		remark := screen.WithOpenness(draw.Text(theme.Muted, scopeRemarks[scope()]), fields.Verdict.Value())
		switch {
		case field != scopeField && field != fields.Verdict:
		case scope() == suppress.Pattern:
			preview.Count(t.review, func() (suppress.Change, error) {
				return t.change(t.review, review.Tag{Verdict: review.DefaultVerdict, Reason: "preview", Scope: suppress.Pattern})
			}, remark)
		default:
			preview.Set(screen.Covers(len(t.open)), remark)
		}
	}
	form.Changed(scopeField)
	form.Submit = func() error {
		note, err := fields.Read(s.review)
		if err == nil {
			s.save(form, t, review.Tag{Verdict: note.Verdict, Reason: note.Reason, Expires: note.Expires, Scope: scope()})
		}
		return err
	}
	return form
}

func (s *Screen) save(form *dialog.Form, t *tagging, tag review.Tag) {
	s.host.Edit(screen.Edit{
		Apply: func(r *review.Review) (tagged *review.Review, message string, err error) {
			change, err := t.change(r, tag)
			if err == nil {
				tagged, err = r.Commit(review.Edit{What: "tag of " + words.Count(len(t.open), "difference"), Suppressions: change})
			}
			if err != nil {
				return nil, "", fmt.Errorf("the tag was not saved: %w", err)
			}
			n := len(t.open)
			if tag.Scope == suppress.Pattern {
				n = tagged.Outcome.Verdicts[tag.Verdict] - r.Outcome.Verdicts[tag.Verdict]
			}
			return tagged, screen.Tagged(n, tag.Verdict), nil
		},
		Done: func(err error) {
			screen.ReopenOnFailure(s.host, form)(err)
			if err == nil {
				s.panes.List.Unmark()
			}
		},
	})
}
