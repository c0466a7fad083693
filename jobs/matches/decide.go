package matches

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/words"
)

// ErrWholeRows says why rows that were compared whole cannot be matched: no cell of theirs would be compared.
var ErrWholeRows = errors.New("these sources have no key, so their rows are compared whole; add --match to match them")

// Join returns the change that matches some open records.
func (b Book) Join(records []*compare.Record, reason string) (change Change, err error) {
	if err := b.CheckJoin(records); err != nil {
		return change, err
	}
	var rows []Row
	for _, record := range records {
		rows = append(rows, RowsOf(record)...)
		// Among three sources, the new entry takes the place of the one that made the record.
		if record.In.Len() > 1 {
			own := b.entry(RowsOf(record), false, "")
			change.Remove = append(change.Remove, b.ids(func(e *Entry) bool { return !e.Apart && e.isWithin(&own) })...)
		}
	}
	entry := b.entry(rows, false, reason)
	// One that is in force has matched other copies of these rows.
	change.Remove = append(change.Remove, b.ids(func(e *Entry) bool {
		return strings.HasPrefix(e.ID, entry.ID) && (e.Apart || e.Standing().State == approval.Rejected)
	})...)
	change.Add = []Entry{entry}
	return change, entry.check()
}

// CheckJoin says why some open records cannot be a match, if they cannot.
func (b Book) CheckJoin(records []*compare.Record) error {
	r := b.Result
	in := r.Inspect()
	account := r.ItemColumn(compare.ItemAccount)
	var sources compare.SourceSet
	var accounts []string
	for _, record := range records {
		if both := sources & record.In; both != 0 && !b.ByAmount() {
			return fmt.Errorf("two of these rows are in %s; rows without amounts are matched one to one",
				r.Sources[both.First()].Name)
		}
		sources |= record.In
		if account >= 0 {
			accounts = append(accounts, in.Plain(record, record.In.First(), account))
		}
	}
	slices.Sort(accounts)
	switch accounts = slices.Compact(accounts); {
	case r.WholeRows:
		return ErrWholeRows
	case len(records) < 2:
		return errors.New("a match needs two rows or more")
	case len(accounts) > 1:
		return fmt.Errorf("these rows are in %s, and no match may cross those; see within, under match in the job",
			words.QuoteAll(accounts))
	}
	return nil
}

// Accept returns the change that confirms a suggestion. reason may be empty.
func (b Book) Accept(suggestion *match.Match, reason string) (Change, error) {
	m := b.Result.Matching
	if suggestion.Confirmed {
		return Change{}, fmt.Errorf("the match %s is confirmed already", m.ID(suggestion))
	}
	return b.AcceptRows(b.Rows(suggestion), cmp.Or(reason, Accepted(m.Detail(suggestion).Why)))
}

// AcceptRows is Join for the rows of a suggestion, which come by source.
func (b Book) AcceptRows(rows []Row, reason string) (all Change, _ error) {
	groups := 1
	if !b.ByAmount() {
		groups = len(rows) / 2 // copies of one row pair off
	}
	for first := range groups {
		var records []*compare.Record
		for i := first; i < len(rows); i += groups {
			records = append(records, rows[i].Record)
		}
		change, err := b.Join(records, reason)
		if err != nil {
			return all, err
		}
		all.Include(change)
	}
	return all, nil
}

// Accepted is the reason of a match for which the analyst gave none. It has what spoke for it.
func Accepted(why string) string {
	why, _, _ = strings.Cut(why, "; but ")
	return strings.TrimSuffix("accepted: "+why, ": ")
}

// Refused is the reason of a parting for which the analyst gave none.
const Refused = "not a match"

// Part returns the change that parts a match for good, or refuses a suggestion. reason may be empty.
func (b Book) Part(of *match.Match, reason string) (Change, error) {
	m := b.Result.Matching
	if of.Pass == match.Earlier {
		return Change{}, errors.New(
			"this row cleared in an earlier run; part its match as of that day, and run the days since again",
		)
	}
	if of.Pass == match.Balance {
		return Change{}, fmt.Errorf("%s is a line that only states a balance, so there is nothing to part", m.ID(of))
	}
	change := b.Refuse(b.Rows(of), reason)
	if decision := m.Detail(of).Decision; decision != "" {
		change.Remove = append(change.Remove, decision)
	}
	return change, nil
}

// Refuse returns the change by which some rows are no match. reason may be empty.
func (b Book) Refuse(rows []Row, reason string) Change {
	entry := b.entry(rows, true, cmp.Or(reason, Refused))
	earlier := b.ids(func(e *Entry) bool { return e.Apart && strings.HasPrefix(e.ID, entry.ID) })
	return Change{Remove: earlier, Add: []Entry{entry}}
}

// Forget returns the change that takes an entry back, so that the passes decide again.
func Forget(e *Entry, reason string) Change { return Change{Remove: []string{e.ID}, Why: reason} }

func (b Book) entry(rows []Row, apart bool, reason string) Entry {
	in := b.Result.Inspect()
	e := Entry{Table: b.Table, Apart: apart, Reason: reason}
	for _, row := range slices.SortedStableFunc(slices.Values(rows), func(x, y Row) int { return x.Source - y.Source }) {
		e.Rows = append(e.Rows, Pinned{b.pin(in, row), b.Text(in, row)})
	}
	e.ID = e.idOfRows()
	return e
}

func (b Book) ids(test func(*Entry) bool) (ids []string) {
	for _, e := range b.Entries {
		if test(e) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func (e *Entry) isWithin(other *Entry) bool {
	return !slices.ContainsFunc(e.Rows, func(row Pinned) bool {
		return !slices.ContainsFunc(other.Rows, func(own Pinned) bool { return own.Pin == row.Pin })
	})
}

// Waiting returns the open records that are in a match which waits for approval.
func (b Book) Waiting() map[*compare.Record]*Entry {
	wanted := map[compare.Pin][]*Entry{}
	for _, e := range b.Entries {
		for _, row := range e.Rows {
			if !e.Apart && e.Standing().State == approval.Waiting {
				wanted[row.Pin] = append(wanted[row.Pin], e)
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	in := b.Result.Inspect()
	waiting := map[*compare.Record]*Entry{}
	for row := range b.openRows() {
		pin := b.pin(in, row)
		if entries := wanted[pin]; len(entries) > 0 {
			waiting[row.Record], wanted[pin] = entries[0], entries[1:]
		}
	}
	return waiting
}

// CheckFree fails if one of some rows is among those that wait.
func (b Book) CheckFree(waiting map[*compare.Record]*Entry, rows []Row) error {
	for _, row := range rows {
		if e := waiting[row.Record]; e != nil {
			return fmt.Errorf("%s: this row is in the match %s, which waits for approval", b.Place(row), e.ID)
		}
	}
	return nil
}
