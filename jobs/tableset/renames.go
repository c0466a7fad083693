package tableset

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
)

// Rename is a guess that a source has a table under another name.
type Rename struct {
	// Table is what the source lacks, and Other is the table that it has in its place.
	Table, Source, Other string
}

// RenameCause is that of the note on a Rename.
const RenameCause note.Cause = "renamed-table"

const (
	// Each of the tables that are left over is looked into, and held against every other.
	mostLeftovers = 200
	// leastShare is how many of all their columns two tables must share.
	leastShare = 0.6
)

// leftover is a table that some source lacks.
type leftover struct {
	*group
	columns []string
}

// suggestRenames points out the tables that are left over on different sides, and are most like each other.
func (p *Plan) suggestRenames(ctx context.Context, groups []*group) {
	var all []*leftover
	for _, g := range groups {
		if g.isTable() && len(g.members) < len(p.Job.Sources) {
			all = append(all, &leftover{group: g})
		}
	}
	if len(all) > mostLeftovers {
		return
	}
	_ = parallel.Share(ctx, len(all), func(ctx context.Context, _, i int) error { // the caller heeds ctx
		l := all[i]
		if m := l.members[0]; slices.ContainsFunc(all, func(other *leftover) bool { return l.isApartFrom(other.group) }) {
			l.columns = p.shelf.Columns(ctx, &m.Location, m.of.options)
		}
		return nil
	})
	for _, l := range all {
		if other := l.likest(all); other != nil && other.likest(all) == l && p.keepsName(l, other) {
			p.suggest(l.group, other.group)
		}
	}
	p.tellHowToPair(all)
}

// tellHowToPair is for tables that may have a new name and new names for their columns too, as after a migration.
func (p *Plan) tellHowToPair(all []*leftover) {
	unsuggested := slices.DeleteFunc(slices.Clone(all), func(l *leftover) bool {
		return slices.ContainsFunc(p.Renames, func(r Rename) bool { return r.Table == l.name || r.Other == l.name })
	})
	for _, l := range unsuggested {
		for _, other := range unsuggested {
			if l.isApartFrom(other.group) && p.keepsName(l, other) {
				const format = "if a missing table has another name in %s, pair the two with m in the workbench, " +
					"or write in the job: per_table: {NAME: {sources: {%s: {table: OTHER_NAME}}}}"
				source := other.members[0].of.source.Name
				p.Notes = append(p.Notes, note.Inform("unpaired-tables", format, source, source))
				return
			}
		}
	}
}

// Pairings returns the ways to pair a table that some source lacks, one for each table that is only in such sources.
func (s *Set) Pairings(t *Table) (pairings [][]Rename) {
	for _, other := range s.Tables {
		var renames []Rename
		for _, source := range s.Job.SourceNames() {
			if !slices.Contains(other.MissingFrom, source) {
				renames = append(renames, Rename{Table: t.Name, Source: source, Other: other.Name})
			}
		}
		hasBoth := func(r Rename) bool { return !slices.Contains(t.MissingFrom, r.Source) }
		if len(renames) > 0 && !slices.ContainsFunc(renames, hasBoth) {
			pairings = append(pairings, renames)
		}
	}
	return pairings
}

// likest returns the table with the likest columns and, among those, the likest name, or nil.
func (l *leftover) likest(all []*leftover) (best *leftover) {
	distance := func(other *leftover) int { return words.Distance([]rune(squash(l.name)), []rune(squash(other.name))) }
	most := leastShare
	for _, other := range all {
		share := shareOf(l.columns, other.columns)
		if share < most || !l.isApartFrom(other.group) {
			continue
		}
		if best == nil || share > most || distance(other) < distance(best) {
			best, most = other, share
		}
	}
	return best
}

// shareOf returns how many of the names in either of two sorted lists are in both.
func shareOf(a, b []string) float64 {
	shared := 0
	for _, name := range a {
		if _, found := slices.BinarySearch(b, name); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// keepsName reports whether a table's name is that of more sources than another's, or else of an earlier one.
func (p *Plan) keepsName(l, other *leftover) bool {
	if len(l.members) != len(other.members) {
		return len(l.members) > len(other.members)
	}
	order := p.Job.SourceNames()
	return slices.Index(order, l.members[0].of.source.Name) < slices.Index(order, other.members[0].of.source.Name)
}

func (p *Plan) suggest(kept, other *group) {
	for _, m := range other.members {
		source := m.of.source.Name
		p.Renames = append(p.Renames, Rename{Table: kept.name, Source: source, Other: other.name})
		const format = "%s in %s has columns like those of %s; if they are one table, write in the job: " +
			"per_table: {%s: {sources: {%s: {table: %s}}}}"
		guess := note.Warn(RenameCause, format, words.Quote(other.name), source, words.Quote(kept.name),
			inYAML(kept.name), source, inYAML(other.name))
		p.Notes = append(p.Notes, guess.About(source))
	}
}

// inYAML puts a name in quotes, unless it is a plain word.
func inYAML(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return strconv.Quote(name)
	}
	return name
}
