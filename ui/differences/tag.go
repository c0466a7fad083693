package differences

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// tagger remembers the tags that the analyst has made.
type tagger struct {
	// pending are shown as made while they wait to be saved, in order.
	pending []pendingTag
	last    *review.Tag
	// failed keeps what was typed for tags that could not be saved, by their first difference.
	failed map[int]review.Tag
}

// manyEntries is how many entries from one tag make a list hard to read.
const manyEntries = 500

type pendingTag struct {
	positions []int
	set       bitset.Set
	ruling    suppress.Ruling
}

// taggable returns those of some differences that a suppression can cover. If there are none, it says why.
func (s *Screen) taggable(chosen []int) []int {
	if len(chosen) == 0 {
		s.host.Say(nothingSelected)
		return nil
	}
	return screen.Taggable(s.host, s.review, chosen)
}

func (s *Screen) openTag() { s.Tag(s.list.Chosen(), func() {}) }

// Tag asks for a verdict on some differences, and calls tagged if it gets one.
func (s *Screen) Tag(chosen []int, tagged func()) {
	chosen = s.taggable(chosen)
	if len(chosen) == 0 {
		return
	}
	tag, retry := s.tags.failed[chosen[0]]
	if !retry {
		tag = review.Tag{Verdict: review.DefaultVerdict}
		if ruling := s.ruling(chosen[0]); len(chosen) == 1 && ruling.Entry != nil {
			tag = review.Tag{Verdict: ruling.Entry.Verdict, Reason: ruling.Entry.Reason, Expires: ruling.Entry.Expires}
		} else if old := cmp.Or(ruling.Held, ruling.Lapsed); len(chosen) == 1 && old != nil {
			tag = review.Tag{Verdict: old.Verdict, Reason: old.Reason}
		}
	}
	s.host.Open(s.tagForm(chosen, tag, tagged))
}

func (s *Screen) repeatTag() {
	if s.tags.last == nil {
		s.openTag()
	} else if chosen := s.taggable(s.list.Chosen()); len(chosen) > 0 {
		s.host.Open(s.tagForm(chosen, *s.tags.last, func() {}))
	}
}

