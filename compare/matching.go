package compare

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
)

// MatchOptions ask for the rows that no key pairs to be matched.
type MatchOptions struct {
	// Rules are the job's. With Infer and without any, they are found.
	Rules   *match.Rules
	Infer   bool
	Answers match.Answers

	Calendar calendar.Calendar
	// Decisions are those of analysts. They apply with no rules too.
	Decisions []Decision
	// KeepRows keeps the rows of confirmed matches, for Matching.Record.
	KeepRows bool
	// Carried is what an earlier run handed on, and HandsOn prepares for Result.Forward. Both take rules with amounts.
	Carried *Carried
	HandsOn bool
}

// On reports whether there are passes to be made.
func (o *MatchOptions) On() bool { return o.Rules != nil || o.Infer }

// Decision is an analyst's word that some rows are a match, or are none.
type Decision struct {
	ID    string
	Apart bool
	Rows  []Pin
}

// Pin names a row by what Inspector.Contents gives for it.
type Pin struct {
	Source, Contents string
}

// Matching is what the stage after alignment found. It is a table beside the records,
// which have only the rows that stay open or differ. Each Row's Source is one of the result's.
type Matching struct {
	// Rules are those that were used, and Inferred is set if no job gave them. With decisions alone they are empty.
	Rules    *match.Rules
	Inferred bool
	// Itemised is set if no key aligned the rows. The result's key is then made of item columns.
	Itemised bool
	// Decimals is how many the amounts are shown with.
	Decimals int

	Matches []match.Match
	// Open are the rows that are in no confirmed match, in order.
	Open []OpenRow
	// Accounts are set if the rows have amounts.
	Accounts []match.Account
	// Standings and Gaps are too. Follows is the day of the run whose open items were carried,
	// and Since that of the first.
	Standings      []Standing
	Gaps           []MatchGap
	Follows, Since string
	// Lapsed are the ids of the decisions whose rows are not there as they were.
	Lapsed []string
	// Remains has, for each of those, the rows that are. It is not stored.
	Remains map[string][]match.Row

	// decisions are the analysts', which are not stored.
	decisions []Decision

	rows    []match.Row
	details []match.Detail
	// spans go by source, and say from which row on each part has them.
	spans [][]partSpan
	// kept has, by source, all the rows that were matched, keptRows to a block.
	kept [][]table.Block
	// books is not stored.
	books *books
}

// OpenRow is a row that has no partner.
type OpenRow struct {
	match.Row
	Record *Record
}

type partSpan struct {
	first int32
	view  *view
}

const keptRows = 4096

// Rows returns those of a match, by source and then in order.
func (m *Matching) Rows(of *match.Match) []match.Row { return m.rows[of.From:of.To] }

// Detail returns the gap of a match and, for a suggestion, its reasons and rivals.
func (m *Matching) Detail(of *match.Match) *match.Detail {
	if of.Detail == 0 {
		return &noDetail
	}
	return &m.details[of.Detail-1]
}

var noDetail match.Detail

// ID returns the name of a match: its decision's, or else one that is the same for the same rows.
func (m *Matching) ID(of *match.Match) string {
	if decision := m.Detail(of).Decision; decision != "" {
		return decision
	}
	return fmt.Sprintf("%016x", of.ID)
}

// Origin returns the file of a row.
func (m *Matching) Origin(of match.Row) table.Origin { return m.viewOf(of).origin }

func (m *Matching) viewOf(of match.Row) *view {
	spans := m.spans[of.Source]
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].first > of.Index })-1].view
}

func byRow(a, b match.Row) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Index, b.Index))
}

func (m *Matching) findOpen(of match.Row) (at int, open bool) {
	return slices.BinarySearchFunc(m.Open, of, func(a OpenRow, b match.Row) int { return byRow(a.Row, b) })
}

// IsOpen reports whether a row lacks a partner.
func (m *Matching) IsOpen(of match.Row) bool {
	_, open := m.findOpen(of)
	return open
}

// Record returns a record that has a row, for an Inspector to read. That of an open row is the result's own.
// For a row of a confirmed match it is made anew, and is nil unless the rows were kept.
func (m *Matching) Record(of match.Row) *Record {
	at, open := m.findOpen(of)
	switch {
	case open:
		return m.Open[at].Record
	case m.kept == nil:
		return nil
	}
	block := &m.kept[of.Source][of.Index/keptRows]
	bytes := block.Row(block.Rows[of.Index%keptRows])
	return loneRecord(int(of.Source), row{view: m.viewOf(of), bytes: bytes, line: int(of.Line)})
}

// MatchCounts counts the matches of one kind.
type MatchCounts struct {
	Confirmed, Suggested int
	// Rows are those of the confirmed ones.
	Rows int
}

// Counts returns those of each kind, and of all.
func (m *Matching) Counts() (byKind []MatchCounts, all MatchCounts) {
	byKind = make([]MatchCounts, len(match.KindNames))
	for i := range m.Matches {
		one := &m.Matches[i]
		for _, counts := range [2]*MatchCounts{&byKind[one.Pass], &all} {
			if !one.Confirmed {
				counts.Suggested++
				continue
			}
			counts.Confirmed++
			counts.Rows += int(one.To - one.From)
		}
	}
	return byKind, all
}

// Itemised reports whether the key is made of item columns, which no source has.
func (r *Result) Itemised() bool { return r.Matching != nil && r.Matching.Itemised }

// AlignedOn returns the names of the sources' columns that aligned the rows. There may be none.
func (r *Result) AlignedOn() []string {
	if r.Itemised() {
		return []string{}
	}
	return r.KeyNames()
}
