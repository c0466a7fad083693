package patterns

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// mostPinned is the most entries that one tag adds. Every later run and tag reads them all.
const mostPinned = 50_000

func (s *Screen) openTag(int) {
	var chosen []*patterns.Spanning
	var about []draw.Line
	for _, at := range s.panes.List.Chosen() {
		if p := &s.all[at]; s.open[at] > 0 {
			chosen = append(chosen, p)
			about = append(about, draw.Text(theme.Plain, "  "+p.Title()))
		}
	}
	if len(chosen) == 0 {
		s.host.Say("Nothing is open there; enter shows what explains it.")
		return
	}
	r := chosen[0].Parts[0].In(s.set)
	t := patterns.NewTagging(s.set, chosen)
	switch {
	case !screen.CanTag(s.host, r):
	case len(chosen) == 1:
		s.host.Open(s.tagForm(r, t, chosen[0].Verdict(), about))
	default:
		s.host.Open(s.tagForm(r, t, review.DefaultVerdict, draw.Most(about, 4, dialog.Width-draw.FrameWidth)))
	}
}

var scopeRemarks = [...]string{
	suppress.Pinned:   "Each is pinned to its own values, and opens again if they change. New ones will be open.",
	suppress.AnyValue: "Each stays covered at its key and column, whatever its values become.",
	suppress.Pattern:  "One entry holds the formula of the cause, and covers later ones up to twice as many.",
}

// tagForm takes the verdicts and dates from the review of one of the tables.
func (s *Screen) tagForm(r *review.Review, t *patterns.Tagging, verdict string, about []draw.Line) *dialog.Form {
	set := s.set
	fields := screen.NewNoteFields(r, suppress.Note{Verdict: verdict})
	if r.Job.Allowed == nil && !slices.Contains(fields.Verdict.Options, verdict) {
		fields.Verdict.Options = slices.Insert(fields.Verdict.Options, 0, verdict)
	}
	scopes := suppress.ScopeNames
	if t.Open > mostPinned {
		scopes = scopes[suppress.Pattern:]
		about = append(about, draw.Text(theme.Warning, "! Too many to pin: an entry for each would slow every run."))
	}
	scopeField := (&dialog.Field{Label: "Scope", Options: scopes, Fixed: true}).With(scopes[0])
	scope := func() suppress.Scope { return suppress.Scope(slices.Index(suppress.ScopeNames, scopeField.Value())) }
	form := &dialog.Form{
		Title:  "Tag " + words.Count(t.Open, "difference"),
		Verb:   "save",
		About:  about,
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, scopeField, fields.Expires},
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(field *dialog.Field) {
		remark := screen.WithOpenness(draw.Text(theme.Muted, scopeRemarks[scope()]), fields.Verdict.Value(), r.Job.Allowed)
		switch {
		case field != scopeField && field != fields.Verdict:
		case scope() == suppress.Pattern:
			preview.Count(set, func() (suppress.Change, error) {
				return t.Change(set, r.TrialTag(suppress.Pattern))
			}, remark)
		default:
			preview.Set(screen.Covers(t.Open), remark)
		}
	}
	form.Changed(scopeField)
	form.Submit = func() error {
		tag, err := fields.ReadTag(r, scope())
		if err == nil {
			s.save(form, t, tag)
		}
		return err
	}
	return form
}

func (s *Screen) save(form *dialog.Form, t *patterns.Tagging, tag review.Tag) {
	s.host.Edit(screen.Edit{
		ApplyToSet: func(set *tableset.Set) (tagged *tableset.Set, message string, err error) {
			change, err := t.Change(set, tag)
			if err == nil {
				tagged, err = set.Commit("tag of "+words.Count(t.Open, "difference"), change)
			}
			if err != nil {
				return nil, "", fmt.Errorf("the tag was not saved: %w", err)
			}
			n := t.Open
			if tag.Scope == suppress.Pattern && !set.Job.Approval.Required() {
				n = tagged.Figures().Verdicts[tag.Verdict] - set.Figures().Verdicts[tag.Verdict]
			}
			return tagged, screen.Tagged(n, tag.Verdict, set.Job), nil
		},
		Done: func(err error) {
			screen.ReopenOnFailure(s.host, form)(err)
			if err == nil {
				s.panes.List.Unmark()
			}
		},
	})
}
