package compare

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// Standing is where an account stands, counting the earlier runs that were carried. Histories store it by its names.
type Standing struct {
	Account string
	Sides   [2]Position
	// WrittenOff adds up the gaps that earlier runs explained or tolerated: the second source's amounts less the first's.
	WrittenOff match.Amount `json:",omitzero"`
}

// Position is one source's part of a Standing. Balances have the sign of its amounts, and are nil unless it states any.
type Position struct {
	// Moved adds up all its rows since the first run, each once, and Today those that are new in this one.
	Moved, Today match.Amount
	// Start is the balance before the first run. Opening and Closing are those of its latest files.
	Start, Opening, Closing *match.Amount `json:",omitempty"`
	// Turned is set if its files write a balance with the other sign.
	Turned bool `json:",omitzero"`
}

// MatchGap is a confirmed match whose amounts differ.
type MatchGap struct {
	// Match is its place in Matching.Matches.
	Match   int
	Account string
	// Record has its difference. It is nil if the gap is within tolerance.
	Record *Record
}

// books is what a stage knows of rows with amounts, besides how they match.
type books struct {
	carried   *Carried
	standings map[string]*Standing
	// own counts the rows of each source's files. Its carried rows come after them.
	own [2]int
	// stated has the balances of each source's files, by account.
	stated [2]map[string]*statedBalances
	// aside are the rows that take no part in matching, and why.
	aside [2]map[int32]match.Kind
	// handover is set if earlier rows were looked for, or a later run may look for these.
	handover *handover

	failed []FailedCheck
	notes  []note.Note
}

func (b *books) standing(account string) *Standing {
	if b.standings[account] == nil {
		b.standings[account] = &Standing{Account: account}
	}
	return b.standings[account]
}

// earlier returns the position that the last run left.
func (b *books) earlier(source int, account string) Position {
	if b.carried == nil {
		return Position{}
	}
	at, found := slices.BinarySearchFunc(b.carried.Standings, account, byAccount)
	if !found {
		return Position{}
	}
	return b.carried.Standings[at].Sides[source]
}

// openBooks reads the balances, and finds the rows that an earlier run had too.
func (s *stage) openBooks(ctx context.Context) error {
	b := &books{carried: s.options.Match.Carried, standings: map[string]*Standing{}}
	s.books = b
	layouts := make([]*match.Layout, len(s.sides))
	for source, side := range s.sides {
		var err error
		if layouts[source], err = match.NewLayout(side, s.matching.passes); err != nil {
			return err
		}
		b.own[source], b.aside[source] = s.markCarried(source), map[int32]match.Kind{}
		if err := s.readBalances(ctx, source, layouts[source]); err != nil {
			return err
		}
	}
	if b.carried == nil && !s.options.Match.HandsOn {
		return nil
	}
	return s.findRepeats(ctx, layouts)
}

// setAside keeps rows out of matching, unless an analyst has matched them.
func (s *stage) setAside() {
	if s.books == nil {
		return
	}
	for source, aside := range s.books.aside {
		for index := range aside {
			if s.sides[source].Taken.Has(int(index)) {
				delete(aside, index)
			}
			s.sides[source].Taken.Put(int(index), true)
		}
	}
}

// closeBooks accounts for the rows that were set aside, and works out where each account stands.
func (s *stage) closeBooks() {
	b := s.books
	if b == nil {
		return
	}
	s.addAsideRows()
	for _, account := range s.found.Accounts {
		for source, total := range account.Totals {
			position := &b.standing(account.Name).Sides[source]
			position.Today = position.Today.Plus(total)
		}
	}
	for source, stated := range b.stated {
		for account := range stated {
			b.standing(account).Sides[source].Turned = stated[account].turned
		}
	}
	if b.carried != nil {
		for _, earlier := range b.carried.Standings {
			standing := b.standing(earlier.Account)
			standing.WrittenOff = standing.WrittenOff.Plus(earlier.WrittenOff)
		}
	}
	for _, account := range slices.Sorted(maps.Keys(b.standings)) {
		standing := b.standings[account]
		for source := range standing.Sides {
			s.settlePosition(source, standing)
		}
		s.checkAgreement(standing)
	}
}

