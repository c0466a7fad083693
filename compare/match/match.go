// Package match pairs the rows of two sources that share no key. A match is confirmed only
// when nothing else fits as well, and when chance is no likely cause of it.
//
// Rows are cut by account into books that fit a core's cache. Each book is read once, into
// numbers, and then goes through the passes. Nothing goes by the order of the rows: ties
// are never broken for a match, and are broken by the rows' contents for a suggestion.
package match

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// Input is what is to be matched.
type Input struct {
	Sides    [2]*Side
	Rules    *Rules
	Calendar calendar.Calendar
	// Tolerance is the gap that is no difference.
	Tolerance *table.Tolerance
	// Apart are sets of rows that an analyst has parted. No match is made of rows of one set alone.
	Apart    [][]Row
	Progress *table.Progress
	// ResultDisk, if set, takes the lists of what is found.
	ResultDisk *scratch.Disk

	// isTrial spares the suggestions.
	isTrial bool
}

// Row is one of a side's.
type Row struct {
	Index, Line int32
	Source      uint8
}

// Match is some rows that belong together, or may.
type Match struct {
	// ID depends only on the bytes of the rows.
	ID uint64
	// From and To are where its rows are in Found.Rows.
	From, To  int32
	Pass      Kind
	Confirmed bool
	// Detail is its place in Found.Details, from 1. Most confirmed matches have none.
	Detail int32
}

// Detail is what more there is to say of a match. Histories store it by its tags.
type Detail struct {
	// Gap is the second side's amount less the first's.
	Gap Amount `json:"Gap,omitzero"`
	// Why says what speaks for a suggestion, and what keeps it from being confirmed.
	Why    string  `json:"Why,omitempty"`
	Rivals []Rival `json:"Rivals,omitempty"`
	// Decision is the id of the analyst's, for a match by hand.
	Decision string `json:"Decision,omitempty"`
}

// Rival is a row that could take the place of one in a suggestion.
type Rival struct {
	Row Row    `json:"Row"`
	Why string `json:"Why"`
}

// Found is what came of matching.
type Found struct {
	// Matches go by account, with its confirmed ones first.
	Matches []Match
	Rows    []Row
	Details []Detail
	// Open are the rows that are in no confirmed match, and were not taken before.
	Open     []Row
	Accounts []Account
	// CutShort counts, by kind of pass, the open rows for which a search reached its bound.
	CutShort map[Kind]int
	// Misread is set if some cell of an amount or a date could not be read as one.
	Misread bool
	// Decimals is how many the amounts are best shown with.
	Decimals int
	// Unread has, for each side, the rows whose amounts are no numbers.
	Unread [2][]Row
	// Undated counts, for each side, the open rows that have an amount and lack a date.
	Undated [2]int

	// won counts the matches of each of the job's passes that go by equal amounts.
	won []int
}

// Add adds a match of some rows.
func (f *Found) Add(m Match, rows []Row, detail Detail) {
	f.Details = append(f.Details, detail)
	m.From, m.Detail = int32(len(f.Rows)), int32(len(f.Details))
	f.Rows = append(f.Rows, rows...)
	m.To = int32(len(f.Rows))
	f.Matches = append(f.Matches, m)
}

// Account is what the rows that may be matched with each other add up to. Histories store it by its tags.
type Account struct {
	Name   string    `json:"Name"`
	Rows   [2]int    `json:"Rows"`
	Totals [2]Amount `json:"Totals"`
}

// matcher is one run over an input.
type matcher struct {
	*Input
	layouts [2]*Layout
	// refusals gives a row the sets in Apart that it is in.
	refusals map[rowID][]int
	// keyed are the passes that name columns, in the order of a book's keys.
	keyed []int
}

// rowID is a Row without its line.
type rowID struct {
	index  int32
	source uint8
}

