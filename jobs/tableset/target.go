package tableset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// allNames names every table that some source has, compared or not.
func (s *Set) allNames() []string {
	names := slices.Clone(s.Skipped)
	for _, t := range s.Tables {
		names = append(names, t.Name)
	}
	return names
}

// TablesFor turns names and globs that were typed into the tables of a suppression at a
// scope. Each must fit some table. What is a table's name stands for that table alone.
func (s *Set) TablesFor(typed []string, scope suppress.Scope) ([]string, error) {
	if len(typed) > 0 && s.One() != nil {
		return nil, errors.New("these sources are one table each, so there is none to name")
	}
	names := s.allNames()
	var tables []string
	for _, text := range typed {
		fits := func(name string) bool { return table.MatchName(text, name) }
		switch at := table.FindName(names, text); {
		case at >= 0:
			tables = append(tables, suppress.Target{Scope: scope}.In(names[at]).Tables...)
		case !table.IsGlob(text):
			return nil, fmt.Errorf("there is no table %s; %s", words.Quote(text), words.Suggest(text, names))
		case scope != suppress.Pattern:
			return nil, fmt.Errorf("only a pattern is for several tables; name one in the place of %s", words.Quote(text))
		case !slices.ContainsFunc(names, fits):
			return nil, fmt.Errorf("no table fits %s; %s", words.Quote(text), words.Suggest(text, names))
		default:
			tables = append(tables, text)
		}
	}
	slices.Sort(tables)
	return slices.Compact(tables), nil
}

// ReviewsFor returns the reviews of the tables that a target is for.
func (s *Set) ReviewsFor(t *suppress.Target) []*review.Review {
	var reviews []*review.Review
	for r := range s.Reviews() {
		if t.IsFor(r.Job.TableName()) {
			reviews = append(reviews, r)
		}
	}
	return reviews
}

// NamesFor returns the columns, and those of the keys, in the tables that a target is for.
func (s *Set) NamesFor(t *suppress.Target) (columns, key []string) {
	for _, r := range s.ReviewsFor(t) {
		columns = append(columns, r.Result.ColumnNames()...)
		key = append(key, r.Result.KeyNames()...)
	}
	if t.ForSeveral() {
		return distinctNames(columns), distinctNames(key)
	}
	return columns, key
}

func distinctNames(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		folded := table.FoldName(name)
		repeated := seen[folded]
		seen[folded] = true
		return repeated
	})
}
