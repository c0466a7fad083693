package patterns

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// Tagging is a tag of what is open in some causes, whose verdict and scope are yet to be chosen.
type Tagging struct {
	// Open counts the differences.
	Open int

	parts []Part
	// open has their positions, by table.
	open map[string][]int
	// targets gives a formula and a cap for the parts, once for all the tables that have the same formula.
	targets func() ([]suppress.Target, error)
}

// NewTagging returns the tagging of some causes in a set.
func NewTagging(set *tableset.Set, causes []*Spanning) *Tagging {
	t := &Tagging{open: map[string][]int{}}
	for _, cause := range causes {
		for _, part := range cause.Parts {
			if open := part.Open(part.In(set)); len(open) > 0 {
				t.parts = append(t.parts, part)
				t.open[part.Table] = append(t.open[part.Table], open...)
				t.Open += len(open)
			}
		}
	}
	t.targets = sync.OnceValues(func() ([]suppress.Target, error) { return t.findTargets(set) })
	return t
}

func (t *Tagging) findTargets(set *tableset.Set) (targets []suppress.Target, err error) {
	places := map[string]int{}
	for _, part := range t.parts {
		when, err := part.Condition(context.Background(), part.In(set), new(table.Progress))
		if err == nil && when == "" {
			err = fmt.Errorf("no formula tells %s from other differences", words.Quote(part.Title()))
		}
		if err != nil {
			return nil, fmt.Errorf("%w; choose another scope", err)
		}
		at, known := places[when]
		if !known {
			at = len(targets)
			places[when] = at
			targets = append(targets, suppress.Target{Scope: suppress.Pattern, When: when})
		}
		target := &targets[at]
		target.Cap = max(target.Cap, part.Cap(part.result))
		if part.Table != "" && !slices.Contains(target.Tables, table.QuoteGlob(part.Table)) {
			target.Tables = append(target.Tables, table.QuoteGlob(part.Table))
		}
	}
	return targets, nil
}

// Change returns an entry for each difference or, at the scope pattern, one with each formula.
// The set must have the results that the causes were found in.
func (t *Tagging) Change(set *tableset.Set, tag review.Tag) (suppress.Change, error) {
	var all suppress.Change
	if tag.Scope == suppress.Pattern {
		targets, err := t.targets()
		if err != nil || len(targets) == 0 {
			return all, err
		}
		return t.parts[0].In(set).TaggingByFormula(targets, tag)
	}
	for _, name := range slices.Sorted(maps.Keys(t.open)) {
		change, err := set.Named(name).Review.Tagging(slices.Sorted(slices.Values(t.open[name])), tag)
		if err != nil {
			return all, err
		}
		all.Include(change)
	}
	return all, nil
}