func newMatcher(in *Input) (*matcher, error) {
	m := &matcher{Input: in, refusals: map[rowID][]int{}}
	if in.Sides[0].Len()+in.Sides[1].Len() > math.MaxInt32/4 {
		return nil, fmt.Errorf("there are more than %d rows to match; split the sources by account or by period",
			math.MaxInt32/4)
	}
	for s, side := range in.Sides {
		var err error
		if m.layouts[s], err = NewLayout(side, in.Rules); err != nil {
			return nil, err
		}
	}
	for i, pass := range in.Rules.Passes {
		if pass.Kind.TakesColumns() {
			m.keyed = append(m.keyed, i)
		}
	}
	for i, rows := range in.Apart {
		for _, row := range rows {
			id := rowID{row.Index, row.Source}
			m.refusals[id] = append(m.refusals[id], i)
		}
	}
	return m, nil
}

// Run matches the rows of the two sides.
func Run(ctx context.Context, in *Input) (*Found, error) {
	m, err := newMatcher(in)
	if err != nil {
		return nil, err
	}
	shelves, err := m.shelve(ctx)
	if err != nil {
		return nil, err
	}
	total := in.Sides[0].Len() + in.Sides[1].Len()
	in.Progress.Expect(progressPerRow * int64(total))
	// The room that open rows leave holds the rows of suggestions.
	rows := scratch.Array[Row](in.ResultDisk, total+total/64)[:total]
	parts := make([]Found, len(shelves))
	books := make([]*book, parallel.Workers())
	work := m.diskForBooks(shelves)
	defer work.Close()
	err = parallel.Share(ctx, len(shelves), func(ctx context.Context, worker, i int) error {
		if books[worker] == nil {
			books[worker] = newBook(m, work)
		}
		b, shelf := books[worker], &shelves[i]
		if err := b.read(ctx, shelf); err != nil {
			return err
		}
		b.match(ctx)
		parts[i] = b.result(rows, shelf)
		in.Progress.Advance(progressPerRow * int64(shelf.len()))
		return cmp.Or(ctx.Err(), work.Err(), in.ResultDisk.Err())
	})
	if err != nil {
		return nil, err
	}
	return join(parts, rows, in.ResultDisk), nil
}

// diskForBooks returns nil if the books that are worked on together fit in a third of the budget.
func (m *matcher) diskForBooks(shelves []shelf) *scratch.Disk {
	bytesPerRow := int64(3 * 500)
	if !m.Rules.ByAmount() {
		bytesPerRow *= 6 // for likeness
	}
	largest := 0
	for i := range shelves {
		largest = max(largest, shelves[i].len())
	}
	return scratch.DiskFor(bytesPerRow * int64(largest) * int64(min(len(shelves), parallel.Workers())))
}

// progressPerRow is how many bytes of reading take as long as matching a row.
const progressPerRow = 500

func join(parts []Found, rows []Row, disk *scratch.Disk) *Found {
	all := &Found{Rows: rows, CutShort: map[Kind]int{}}
	matches, open := 0, 0
	for i := range parts {
		matches += len(parts[i].Matches)
		open += len(parts[i].Open)
	}
	// The spare room is for matches by hand, and for rows that were set aside.
	all.Matches = scratch.Array[Match](disk, matches+matches/64)[:0]
	all.Open = scratch.Array[Row](disk, open)[:0]
	for i := range parts {
		part := &parts[i]
		for _, match := range part.Matches {
			if match.Detail > 0 {
				match.Detail += int32(len(all.Details))
			}
			all.Matches = append(all.Matches, match)
		}
		all.Details = append(all.Details, part.Details...)
		all.Misread = all.Misread || part.Misread
		all.Decimals = max(all.Decimals, part.Decimals)
		all.Open = append(all.Open, part.Open...)
		all.Accounts = append(all.Accounts, part.Accounts...)
		all.won = append(all.won, make([]int, len(part.won)-len(all.won))...)
		for pass, n := range part.won {
			all.won[pass] += n
		}
		for kind, n := range part.CutShort {
			all.CutShort[kind] += n
		}
		for s := range all.Unread {
			all.Unread[s] = append(all.Unread[s], part.Unread[s]...)
			all.Undated[s] += part.Undated[s]
		}
	}
	for s := range all.Unread {
		slices.SortFunc(all.Unread[s], func(a, b Row) int { return int(a.Index - b.Index) })
	}
	return all
}

func (m *matcher) dated() bool { return m.layouts[0].HasDates() && m.layouts[1].HasDates() }