// addAsideRows gives each such row a match of its own, and takes it out of its account's totals.
func (s *stage) addAsideRows() {
	found, readers := s.found, s.newReaders()
	accounts := map[string]*match.Account{}
	for i := range found.Accounts {
		accounts[found.Accounts[i].Name] = &found.Accounts[i]
	}
	for source, aside := range s.books.aside {
		r := readers[source]
		for _, index := range slices.Sorted(maps.Keys(aside)) {
			row := s.rowAt(source, int(index))
			from := int32(len(found.Rows))
			found.Rows = append(found.Rows, row)
			found.Matches = append(found.Matches,
				match.Match{ID: hashBytes(s.row(row).bytes), From: from, To: from + 1, Pass: aside[index], Confirmed: true})
			r.Seek(int(index))
			amount, _ := r.Amount()
			account := accounts[string(r.Account())]
			account.Rows[source]--
			account.Totals[source] = account.Totals[source].Minus(amount)
		}
	}
	found.Accounts = slices.DeleteFunc(found.Accounts, func(a match.Account) bool { return a.Rows == [2]int{} })
}

// judgeAndKeep judges the match at a place, and keeps its gap if it has one.
func (j *matchJudge) judgeAndKeep(place int) {
	found := j.stage.found
	m, before := &found.Matches[place], len(j.tally.records)
	j.judgeMatch(m)
	if !m.Confirmed || m.Detail == 0 || found.Details[m.Detail-1].Gap.IsZero() {
		return
	}
	first := found.Rows[m.From]
	j.readers[first.Source].Seek(int(first.Index))
	gap := MatchGap{Match: place, Account: string(j.readers[first.Source].Account())}
	amount := len(j.plan.columns) + slices.Index(j.plan.matching.items.names, ItemAmount)
	for _, record := range j.tally.records[before:] {
		if slices.ContainsFunc(record.Differences(), func(d Difference) bool { return d.Column == amount }) {
			gap.Record = record
		}
	}
	j.gaps = append(j.gaps, gap)
}

// addBooks gives a matching its gaps and standings.
func (s *stage) addBooks(m *Matching, judges []*matchJudge) {
	b := s.books
	if b == nil {
		return
	}
	for _, j := range judges {
		m.Gaps = append(m.Gaps, j.gaps...)
	}
	slices.SortFunc(m.Gaps, func(x, y MatchGap) int { return x.Match - y.Match })
	for _, account := range slices.Sorted(maps.Keys(b.standings)) {
		m.Standings = append(m.Standings, *b.standings[account])
	}
	if b.carried != nil {
		m.Follows, m.Since = b.carried.Day, b.carried.Since
	}
	m.books = b
}

// checkBooks counts the carried rows apart from the files' own, and adds the checks that the balances fail.
func (p *plan) checkBooks(r *Result) {
	if r.Matching == nil || r.Matching.books == nil {
		return
	}
	b := r.Matching.books
	for s := range r.Sources {
		source := &r.Sources[s]
		source.Carried, source.Rows = source.Rows-b.own[s], b.own[s]
		source.Origins = source.Origins[:len(source.Origins)-len(b.carried.partsOf(s))]
	}
	for _, failed := range b.failed {
		r.addCheck(failed)
	}
	r.Notes = append(r.Notes, b.notes...)
}

// fail adds a check that a source fails, and a note that says where. A tag is pinned to the text, so that has no place.
func (s *stage) fail(source int, name, text string, place table.Place) {
	s.books.failed = append(s.books.failed, FailedCheck{Source: source, Name: name, Saw: text, Place: place})
	told := note.Warn("balance-check", "%s: %s", name, text).About(s.sides[source].Name)
	if place.Line > 0 {
		told = told.At(place.String())
	}
	s.books.notes = append(s.books.notes, told)
}
