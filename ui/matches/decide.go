package matches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// quickRows is how many rows can be compared again between two keys.
const quickRows = 20_000

// decision is something that the analyst does to rows of a board.
type decision struct {
	// what names it for undo, and did tells that it was made.
	what, did string
	// change runs in the background.
	change func(matches.Book) (matches.Change, error)
	// foresee, if set, shows it as made.
	foresee func()
	arrival arrival
	// form, if set, is opened again if it cannot be saved.
	form *dialog.Form
}

// canDecide reports whether decisions can be saved. If not, it says why.
func (s *Screen) canDecide() bool {
	err := s.review.CheckMatchable()
	switch {
	case err != nil:
		s.host.Say("Nothing can be matched here: " + err.Error() + ".")
	case s.review.Result.WholeRows:
		s.host.Say("These sources have no key, so their rows are compared whole. P has them matched.")
		return false
	}
	return err == nil
}

func isLarge(r *compare.Result) bool {
	rows := 0
	for _, source := range r.Sources {
		rows += source.Rows
	}
	return rows > quickRows
}

func (s *Screen) save(b *board, d decision) {
	foreseen := d.foresee != nil && b == s.board && isLarge(b.Result) && !s.review.Job.Approval.Required()
	s.foreseeing, s.arrival = foreseen, d.arrival
	if foreseen {
		d.foresee()
		b.candidates.chosen = 0
		if d.arrival == atSuggestion {
			b.seekSuggestion(0)
		}
	}
	s.pending++
	s.queued.Add(1)
	s.host.Edit(screen.Edit{
		Foreseen: foreseen,
		Doing:    "Matching again",
		Slow: func(ctx context.Context, set *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			return screen.OfOne(d.apply(ctx, set.One(), b.Book, s.queued.Add(-1) > 0, progress))
		},
		Done: func(err error) {
			s.pending--
			if err != nil {
				s.foreseeing, s.arrival = false, atReopened
				b.taken, b.refused = nil, nil
				b.relist()
			}
			screen.ReopenOnFailure(s.host, d.form)(err)
			s.resume()
		},
	})
}

// apply makes a decision on the rows of a book, which may be of an earlier review.
func (d *decision) apply(
	ctx context.Context,
	r *review.Review,
	book matches.Book,
	moreFollow bool,
	progress *table.Progress,
) (*review.Review, string, error) {
	book.Entries = r.Matches().Entries
	change, err := d.change(book)
	if err != nil {
		return nil, "", fmt.Errorf("the %s was not saved: %w", d.what, err)
	}
	next, err := r.CommitContext(ctx, review.Edit{What: d.what, Matches: change, MoreFollow: moreFollow}, progress)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("the %s failed: %w", d.what, err)
	case next.Job.Approval.Required() && len(change.Add) > 0:
		return next, d.did + "; it waits for approval.", nil
	case moreFollow:
		return next, d.did + ".", nil
	}
	return next, d.did + ": " + screen.OpenNow(tableset.Of(r), tableset.Of(next)), nil
}

// accept takes one key, unless it would leave a gap that nothing has suggested.
func (s *Screen) accept(c *matches.Candidate) {
	b := s.board
	switch {
	case !s.canDecide():
	case !c.Suggested && !b.Gap(c.Rows).IsZero():
		s.openMatchOf(c.Rows)
	default:
		s.save(b, acceptance(b, []matches.Candidate{*c}))
	}
}

func acceptance(b *board, all []matches.Candidate) decision {
	var rows []matches.Row
	for _, c := range all {
		rows = append(rows, c.Rows...)
	}
	return decision{
		what: "match of " + words.Count(len(rows), "row"),
		did:  "Matched " + b.places(rows),
		change: func(book matches.Book) (change matches.Change, _ error) {
			for _, c := range all {
				own, err := book.AcceptRows(c.Rows, matches.Accepted(c.Why))
				if err != nil {
					return change, err
				}
				change.Include(own)
			}
			return change, nil
		},
		foresee: func() { b.take(rows) },
		arrival: atSuggestion,
	}
}

// places names a few rows, and counts many.
func (b *board) places(rows []matches.Row) string {
	const few = 3
	if len(rows) > few {
		return words.Count(len(rows), "row")
	}
	var places []string
	for _, row := range rows {
		places = append(places, b.Place(row))
	}
	return words.List(places)
}

func (s *Screen) refuse(c *matches.Candidate) {
	if !s.canDecide() {
		return
	}
	b := s.board
	s.save(b, decision{
		what:    "refusal",
		did:     "Parted " + b.places(c.Rows),
		change:  func(book matches.Book) (matches.Change, error) { return book.Refuse(c.Rows, ""), nil },
		foresee: func() { b.refused = append(b.refused, c.Rows) },
		arrival: inPlace,
	})
}