func (s *Screen) tagForm(chosen []int, tag review.Tag, tagged func()) *dialog.Form {
	fields := screen.NewNoteFields(s.review, suppress.Note{Verdict: tag.Verdict, Reason: tag.Reason, Expires: tag.Expires})
	scopeField := (&dialog.Field{Label: "Scope", Options: suppress.ScopeNames, Fixed: true}).With(tag.Scope.String())
	scope := func() suppress.Scope { return suppress.Scope(slices.Index(suppress.ScopeNames, scopeField.Value())) }
	form := &dialog.Form{
		Title:  "Tag " + words.Count(len(chosen), "difference"),
		Verb:   "save",
		About:  s.about(chosen),
		Fields: []*dialog.Field{fields.Reason, fields.Verdict, scopeField, fields.Expires},
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(field *dialog.Field) {
		if field == scopeField || field == fields.Verdict {
			s.previewTag(preview, chosen, scope(), fields.Verdict.Value())
		}
	}
	form.Submit = func() error {
		note, err := fields.Read(s.review)
		if err == nil {
			s.save(chosen, scope(), note)
			tagged()
		}
		return err
	}
	form.Changed(scopeField)
	return form
}

// about draws the first few of the differences that are being tagged.
func (s *Screen) about(chosen []int) []draw.Line {
	const most = 3
	var lines []draw.Line
	for _, i := range chosen[:min(most, len(chosen))] {
		row := s.cells.row(i)
		lines = append(lines, draw.Join(draw.Space(2), row.key.Clip(dialog.Width/2), draw.Space(2), row.column))
	}
	if len(chosen) > most {
		lines = append(lines, draw.Text(theme.Muted, "  and "+words.Number(len(chosen)-most)+" more"))
	}
	return lines
}

func (s *Screen) previewTag(preview *screen.Previewer, chosen []int, scope suppress.Scope, verdict string) {
	r := s.review
	target := suppress.TargetOf(r.Result, r.Result.Inspect(), &r.Result.Differences[chosen[0]], scope)
	text := "Applies " + target.DescribePin() + "."
	switch {
	case scope == suppress.Pattern:
		text = "Applies to " + patternOf(&target, len(chosen)) + ", " + target.DescribePin() + "."
	case scope == suppress.Pinned && len(chosen) > 1:
		text = "Each is pinned to its own values, and opens again if they change."
	}
	remark := draw.Text(theme.Muted, text)
	remark = screen.WithOpenness(remark, verdict, r.Job.Allowed)
	if scope != suppress.Pattern {
		if len(chosen) > manyEntries {
			entries := words.Number(len(chosen)) + " entries"
			warning := " ! That adds " + entries + " to the list; the scope pattern needs one for each column."
			remark = remark.Add(theme.Warning, warning)
		}
		preview.Set(screen.Covers(len(chosen)), remark)
		return
	}
	preview.Count(r, func() (suppress.Change, error) {
		return r.Tagging(chosen, r.TrialTag(scope))
	}, remark)
}

func patternOf(t *suppress.Target, chosen int) string {
	switch {
	case chosen > 1:
		return "every difference with the kind and column of a marked one"
	case t.Kind == compare.KindRejected.String():
		return "every rejected row"
	case t.Duplicate:
		return "every copy of a key beyond those in " + words.List(t.MissingFrom)
	case t.Kind == compare.KindRow.String():
		return "every row missing from " + words.List(t.MissingFrom)
	}
	return fmt.Sprintf("every %s difference in %s", t.Kind, words.Quote(t.Column))
}

// save queues a tag. Unless it is a pattern, what it covers is known, so the list moves on at once.
func (s *Screen) save(chosen []int, scope suppress.Scope, note suppress.Note) {
	tag := review.Tag{Verdict: note.Verdict, Reason: note.Reason, Scope: scope, Expires: note.Expires}
	set := bitset.Of(chosen)
	foreseen := scope != suppress.Pattern
	entry := &suppress.Entry{Target: suppress.Target{Scope: scope}, Note: note}
	s.tags.last = &tag
	ruling := suppress.Ruling{Entry: entry, Allowed: s.review.Job.Allowed}
	if audit.Suppressions.Needs(s.review.Job, entry) {
		ruling = suppress.Ruling{Held: entry}
	}
	s.tags.pending = append(s.tags.pending, pendingTag{chosen, set, ruling})
	delete(s.tags.failed, chosen[0])
	s.list.Unmark()
	s.refilter(s.current())
	s.selectNextOpen(set)
	next := s.current()

	s.host.Edit(screen.Edit{
		Foreseen: foreseen,
		Apply: func(r *review.Review) (*review.Review, string, error) {
			tagged, err := r.Tag(chosen, tag)
			if err != nil {
				return nil, "", fmt.Errorf("the tag was not saved: %w", err)
			}
			n := len(chosen)
			if !foreseen {
				n = max(n, tagged.Outcome.Verdicts[tag.Verdict]-r.Outcome.Verdicts[tag.Verdict])
			}
			return tagged, screen.Tagged(n, tag.Verdict, r.Job), nil
		},
		Done: func(err error) {
			s.tags.pending = s.tags.pending[1:]
			s.refilter(s.current())
			if err != nil {
				s.takeBack(chosen, tag, s.current() == next)
			} else if !foreseen {
				s.selectNextOpen(set)
			}
		},
	})
}

// takeBack shows the differences of a failed tag as they were, ready for another try.
func (s *Screen) takeBack(chosen []int, tag review.Tag, goBack bool) {
	if s.tags.failed == nil {
		s.tags.failed = map[int]review.Tag{}
	}
	s.tags.failed[chosen[0]] = tag
	if goBack && len(s.tags.pending) == 0 {
		s.list.Select(chosen[0])
		if len(chosen) > 1 {
			s.list.Mark(chosen)
		}
	}
}

// selectNextOpen selects the first open difference from the cursor on, going round, that was not just tagged.
func (s *Screen) selectNextOpen(tagged bitset.Set) {
	rows := s.list.Rows
	for step := range rows {
		at := (s.list.Cursor() + step) % len(rows)
		if ruling := s.ruling(rows[at]); !tagged.Has(rows[at]) && ruling.Open() && !ruling.Waits() {
			s.list.MoveTo(at)
			return
		}
	}
}
