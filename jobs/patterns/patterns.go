// Package patterns groups the differences of a result by their cause, and turns
// a cause into an edit of the job.
//
// Find puts every difference in exactly one pattern. Each pair of cells offers
// all the explanations that are true of it, and the one that covers most takes
// its differences first. An explanation that chance could give, such as an equal
// offset, counts only if it stands out from its rivals. What is left of a column
// is said to have no common cause.
//
// Patterns depend on the result alone, so tagging does not reshuffle them.
// Pattern.Open says what is left of one.
package patterns

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/review"
)

// Pattern is some differences that have one cause.
type Pattern struct {
	// Name says the cause in plain words, and Where the columns that it is in, or "(rows)".
	// Both may hold text from the sources.
	Name, Where string
	// Positions are those of its differences in the result, in order. Their number is its count.
	Positions []int
	// Money is the amount at stake: the sum of the gaps in columns of amounts,
	// whatever their signs, or of the unpaired rows' amounts in the column MoneyIn.
	// It is empty if no amount is involved.
	Money   table.Value
	MoneyIn string
	// Pairings are set if its differences are unpaired rows that seem to belong together.
	Pairings []Pairing

	claim
	// odd are the sources that stand apart: the outliers, those that lack the row or column, or those
	// that have a duplicate.
	odd     compare.SourceSet
	columns []int
	trait   *trait
}

// Find returns the patterns of a result, the largest first.
func Find(ctx context.Context, r *compare.Result) ([]Pattern, error) {
	cells, err := cellPatterns(ctx, r)
	if err != nil {
		return nil, err
	}
	whole, err := wholePatterns(ctx, r)
	if err != nil {
		return nil, err
	}
	var all []Pattern
	for _, p := range append(acrossColumns(cells), whole...) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		all = append(all, splitByTrait(r, p)...)
	}
	for i := range all {
		all[i].describe(r)
	}
	addUpMoney(r, all)
	slices.SortFunc(all, func(a, b Pattern) int {
		return cmp.Or(len(b.Positions)-len(a.Positions), a.Positions[0]-b.Positions[0])
	})
	return all, ctx.Err()
}

// Title is the name, with where it is.
func (p *Pattern) Title() string {
	if len(p.columns) == 0 && p.cause != outside && p.cause != outsideDate {
		return p.Name
	}
	return p.Where + ": " + p.Name
}

// HasCause is false for the differences that are left over in a column.
func (p *Pattern) HasCause() bool { return p.cause != unknown }

// OpenCount is how many of its differences are still open in a review of the same result.
func (p *Pattern) OpenCount(r *review.Review) (n int) {
	for _, i := range p.Positions {
		if r.Outcome.Rulings.Open(i) {
			n++
		}
	}
	return n
}

// Open returns the positions that are still open in a review of the same result.
func (p *Pattern) Open(r *review.Review) []int {
	return slices.DeleteFunc(slices.Clone(p.Positions), func(i int) bool { return !r.Outcome.Rulings.Open(i) })
}

// acrossColumns joins the patterns that say the same of several columns, such as
// twelve months that are all rounded. In only two, that may well be two faults.
func acrossColumns(patterns []Pattern) []Pattern {
	const fewest = 3
	type sameness struct {
		claim
		odd compare.SourceSet
	}
	alike := map[sameness][]Pattern{}
	for _, p := range patterns {
		alike[sameness{p.claim, p.odd}] = append(alike[sameness{p.claim, p.odd}], p)
	}
	var joined []Pattern
	for same, parts := range alike {
		// A zone is a whole source's.
		if len(parts) < fewest && same.cause != timeZone || same.cause == unknown || same.cause == recoded {
			joined = append(joined, parts...)
			continue
		}
		whole := Pattern{claim: same.claim, odd: same.odd}
		for _, part := range parts {
			whole.Positions = append(whole.Positions, part.Positions...)
		}
		slices.Sort(whole.Positions)
		joined = append(joined, whole)
	}
	return joined
}

// Spread returns at most n items, evenly spaced from the first.
func Spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	sample := make([]T, n)
	for i := range sample {
		sample[i] = items[i*len(items)/n]
	}
	return sample
}
