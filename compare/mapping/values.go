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

// mostExamples is how many of a column's values are shown.
const mostExamples = 3

// empty is the hash of an empty cell.
const empty = 0

// Source is what has been learnt of a table.
type Source struct {
	Columns []*Column
	// Matches are its columns that could take the names of earlier sources'.
	Matches []Match

	table    *table.Table
	readings []table.Reading
}

// Column returns the column with a name, or nil.
func (s *Source) Column(name string) *Column {
	if at := table.FindName(names(s.Columns), name); at >= 0 {
		return s.Columns[at]
	}
	return nil
}

// Column is a sample of a column's values. It keeps those with the smallest
// hashes, so two columns keep the same ones whatever the order of their rows.
type Column struct {
	Name string
	// Examples are a few of its cells, as they are written.
	Examples      []string
	exampleHashes []uint64

	source *Source
	at     int
	name   spelt
	counts map[uint64]int
	// hashes are those of counts, in order, and before has the sum of the counts before each.
	hashes []uint64
	before []int
	// limit is the largest hash that is still counted.
	limit uint64
	kinds [table.Bool + 1]int
	rows  int
	// slight counts the values that any column might hold: small numbers, flags and single letters.
	slight int
	// agreed is set once another source's column has been matched with it.
	agreed bool
}

func newColumn(name string) *Column {
	return &Column{Name: name, name: spell(name), counts: map[uint64]int{}, limit: math.MaxUint64}
}

func describe(ctx context.Context, t *table.Table, progress *table.Progress) (*Source, error) {
	survey, err := spelling.Take(ctx, t, progress)
	if err != nil {
		return nil, err
	}
	s := &Source{table: t, readings: survey.Readings()}
	for i, name := range t.Names() {
		column := newColumn(name)
		column.source, column.at = s, i
		s.Columns = append(s.Columns, column)
	}
	var parser table.Parser
	err = t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		parser.Reset()
		for i, cell := range cells {
			s.Columns[i].add(cell, parser.Value(&s.readings[i], cell).AsBool())
		}
		return nil
	})
	for _, column := range s.Columns {
		column.total()
	}
	return s, err
}

func hashOf(value table.Value) uint64 {
	if value.Kind == table.Empty {
		return empty
	}
	return xxh3.Hash(value.Text)
}

func (c *Column) add(cell table.Cell, value table.Value) {
	c.rows++
	if value.Kind == table.Empty {
		return
	}
	c.kinds[value.Kind]++
	if value.Kind == table.Bool || value.Kind == table.Number && len(value.Text) <= 3 || len(value.Text) <= 1 {
		c.slight++
	}
	hash := hashOf(value)
	if hash > c.limit {
		return
	}
	c.counts[hash]++
	if at, known := slices.BinarySearch(c.exampleHashes, hash); !known && at < mostExamples {
		kept := min(len(c.Examples)+1, mostExamples)
		c.exampleHashes = slices.Insert(c.exampleHashes, at, hash)[:kept]
		c.Examples = slices.Insert(c.Examples, at, string(cell.Bytes))[:kept]
	}
	if len(c.counts) > 2*sampleValues {
		c.limit = slices.Sorted(maps.Keys(c.counts))[sampleValues]
		maps.DeleteFunc(c.counts, func(hash uint64, _ int) bool { return hash > c.limit })
	}
}

// telling reports whether its values are such that another column is unlikely to share them by chance.
func (c *Column) telling() bool { return float64(2*c.slight) < c.filled()*float64(c.rows) }

// distinct estimates the share of its rows that bring a new value.
func (c *Column) distinct() float64 {
	counted := c.countedUpTo(c.limit)
	return c.filled() * float64(len(c.counts)) / float64(max(counted, 1))
}

// filled is the share of its cells that have a value.
func (c *Column) filled() float64 {
	values := 0
	for _, n := range c.kinds {
		values += n
	}
	return float64(values) / float64(max(c.rows, 1))
}

// usual is the most common kind of value.
func (c *Column) usual() int { return slices.Index(c.kinds[:], slices.Max(c.kinds[:])) }

// overlap estimates the share of their values that two columns have in common.
func (c *Column) overlap(other *Column) float64 {
	shared := 0
	for hash, n := range c.counts {
		shared += min(n, other.counts[hash])
	}
	return c.overlapGiven(other, shared)
}

// overlapGiven is overlap for samples that are known to share so many cells.
// One source may cover more than the other, so the smaller counts for most.
func (c *Column) overlapGiven(other *Column, shared int) float64 {
	if shared == 0 {
		return 0
	}
	limit := min(c.limit, other.limit)
	ours, theirs := c.countedUpTo(limit), other.countedUpTo(limit)
	return (2*float64(shared)/float64(min(ours, theirs)) + float64(shared)/float64(max(ours, theirs))) / 3
}

// total adds up the sample, once it is complete.
func (c *Column) total() {
	c.hashes = slices.Sorted(maps.Keys(c.counts))
	c.before = make([]int, len(c.hashes)+1)
	for i, hash := range c.hashes {
		c.before[i+1] = c.before[i] + c.counts[hash]
	}
}

// countedUpTo is how many cells of the sample have a hash of at most limit.
func (c *Column) countedUpTo(limit uint64) int {
	if limit >= c.limit {
		return c.before[len(c.hashes)]
	}
	at, found := slices.BinarySearch(c.hashes, limit)
	if found {
		at++
	}
	return c.before[at]
}

// holders says which of some columns have each value in their samples, and how often.
type holders map[uint64][]holder

type holder struct{ column, count int }

func holdersOf(columns []*Column) holders {
	h := holders{}
	for i, c := range columns {
		for hash, n := range c.counts {
			h[hash] = append(h[hash], holder{i, n})
		}
	}
	return h
}

// share sets, for each of the columns, how many cells its sample shares with that of c.
func (h holders) share(c *Column, shared []int) {
	clear(shared)
	for hash, n := range c.counts {
		for _, other := range h[hash] {
			shared[other.column] += min(n, other.count)
		}
	}
}
