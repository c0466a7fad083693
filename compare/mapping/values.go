package mapping

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// sampleValues is how many distinct values stand for a column.
const sampleValues = 256

// column is a sample of a column's values. It keeps those with the smallest
// hashes, so two columns keep the same ones whatever the order of their rows.
type column struct {
	name   string
	words  []string
	counts map[uint64]int
	// limit is the largest hash that is still counted.
	limit uint64
	kinds [table.Bool + 1]int
	rows  int
	// agreed is set once another source's column has been matched with it.
	agreed bool
}

func describe(ctx context.Context, t *table.Table, progress *table.Progress) ([]*column, error) {
	survey, err := spelling.Take(ctx, t, progress)
	if err != nil {
		return nil, err
	}
	readings := survey.Readings()
	columns := make([]*column, len(t.Columns))
	for i, name := range t.Names() {
		columns[i] = &column{name: name, words: splitWords(name), counts: map[uint64]int{}, limit: math.MaxUint64}
	}
	var parser table.Parser
	return columns, t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		parser.Reset()
		for i, cell := range cells {
			columns[i].add(parser.Value(&readings[i], cell).AsBool())
		}
		return nil
	})
}

func (c *column) add(value table.Value) {
	c.rows++
	if value.Kind == table.Empty {
		return
	}
	c.kinds[value.Kind]++
	hash := xxh3.Hash(value.Text)
	if hash > c.limit {
		return
	}
	c.counts[hash]++
	if len(c.counts) > 2*sampleValues {
		c.limit = slices.Sorted(maps.Keys(c.counts))[sampleValues]
		maps.DeleteFunc(c.counts, func(hash uint64, _ int) bool { return hash > c.limit })
	}
}

// filled is the share of its cells that have a value.
func (c *column) filled() float64 {
	values := 0
	for _, n := range c.kinds {
		values += n
	}
	return float64(values) / float64(max(c.rows, 1))
}

// usual is the most common kind of value.
func (c *column) usual() int { return slices.Index(c.kinds[:], slices.Max(c.kinds[:])) }

// overlap estimates the share of their values that two columns have in common.
// One source may cover more than the other, so the smaller counts for most.
func (c *column) overlap(other *column) float64 {
	limit := min(c.limit, other.limit)
	var shared, ours, theirs int
	for hash, n := range c.counts {
		if hash <= limit {
			shared += min(n, other.counts[hash])
			ours += n
		}
	}
	for hash, n := range other.counts {
		if hash <= limit {
			theirs += n
		}
	}
	if shared == 0 {
		return 0
	}
	return (2*float64(shared)/float64(min(ours, theirs)) + float64(shared)/float64(max(ours, theirs))) / 3
}
