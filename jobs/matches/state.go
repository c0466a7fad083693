package matches

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// State is how a match, or an entry, stands.
type State uint8

// The states, from the one that most calls for an analyst.
const (
	// Lapsed is an entry with a row that has changed or gone, while another is still there.
	Lapsed State = iota
	Waiting
	Rejected
	Suggested
	Parted
	Confirmed
	// Past is an entry whose rows have all gone, as items do once they have cleared.
	Past
)

// StateNames are the names of the states, in order.
var StateNames = []string{"lapsed", "waiting", "rejected", "suggested", "parted", "confirmed", "past"}

func (s State) String() string { return StateNames[s] }

// Item is a match, an entry of the list, or both.
type Item struct {
	State State
	Match *match.Match
	Entry *Entry
}

// Pass returns what made the item.
func (i Item) Pass() match.Kind {
	if i.Match == nil {
		return match.Hand
	}
	return i.Match.Pass
}

// ID returns the name of an item.
func (b Book) ID(i Item) string {
	if i.Entry != nil {
		return i.Entry.ID
	}
	return b.Result.Matching.ID(i.Match)
}

// Items returns every match and entry, by state and then by pass.
func (b Book) Items() (items []Item) {
	unplaced := make(map[string]*Entry, len(b.Entries))
	for _, e := range b.Entries {
		unplaced[e.ID] = e
	}
	if m := b.Result.Matching; m != nil {
		items = make([]Item, 0, len(m.Matches)+len(b.Entries))
		for i := range m.Matches {
			item := Item{State: Suggested, Match: &m.Matches[i]}
			if item.Match.Confirmed {
				item.State = Confirmed
			}
			if decision := m.Detail(item.Match).Decision; decision != "" {
				item.Entry = unplaced[decision]
				delete(unplaced, decision)
			}
			items = append(items, item)
		}
	}
	lapses := b.lapses()
	for _, e := range b.Entries {
		if unplaced[e.ID] != nil {
			items = append(items, Item{State: e.state(lapses), Entry: e})
		}
	}
	slices.SortFunc(items, b.byState)
	return items
}

func (b Book) byState(x, y Item) int {
	if x.State != y.State || x.Pass() != y.Pass() {
		return cmp.Or(cmp.Compare(x.State, y.State), cmp.Compare(x.Pass(), y.Pass()))
	}
	if x.Match == nil || y.Match == nil {
		return cmp.Compare(b.ID(x), b.ID(y))
	}
	first, second := b.Result.Matching.Rows(x.Match)[0], b.Result.Matching.Rows(y.Match)[0]
	return cmp.Or(cmp.Compare(first.Source, second.Source), cmp.Compare(first.Index, second.Index))
}

func (e *Entry) state(lapses map[*Entry]lapse) State {
	lapse, lapsed := lapses[e]
	switch {
	case e.Standing().State == approval.Waiting:
		return Waiting
	case e.Standing().State == approval.Rejected:
		return Rejected
	case lapsed && lapse == gone:
		return Past
	case lapsed:
		return Lapsed
	case e.Apart:
		return Parted
	}
	return Confirmed
}

// lapse is how much it matters that an entry no longer applies.
type lapse uint8

const (
	gone lapse = iota
	harmless
	// overturned is for a match that has a row open again, and a parting that has a row matched again.
	overturned
)

// lapses judges the entries whose rows are not there as they were.
func (b Book) lapses() map[*Entry]lapse {
	m := b.Result.Matching
	if m == nil || len(m.Lapsed) == 0 {
		return nil
	}
	// A row is known by its text too, since a change of the job can change the contents of all.
	in := b.Result.Inspect()
	open := map[[2]string]bool{}
	for row := range b.openRows() {
		open[[2]string{b.Result.Sources[row.Source].Name, b.Text(in, row)}] = true
	}
	isOpen := func(row Pinned) bool { return open[[2]string{row.Source, row.Text}] }
	isMatched := func(row match.Row) bool { return !m.IsOpen(row) }
	lapses := map[*Entry]lapse{}
	for _, e := range b.Entries {
		remains, lapsed := m.Remains[e.ID]
		switch {
		case !lapsed:
		case e.Apart && slices.ContainsFunc(remains, isMatched), !e.Apart && slices.ContainsFunc(e.Rows, isOpen):
			lapses[e] = overturned
		case len(remains) > 0 || slices.ContainsFunc(e.Rows, isOpen):
			lapses[e] = harmless
		default:
			lapses[e] = gone
		}
	}
	return lapses
}

// Notes tell of the entries that have lapsed, if that has undone what an analyst decided.
func (b Book) Notes() (notes []note.Note) {
	var matched, parted int
	for e, lapse := range b.lapses() {
		switch {
		case lapse != overturned:
		case e.Apart:
			parted++
		default:
			matched++
		}
	}
	const see = "; tieout match list --state lapsed shows which"
	if matched > 0 {
		notes = append(notes, note.Warn("lapsed-matches", "%s by hand lapsed, as a row has changed or gone"+see,
			words.Count(matched, "match")))
	}
	if parted > 0 {
		notes = append(
			notes,
			note.Warn("lapsed-partings", "%s lapsed, as a row has changed or gone, and another is matched"+see,
				words.Count(parted, "parting")),
		)
	}
	return notes
}

// Told is a row of an item, for people.
type Told struct {
	Source string
	// Line is 0 if the row is known only from an entry, or was carried from an earlier file.
	Line int
	// Text is empty if the row was not kept.
	Text string
}

// Tell returns the rows of an item.
func (b Book) Tell(in *compare.Inspector, item Item) (told []Told) {
	if item.Match == nil {
		for _, row := range item.Entry.Rows {
			told = append(told, Told{Source: row.Source, Text: row.Text})
		}
		return told
	}
	m := b.Result.Matching
	for _, row := range m.Rows(item.Match) {
		own := Told{Source: b.Result.Sources[row.Source].Name, Line: int(row.Line)}
		if record := m.Record(row); record != nil {
			own.Text = b.Text(in, Row{record, int(row.Source)})
		}
		if own.Text != "" && m.CarriedFrom(row) != "" {
			own.Line = 0
		}
		told = append(told, own)
	}
	return told
}

// GapOf returns that of an item's amounts.
func (b Book) GapOf(item Item) (gap match.Amount) {
	if item.Match == nil {
		return gap
	}
	return b.Result.Matching.Detail(item.Match).Gap
}

// Reason returns what an analyst said of an item, or else why it is only suggested.
func (b Book) Reason(item Item) string {
	switch e := item.Entry; {
	case e == nil:
		return b.Result.Matching.Detail(item.Match).Why
	case e.Apart && item.State != Parted:
		return "parted: " + e.Reason
	}
	return item.Entry.Reason
}
