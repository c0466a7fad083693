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
	words  []string
	counts map[uint64]int
	// limit is the largest hash that is still counted.
	limit uint64
	kinds [table.Bool + 1]int
	rows  int
	// slight counts the values that any column might hold: small numbers, flags and single letters.
	slight int
	// agreed is set once another source's column has been matched with it.
	agreed bool
}

func describe(ctx context.Context, t *table.Table, progress *table.Progress) (*Source, error) {
	survey, err := spelling.Take(ctx, t, progress)
	if err != nil {
		return nil, err
	}
	s := &Source{table: t, readings: survey.Readings()}
	for i, name := range t.Names() {
		column := &Column{Name: name, source: s, at: i, words: splitWords(name)}
		column.counts = map[uint64]int{}
		column.limit = math.MaxUint64
		s.Columns = append(s.Columns, column)
	}
	var parser table.Parser
	return s, t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		parser.Reset()
		for i, cell := range cells {
			s.Columns[i].add(cell, parser.Value(&s.readings[i], cell).AsBool())
		}
		return nil
	})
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
	counted := 0
	for _, n := range c.counts {
		counted += n
	}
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
// One source may cover more than the other, so the smaller counts for most.
func (c *Column) overlap(other *Column) float64 {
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
