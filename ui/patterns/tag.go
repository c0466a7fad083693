package patterns

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// mostTagged is the most entries that one tag adds. Every later run and tag reads them all.
const mostTagged = 50_000

func (s *Screen) openTag(int) {
	var open []int
	var about []draw.Line
	chosen := s.panes.List.Chosen()
	for _, at := range chosen {
		open = append(open, s.all[at].Open(s.review)...)
		about = append(about, draw.Text(theme.Plain, "  "+s.all[at].Title()))
	}
	slices.Sort(open)
	switch err := s.review.Repeatable(); {
	case len(open) == 0:
		s.host.Say("Nothing is open there; enter shows what explains it.")
	case err != nil && s.review.Job.Path == "":
		s.host.Say("A tag needs a job to belong to, but " + err.Error() + ".")
	case len(open) > mostTagged:
		s.host.Say(fmt.Sprintf("A list with an entry for each of %s would slow every run; w writes one rule for them all.", words.Count(len(open), "difference")))
	case len(chosen) == 1:
		s.host.Open(s.tagForm(open, s.all[chosen[0]].Verdict(), about))
	default:
		s.host.Open(s.tagForm(open, review.DefaultVerdict, draw.Most(about, 4, dialog.Width/2)))
	}
}

func (s *Screen) tagForm(open []int, verdict string, about []draw.Line) *dialog.Form {
	fields := screen.NewNoteFields(s.review, suppress.Note{Verdict: verdict})
	if !slices.Contains(fields.Verdict.Options, verdict) {
		fields.Verdict.Options = slices.Insert(fields.Verdict.Options, 0, verdict)
	}
	// The scope pattern would cover a whole column, whatever the cause.
	scopes := suppress.ScopeNames[:suppress.Pattern]
	scope := (&dialog.Field{Label: "Scope", Options: scopes, Fixed: true}).With(suppress.Pinned.String())
	form := &dialog.Form{
		Title: "Tag " + words.Count(len(open), "difference"), Verb: "save", About: about,
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, scope, fields.Expires},
	}
	form.Changed = func(*dialog.Field) {
		remark := "Each is pinned to its own values, and opens again if they change."
		if scope.Value() != suppress.Pinned.String() {
			remark = "Each stays covered at its key and column, whatever its values become."
		}
		form.Preview = []draw.Line{screen.Covers(len(open)), draw.Text(theme.Muted, remark+" New ones with this cause will be open; w writes a rule for those too.")}
	}
	form.Changed(scope)
	form.Submit = func() error {
		note, err := fields.Read(s.review)
		if err == nil {
			s.save(form, open, review.Tag{Verdict: note.Verdict, Reason: note.Reason, Expires: note.Expires, Scope: suppress.Scope(slices.Index(scopes, scope.Value()))})
		}
		return err
	}
	return form
}

func (s *Screen) save(form *dialog.Form, open []int, tag review.Tag) {
	s.host.Edit(screen.Edit{
		Apply: func(r *review.Review) (*review.Review, string, error) {
			tagged, err := r.Tag(open, tag)
			if err != nil {
				return nil, "", fmt.Errorf("the tag was not saved: %w", err)
			}
			return tagged, "Tagged " + words.Count(len(open), "difference") + " " + tag.Verdict + ".", nil
		},
		Done: func(err error) {
			if err == nil {
				s.panes.List.Unmark()
			}
			screen.ReopenOnFailure(s.host, form)(err)
		},
	})
}
