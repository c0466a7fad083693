// Package mapping proposes which differently named columns of two sources correspond.
package mapping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// likeNames is the likeness from which two names count for something.
const likeNames = 0.75

// someValues is the overlap below which only like names speak for a match.
const someValues = 0.1

// Match is a column that seems to be another source's under a different name.
type Match struct {
	From, To string
	// Values and Names rate how alike the two columns' are, from 0 to 1.
	Values, Names float64
	// Strong is set if paired rows bear it out. Any other match is a guess for the user to judge.
	Strong bool

	from, to *Column
	// paired counts no rows if none could be paired, or they were paired on these very columns.
	paired agreement
}

// Evidence says why the match was proposed.
func (m Match) Evidence() string {
	switch {
	case m.Values == 0:
		return "by name only"
	case m.paired.same < m.paired.rows:
		return fmt.Sprintf("the same in %d%% of paired rows", 100*m.paired.same/m.paired.rows)
	case m.Values == 1:
		return "the same values"
	case m.paired.rows > 0:
		return "the same in all paired rows"
	}
	return fmt.Sprintf("about %d%% of values in common", min(99, int(100*m.Values)))
}

// weight ranks rival matches. Among like columns, all the sources should meet in one.
func (m Match) weight() float64 {
	weight := m.Values
	if m.paired.rows > 0 {
		weight = m.paired.share()
	}
	weight += m.Names / 2
	if m.to.agreed {
		weight += 0.15
	}
	if m.Strong {
		weight += 2
	}
	return weight
}

// plausible reports whether a match is worth proposing.
func (m Match) plausible() bool {
	a, b := m.from, m.to
	// The few values of a column that is mostly empty may well turn up in a full one.
	less := min(a.filled(), b.filled())
	more := max(a.filled(), b.filled())
	if less < more/2 && m.Names < likeNames || less < more/4 && m.Names < 1 {
		return false
	}
	// Few distinct values, such as Y and N, are shared by chance.
	varied := min(len(a.counts), len(b.counts)) > 2 || m.Values > 0.9 && len(a.counts) > 1
	return m.Values >= 0.5 && varied || m.Values >= someValues && m.Names >= 0.5 ||
		m.Names >= likeNames && a.usual() == b.usual()
}

// ByStrength returns the matches that are strong, and the others.
func ByStrength(matches []Match) (strong, weak []Match) {
	for _, m := range matches {
		if m.Strong {
			strong = append(strong, m)
		} else {
			weak = append(weak, m)
		}
	}
	return strong, weak
}

// Propose returns, for each table after the first, the columns that could take
// the names of columns in the tables before it.
func Propose(ctx context.Context, tables []*table.Table, progress *table.Progress) ([][]Match, error) {
	proposals := make([][]Match, len(tables))
	hasOwnNames := func(t *table.Table) bool { return slices.Contains(table.MatchNames(tables[0].Names(), t.Names()), -1) }
	if !slices.ContainsFunc(tables, hasOwnNames) {
		return proposals, nil
	}
	sources, err := Study(ctx, tables, progress)
	for s, source := range sources {
		proposals[s] = source.Matches
	}
	return proposals, err
}

// Study describes the columns of each table, and matches them with those of the tables before it.
func Study(ctx context.Context, tables []*table.Table, progress *table.Progress) ([]*Source, error) {
	var sources []*Source
	var known []*Column
	for _, t := range tables {
		source, err := describe(ctx, t, progress)
		if err != nil {
			return nil, err
		}
		var theirs, ours []*Column
		places := table.MatchNames(names(known), t.Names())
		for k, c := range known {
			if !slices.Contains(places, k) {
				theirs = append(theirs, c)
			}
		}
		for i, c := range source.Columns {
			if places[i] < 0 {
				ours = append(ours, c)
			}
		}
		var candidates []Match
		for _, earlier := range sources {
			own := slices.DeleteFunc(slices.Clone(theirs), func(c *Column) bool { return c.source != earlier })
			found, err := weigh(ctx, ours, own)
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, found...)
		}
		source.Matches = choose(candidates)
		for _, c := range ours {
			if !slices.ContainsFunc(source.Matches, func(m Match) bool { return m.from == c && m.Strong }) {
				known = append(known, c)
			}
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func names(columns []*Column) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.Name
	}
	return all
}

// plausibleMatches returns those between some columns of one source and some of another.
func plausibleMatches(ctx context.Context, from, to []*Column) (matches []Match, _ error) {
	held := holdersOf(to)
	shared := make([]int, len(to))
	for _, a := range from {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		held.share(a, shared)
		for i, b := range to {
			values := a.overlapGiven(b, shared[i])
			if values < someValues && !mayBeLike(&a.name, &b.name) {
				continue
			}
			m := Match{From: a.Name, To: b.Name, Values: values, Names: likeness(&a.name, &b.name), from: a, to: b}
			if m.plausible() {
				matches = append(matches, m)
			}
		}
	}
	return matches, nil
}

// weigh returns those of the plausible matches that paired rows do not refute.
func weigh(ctx context.Context, from, to []*Column) ([]Match, error) {
	matches, err := plausibleMatches(ctx, from, to)
	if len(matches) == 0 {
		return nil, err
	}
	ours, theirs := from[0].source, to[0].source
	rows, err := pairRows(ctx, ours, theirs, linksOf(ours, theirs, matches))
	if err != nil {
		return nil, err
	}
	for i := range matches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		matches[i].judge(rows)
	}
	refuted := func(m Match) bool {
		return rows.confirmed && m.paired.rows > 0 && m.paired.share() < 0.3 && m.Names < likeNames
	}
	return slices.DeleteFunc(matches, refuted), nil
}

// linksOf returns the columns on which rows might be paired: those of one name, and those of some matches.
func linksOf(ours, theirs *Source, matches []Match) (links []link) {
	add := func(from, to *Column, values, names float64) {
		if values > 0 {
			links = append(links, link{from, to, (values + names/4) * min(from.distinct(), to.distinct())})
		}
	}
	for i, at := range table.MatchNames(names(theirs.Columns), names(ours.Columns)) {
		if at >= 0 {
			add(ours.Columns[i], theirs.Columns[at], ours.Columns[i].overlap(theirs.Columns[at]), 1)
		}
	}
	for _, m := range matches {
		add(m.from, m.to, m.Values, m.Names)
	}
	return links
}

// judge sets what paired rows say of the match.
func (m *Match) judge(rows *pairing) {
	l := link{from: m.from, to: m.to}
	if rows.keyedOn(l) {
		// Its rows agree because they were paired on it.
		m.Strong = rows.confirmed || m.Values >= 0.5 && m.from.telling() && len(rows.pairs) >= 2
		return
	}
	m.paired = rows.agreement(l)
	m.Strong = m.paired.strong(l)
}

// choose takes the best matches first, and returns them in the order of their source's columns.
func choose(candidates []Match) (chosen []Match) {
	slices.SortStableFunc(candidates, func(a, b Match) int { return cmp.Compare(b.weight(), a.weight()) })
	from, to := map[string]bool{}, map[string]bool{}
	for _, m := range candidates {
		if !from[m.From] && !to[m.To] {
			chosen = append(chosen, m)
			from[m.From], to[m.To] = true, true
			m.to.agreed = true
		}
	}
	slices.SortFunc(chosen, func(a, b Match) int { return a.from.at - b.from.at })
	return chosen
}