func (s *Screen) openAcceptAll() {
	b := s.board
	rows, whose := b.marks(), "marked"
	if rows == nil {
		whose = "listed"
		for source := range b.lists {
			rows = append(rows, b.lists[source].Rows...)
		}
	}
	var all []matches.Candidate
	seen := map[*matches.Candidate]bool{}
	doubtful, contested := 0, 0
	for _, at := range rows {
		if c := b.Open[at].Suggestion; b.isSuggested(at) && !seen[c] {
			all, seen[c] = append(all, *c), true
			contested += min(1, len(c.Rivals))
			if !c.Sure {
				doubtful++
			}
		}
	}
	if all == nil {
		s.host.Say("None of the " + whose + " rows has a suggestion.")
		return
	}
	if !s.canDecide() {
		return
	}
	text := []draw.Line{draw.Text(theme.Plain, "These are the suggestions of the "+whose+" rows. u takes them back.")}
	if doubtful > 0 {
		warning := fmt.Sprintf("! %s of them may be wrong: matching would not confirm %s. %s %s a rival.",
			words.Number(doubtful), words.Pick(doubtful, "it", "them"),
			words.Number(contested), words.Pick(contested, "has", "have"))
		text = append(text, draw.Text(theme.Warning, warning))
	}
	s.host.Open(&dialog.Confirm{
		Title: "Accept " + words.Count(len(all), "suggestion") + "?",
		Text:  text,
		Verb:  "accept",
		Yes:   func() { s.save(b, acceptance(b, all)) },
	})
}

func (s *Screen) openMatch() {
	if s.canDecide() {
		s.withCandidates(func() { s.openMatchOf(s.board.chosen()) })()
	}
}

func (s *Screen) openMatchOf(rows []matches.Row) {
	b := s.board
	records := make([]*compare.Record, len(rows))
	waiting := map[*compare.Record]*matches.Entry{}
	for i, row := range rows {
		records[i] = row.Record
		if entry := b.Open[b.Index(row)].Waits; entry != nil {
			waiting[row.Record] = entry
		}
	}
	err := b.CheckFree(waiting, rows)
	if err == nil {
		err = b.CheckJoin(records)
	}
	if err != nil {
		s.host.Say("Not matched: " + err.Error() + ".")
		return
	}
	reason := (&dialog.Field{Label: "Reason", Hint: "why do these belong together?"}).With(s.lastReason)
	form := &dialog.Form{
		Title:   "Match " + words.Count(len(rows), "row"),
		Verb:    "match",
		About:   b.rowLines(rows, nil, dialog.Width-draw.FrameWidth, 8),
		Fields:  []*dialog.Field{reason},
		Preview: b.gapRemark(rows),
	}
	form.Submit = func() error {
		text := reason.Value()
		if text == "" {
			return reason.Blame(errors.New("give a reason, so that others know why these belong together"))
		}
		s.lastReason = text
		s.save(b, decision{
			what:    "match of " + words.Count(len(rows), "row"),
			did:     "Matched " + b.places(rows),
			change:  func(book matches.Book) (matches.Change, error) { return book.Join(records, text) },
			foresee: func() { b.take(rows) },
			arrival: inPlace,
			form:    form,
		})
		b.unmark()
		return nil
	}
	s.host.Open(form)
}

func (b *board) gapRemark(rows []matches.Row) []draw.Line {
	switch gap := b.Gap(rows); {
	case !b.ByAmount():
		return []draw.Line{draw.Text(theme.Muted, "Their other cells are then compared as usual.")}
	case gap.IsZero():
		return []draw.Line{draw.Text(theme.Good, "✓ The amounts agree.")}
	default:
		return []draw.Line{draw.Text(theme.Warning, "! The gap of "+b.amount(gap)+" is a difference of its own.")}
	}
}

// openPart parts the matches that are chosen on the shelf, and takes its other entries off the list.
func (s *Screen) openPart() {
	b, items := s.board, s.shelf.chosen()
	if len(items) == 0 {
		s.host.Say("No match is selected.")
		return
	}
	if !s.canDecide() {
		return
	}
	count := words.Count(len(items), "match")
	d := decision{what: "parting of " + count, did: "Parted " + count, arrival: inPlace}
	reason := &dialog.Field{Label: "Reason", Hint: matches.Refused}
	form := &dialog.Form{Title: "Part " + count, Verb: "part", Fields: []*dialog.Field{reason}}
	form.Preview = []draw.Line{
		draw.Text(theme.Muted, "The rows are open again, and no pass joins them while they stay as they are."),
	}
	if !slices.ContainsFunc(items, func(item matches.Item) bool { return item.Match != nil }) {
		count = words.Count(len(items), "decision")
		d.what, d.did = "removal of "+count, "Took back "+count
		form.Title, form.Verb, reason.Hint = "Take back "+count, "take back", "for the log, if any"
		form.Preview = []draw.Line{draw.Text(theme.Muted, "The passes then decide again.")}
	}
	form.About = b.toldLines(items[0], dialog.Width-draw.FrameWidth)
	form.Submit = func() error {
		text := reason.Value()
		d.form = form
		d.change = func(book matches.Book) (matches.Change, error) { return partAll(book, items, text) }
		s.save(b, d)
		return nil
	}
	s.host.Open(form)
}

func partAll(book matches.Book, items []matches.Item, reason string) (all matches.Change, err error) {
	for _, item := range items {
		var change matches.Change
		if item.Match == nil {
			change = matches.Forget(item.Entry, reason)
		} else if change, err = book.Part(item.Match, reason); err != nil {
			return all, err
		}
		all.Include(change)
		all.Why = cmp.Or(all.Why, change.Why)
	}
	return all, nil
}
