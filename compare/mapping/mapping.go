// Package mapping proposes which differently named columns of two sources correspond.
package mapping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Match is a column that seems to be another source's under a different name.
type Match struct {
	From, To string
	// Values and Names rate how alike the two columns' are, from 0 to 1.
	Values, Names float64

	to *column
}

// Evidence says why the match was proposed.
func (m Match) Evidence() string {
	switch m.Values {
	case 0:
		return "by name only"
	case 1:
		return "the same values"
	}
	return fmt.Sprintf("about %d%% of values in common", min(99, int(100*m.Values)))
}

// weight ranks rival matches. Among like columns, all the sources should meet in one.
func (m Match) weight() float64 {
	weight := m.Values + m.Names/2
	if m.to.agreed {
		weight += 0.15
	}
	return weight
}

// Propose returns, for each table after the first, the columns that should take
// the names of columns in the tables before it.
func Propose(ctx context.Context, tables []*table.Table, progress *table.Progress) ([][]Match, error) {
	proposals := make([][]Match, len(tables))
	hasOwnNames := func(t *table.Table) bool { return slices.Contains(table.MatchNames(tables[0].Names(), t.Names()), -1) }
	if !slices.ContainsFunc(tables, hasOwnNames) {
		return proposals, nil
	}
	var known []*column
	for s, t := range tables {
		columns, err := describe(ctx, t, progress)
		if err != nil {
			return nil, err
		}
		var theirs, ours []*column
		places := table.MatchNames(names(known), t.Names())
		for k, c := range known {
			if !slices.Contains(places, k) {
				theirs = append(theirs, c)
			}
		}
		for i, c := range columns {
			if places[i] < 0 {
				ours = append(ours, c)
			}
		}
		proposals[s] = pair(ours, theirs)
		for _, c := range ours {
			if !slices.ContainsFunc(proposals[s], func(m Match) bool { return m.From == c.name }) {
				known = append(known, c)
			}
		}
	}
	return proposals, nil
}

func names(columns []*column) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.name
	}
	return all
}

// pair matches the columns best first, and returns the matches in the order of from.
func pair(from, to []*column) []Match {
	var candidates []Match
	for _, a := range from {
		for _, b := range to {
			m := Match{From: a.name, To: b.name, Values: a.overlap(b), Names: likeness(a.words, b.words), to: b}
			// The few values of a column that is mostly empty may well turn up in a full one.
			less := min(a.filled(), b.filled())
			more := max(a.filled(), b.filled())
			if less < more/2 && m.Names < 0.75 || less < more/4 && m.Names < 1 {
				continue
			}
			// Few distinct values, such as Y and N, are shared by chance.
			telling := min(len(a.counts), len(b.counts)) > 2 || m.Values > 0.9 && len(a.counts) > 1
			if m.Values >= 0.5 && telling || m.Values >= 0.1 && m.Names >= 0.5 || m.Names >= 0.75 && a.usual() == b.usual() {
				candidates = append(candidates, m)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b Match) int { return cmp.Compare(b.weight(), a.weight()) })
	chosen := map[string]Match{}
	taken := map[string]bool{}
	for _, m := range candidates {
		if _, done := chosen[m.From]; !done && !taken[m.To] {
			chosen[m.From] = m
			taken[m.To] = true
			m.to.agreed = true
		}
	}
	var matches []Match
	for _, c := range from {
		if m, ok := chosen[c.name]; ok {
			matches = append(matches, m)
			delete(chosen, c.name)
		}
	}
	return matches
}
