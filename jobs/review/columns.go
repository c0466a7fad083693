package review

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Mapping says that two of a result's columns, which no source has both of, are the same.
type Mapping struct {
	// From takes the name of To, which is in an earlier source.
	From, To int
	// Evidence is empty unless the mapping was suggested.
	Evidence string
}

// SuggestMappings reads the sources again, and returns the columns that seem to
// be the same by their values and their names.
func (r *Review) SuggestMappings(ctx context.Context) ([]Mapping, error) {
	if err := r.Job.Repeatable(); err != nil {
		return nil, err
	}
	f := feeds.Open(r.Job, r.AsOf, nil)
	defer f.Close()
	proposals, err := f.RenameAlike(ctx)
	var mappings []Mapping
	names := r.Result.ColumnNames()
	for _, match := range slices.Concat(proposals...) {
		m := Mapping{table.FindName(names, match.From), table.FindName(names, match.To), match.Evidence()}
		if m.From >= 0 && m.To >= 0 && r.mappable(m.From, m.To) &&
			!slices.ContainsFunc(mappings, func(other Mapping) bool { return other.From == m.From }) {
			mappings = append(mappings, m)
		}
	}
	return mappings, err
}

func (r *Review) mappable(a, b int) bool {
	x, y := &r.Result.Columns[a], &r.Result.Columns[b]
	return x.In&y.In == 0 && x.Role != compare.Ignored && y.Role != compare.Ignored
}

// Other returns the column that one is mapped with, or -1 if the mapping is not about it.
func (m Mapping) Other(column int) int {
	switch column {
	case m.From:
		return m.To
	case m.To:
		return m.From
	}
	return -1
}

// Mappings returns every way to map a column: the suggested ones, and then the nearest names first.
func (r *Review) Mappings(column int, suggested []Mapping) []Mapping {
	first := slices.DeleteFunc(slices.Clone(suggested), func(m Mapping) bool { return m.Other(column) < 0 })
	var rest []Mapping
	distance := make([]int, len(r.Result.Columns))
	name := func(c int) []rune { return []rune(table.FoldName(r.Result.Columns[c].Name)) }
	for c := range r.Result.Columns {
		if r.mappable(column, c) && !slices.ContainsFunc(first, func(m Mapping) bool { return m.Other(column) == c }) {
			// Columns stand in the order first seen.
			rest = append(rest, Mapping{From: max(c, column), To: min(c, column)})
			distance[c] = words.Distance(name(column), name(c))
		}
	}
	slices.SortStableFunc(rest, func(a, b Mapping) int { return distance[a.Other(column)] - distance[b.Other(column)] })
	return append(first, rest...)
}

// Renaming returns the edit that makes mappings: a rule in each source that has a column to rename.
func (r *Review) Renaming(mappings []Mapping) job.Edit {
	return func(top *yamlfile.Node) {
		for s, source := range r.Result.Sources {
			var renames []mapping.Match
			for _, m := range mappings {
				if from := &r.Result.Columns[m.From]; from.In.Has(s) {
					renames = append(renames, mapping.Match{From: from.Name, To: r.Result.Columns[m.To].Name})
				}
			}
			job.AddRenames(source.Name, renames)(top)
		}
	}
}
