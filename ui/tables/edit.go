package tables

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// named says which some tables are.
func named(names []string) string {
	if len(names) > 2 {
		return words.Count(len(names), "table")
	}
	return words.QuoteAll(names)
}

func (s *Screen) openTag() {
	const mostListed = 4
	var names []string
	var about []draw.Line
	for _, r := range s.chosen() {
		if r.OpenlyMissing() {
			names = append(names, r.Name)
			about = append(about, draw.Text(theme.Plain, "  "+r.Name).Add(theme.Muted, "  not in "+words.List(r.MissingFrom)))
		}
	}
	if names == nil {
		s.host.Say("Here t explains a table that is missing; enter goes to a table's differences.")
		return
	}
	first := s.set.Named(names[0]).Review
	if !screen.CanTag(s.host, first) {
		return
	}
	fields := screen.NewNoteFields(first, suppress.Note{Verdict: review.DefaultVerdict})
	form := &dialog.Form{
		Title:  "Tag " + words.Count(len(names), "missing table"),
		Verb:   "save",
		About:  draw.Most(about, mostListed, dialog.Width-draw.FrameWidth),
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, fields.Expires},
	}
	form.Changed = func(*dialog.Field) {
		remark := draw.Text(theme.Muted, "A table that turns up is compared like any other.")
		form.Preview = []draw.Line{screen.WithOpenness(remark, fields.Verdict.Value(), first.Job.Allowed)}
	}
	form.Changed(nil)
	form.Submit = func() error {
		tag, err := fields.ReadTag(first, suppress.Pinned)
		if err == nil {
			s.saveTag(form, names, tag)
		}
		return err
	}
	s.host.Open(form)
}

func (s *Screen) saveTag(form *dialog.Form, names []string, tag review.Tag) {
	s.host.Edit(screen.Edit{
		ApplyToSet: func(set *tableset.Set) (*tableset.Set, string, error) {
			tagged, err := set.TagMissing(names, tag)
			if err != nil {
				return nil, "", fmt.Errorf("the tag was not saved: %w", err)
			}
			return tagged, screen.Tagged(len(names), tag.Verdict, set.Job), nil
		},
		Done: func(err error) {
			screen.ReopenOnFailure(s.host, form)(err)
			if err == nil {
				s.panes.List.Unmark()
			}
		},
	})
}

// toggleSkipped skips the chosen tables, or compares them again if they all are skipped.
func (s *Screen) toggleSkipped(row) {
	chosen := s.chosen()
	skip := slices.ContainsFunc(chosen, func(r row) bool { return !r.skipped })
	var names []string
	var edits []job.Edit
	for _, r := range chosen {
		if r.skipped != skip {
			names = append(names, r.Name)
			edits = append(edits, job.SetSkipped(r.Name, skip))
		}
	}
	form := &dialog.Form{Title: "Compare " + named(names) + " again", Verb: "save"}
	revision := &screen.Revision{What: "setting of " + named(names), Did: "Comparing " + named(names) + " again"}
	if skip {
		form.Title = "Skip " + named(names)
		form.About = []draw.Line{draw.Text(theme.Plain, "No run will compare a skipped table. Results list it as skipped.")}
		revision.Did = "Skipping " + named(names)
	}
	revision.Propose = func(ctx context.Context, set *tableset.Set, work *table.Progress) (*tableset.Proposal, error) {
		p, err := set.ProposePairing(ctx, job.Together(edits...), work)
		untouched := func(name string) bool { return slices.Contains(p.After.Skipped, name) != skip }
		if err == nil && slices.ContainsFunc(names, untouched) {
			p.Discard()
			return nil, errors.New("a flag or another setting of the job overrules this")
		}
		return p, err
	}
	revision.Then = func() { s.panes.List.Unmark() }
	screen.ReviseSet(s.host, s.set, form, func() (*screen.Revision, error) { return revision, nil })
}

// renames returns the suggestions that a table is in, under either name.
func (s *Screen) renames(r row) []tableset.Rename {
	return slices.DeleteFunc(slices.Clone(s.set.Renames), func(rename tableset.Rename) bool {
		return rename.Table != r.Name && rename.Other != r.Name
	})
}

func (s *Screen) canPair(r row) bool { return len(s.set.Pairings(r.Table)) > 0 }

// rename pairs a table with the one that is suggested, or else asks with which.
func (s *Screen) rename(r row) {
	if renames := s.renames(r); len(renames) > 0 {
		s.pair(renames)
		return
	}
	var items []picker.Item
	for _, renames := range s.set.Pairings(r.Table) {
		first := renames[0]
		items = append(items, picker.Item{Group: first.Source, Label: first.Other, Choose: func() { s.pair(renames) }})
	}
	if len(items) == 0 {
		s.host.Say("Here m pairs two tables that are each missing where the other is. " + words.Quote(r.Name) + " has none.")
		return
	}
	s.host.Open(picker.New("Which table is the same as "+words.Quote(r.Name)+"?", items))
}

func (s *Screen) pair(renames []tableset.Rename) {
	if !screen.SetRevisable(s.host, s.set) {
		return
	}
	var edits []job.Edit
	for _, rename := range renames {
		edits = append(edits, job.SetNameIn(rename.Table, rename.Source, rename.Other))
	}
	first := renames[0]
	revision := &screen.Revision{
		What: "pairing of " + named([]string{first.Table, first.Other}),
		Did:  "Paired " + named([]string{first.Table, first.Other}),
		Propose: func(ctx context.Context, set *tableset.Set, progress *table.Progress) (*tableset.Proposal, error) {
			return set.ProposePairing(ctx, job.Together(edits...), progress)
		},
		Then: func() { s.Select(first.Table) },
	}
	revision.Save(s.host)
}
