package suppressions

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// save queues a change. what names it for undo, and did tells that it was made.
// If it fails, the form that it came from opens again as it was.
func (s *Screen) save(what, did string, change suppress.Change, form *dialog.Form) {
	count := words.Count(change.Len(), "suppression")
	s.host.Edit(screen.Edit{
		Apply: func(r *review.Review) (*review.Review, string, error) {
			next, err := r.Commit(review.Edit{What: what + " of " + count, Suppressions: change})
			if err != nil {
				return nil, "", fmt.Errorf("the %s was not saved: %w", what, err)
			}
			return next, did + " " + count + ".", nil
		},
		Done: screen.ReopenOnFailure(s.host, form),
	})
}

func (s *Screen) chosen() []*suppress.Entry {
	var entries []*suppress.Entry
	for _, at := range s.panes.List.Chosen() {
		entries = append(entries, s.rows[at].entries...)
	}
	return entries
}

// about draws the first few tags of some entries, and says how far an edit of them reaches.
func (s *Screen) about(entries []*suppress.Entry) []draw.Line {
	const most = 4
	var lines []draw.Line
	tags := suppress.ByTag(entries)
	for _, own := range tags[:min(most, len(tags))] {
		line := draw.Text(theme.Plain, "  "+screen.CoverOf(own)).Add(theme.Muted, "  "+own[0].Verdict)
		lines = append(lines, line.Cut(dialog.Width-draw.FrameWidth))
	}
	if len(tags) > most {
		lines = append(lines, draw.Text(theme.Muted, "  and "+words.Number(len(tags)-most)+" more"))
	}
	if rest := restOfTags(s.review, tags); rest > 0 {
		text := "  It leaves " + words.Count(rest, "entry") + " of the same " + words.Pick(len(tags), "tag", "tags")
		lines = append(lines, draw.Text(theme.Muted, text+" as "+words.Pick(rest, "it is.", "they are.")))
	}
	if slices.ContainsFunc(entries, (*suppress.Entry).ForSeveral) {
		lines = append(lines, draw.Text(theme.Warning, "! This is done in every table that a pattern is for."))
	}
	return lines
}

// restOfTags counts the entries of some tags, in all tables, that are not among those given.
func restOfTags(r *review.Review, tags [][]*suppress.Entry) (rest int) {
	sizes := tagSizes(r)
	for _, own := range tags {
		rest += sizes[own[0].Tag()].all - len(own)
	}
	return rest
}

func (s *Screen) openChange(*row) {
	r := s.review
	entries := slices.DeleteFunc(s.chosen(), func(e *suppress.Entry) bool { return e.FollowsUp() })
	if len(entries) == 0 {
		s.host.Say("An owner or a comment has no verdict to change; on its difference, o gives another.")
		return
	}
	shared, limit := sharedBy(entries)
	fields := screen.NewNoteFields(r, shared)
	capField := newCapField(limit)
	capField.Hidden = !slices.ContainsFunc(entries, func(e *suppress.Entry) bool { return e.Scope == suppress.Pattern })
	form := &dialog.Form{
		Title:  "Change " + words.Count(len(entries), "suppression"),
		Verb:   "save",
		About:  s.about(entries),
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, fields.Expires, capField},
	}
	if len(suppress.ByTag(entries)) > 1 {
		fields.Reason.Hint, fields.Verdict.Hint = "as they are", "as they are"
		fields.Expires.Hint = "as they are (or a date, 30d, never)"
		capField.Hint = "as they are (or a number, none)"
	}
	change := func() (change suppress.Change, err error) {
		for _, old := range entries {
			target := old.Target
			said, err := fields.Revise(r, old.Note)
			if err == nil && capField.Edited() && target.Scope == suppress.Pattern {
				target.Cap, err = readCap(capField)
			}
			if err != nil {
				return change, err
			}
			change.Replace = append(change.Replace, old.Revised(target, said))
		}
		return change, nil
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(field *dialog.Field) {
		if field != fields.Reason && field != fields.Verdict {
			planned, err := change()
			preview.Count(r, func() (suppress.Change, error) { return planned, err }, nil)
		}
	}
	form.Submit = func() error {
		planned, err := change()
		if err == nil && slices.ContainsFunc(form.Fields, (*dialog.Field).Edited) {
			s.save("change", "Changed", planned, form)
		}
		return err
	}
	form.Changed(nil)
	s.host.Open(form)
}

// sharedBy returns the parts of a note, and the cap, that all the entries have in common.
func sharedBy(entries []*suppress.Entry) (note suppress.Note, limit int) {
	note, limit = entries[0].Note, entries[0].Cap
	for _, e := range entries {
		if e.Reason != note.Reason {
			note.Reason = ""
		}
		if e.Verdict != note.Verdict {
			note.Verdict = ""
		}
		if !e.Expires.Equal(note.Expires) {
			note.Expires = time.Time{}
		}
		if e.Cap != limit {
			limit = 0
		}
	}
	return note, limit
}

func newCapField(limit int) *dialog.Field {
	field := &dialog.Field{Label: "Cap", Hint: "none (or the most differences it may cover)"}
	if limit > 0 {
		field.With(strconv.Itoa(limit))
	}
	return field
}

func readCap(field *dialog.Field) (int, error) {
	limit, err := suppress.ParseOptionalCap(field.Value())
	return limit, field.Blame(err)
}

func (s *Screen) remove(*row) {
	entries := s.chosen()
	if len(entries) == 1 && !entries[0].ForSeveral() {
		s.save("deletion", "Deleted", suppress.Removal(entries), nil)
		return
	}
	s.host.Open(&dialog.Confirm{
		Title: "Delete " + words.Count(len(entries), "suppression") + "?",
		Text:  s.about(entries),
		Verb:  "delete",
		Yes:   func() { s.save("deletion", "Deleted", suppress.Removal(entries), nil) },
	})
}

func (s *Screen) prune() {
	r := s.review
	s.host.Await("Looking for unused suppressions", func(ctx context.Context, progress *table.Progress) (func(), error) {
		entries, kept, err := r.Prunable(ctx, progress)
		if err != nil {
			return func() { s.host.Say("Nothing was pruned: " + err.Error() + ".") }, ctx.Err()
		}
		return func() { s.confirmPruning(entries, kept) }, nil
	})
}

func (s *Screen) confirmPruning(entries []*suppress.Entry, kept int) {
	switch {
	case len(entries) == 0 && kept > 0:
		s.host.Say("Nothing was pruned: " + review.KeptUnused(kept) + ".")
	case len(entries) == 0 && slices.ContainsFunc(s.review.Entries, (*suppress.Entry).ForSeveral):
		s.host.Say("Nothing to prune here; tieout suppress prune judges the patterns for several tables.")
	case len(entries) == 0:
		s.host.Say("No suppression is unused or expired.")
	default:
		s.host.Open(&dialog.Confirm{
			Title: "Prune " + words.Count(len(entries), "unused or expired suppression") + "?",
			Text:  s.about(entries),
			Verb:  "prune",
			Yes: func() {
				change := suppress.Removal(entries)
				change.Why = suppress.Pruned
				s.save("pruning", "Pruned", change, nil)
			},
		})
	}
}
