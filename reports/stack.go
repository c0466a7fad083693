package reports

import (
	"iter"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// stack is the comparisons whose differences a report lists together: one, or those of many tables.
type stack struct {
	*shape
	tables []*comparison
	// sequence, if set, has the listed differences in another order than table by table.
	sequence []spot
}

// spot is a difference in a stack: the place of its table, and its position in that one's result.
type spot struct {
	table, position int
}

// alone returns the stack of one comparison, whose tables have its own key's columns.
func (c *comparison) alone() *stack { return &stack{shape: &c.shape, tables: []*comparison{c}} }

// stackOf returns the stack of some of a set's many tables.
func stackOf(set *tableset.Set, tables []*comparison) *stack {
	names := set.Job.SourceNames()
	s := &stack{shape: &shape{stacked: true, sourceNames: names, sourceLabels: names}, tables: tables}
	for _, c := range tables {
		s.has.add(c.has)
	}
	return s
}

// test says whether a table of differences has the one at a position.
type test func(c *comparison, i int) bool

func everyOne(*comparison, int) bool { return true }

// spots yields the listed differences.
func (s *stack) spots() iter.Seq[spot] {
	if s.sequence != nil {
		return slices.Values(s.sequence)
	}
	return func(yield func(spot) bool) {
		for table, c := range s.tables {
			for n := range c.count() {
				if !yield(spot{table, c.at(n)}) {
					return
				}
			}
		}
	}
}

func (s *stack) where(keep test) iter.Seq2[*comparison, int] {
	return func(yield func(*comparison, int) bool) {
		for spot := range s.spots() {
			if c := s.tables[spot.table]; keep(c, spot.position) && !yield(c, spot.position) {
				return
			}
		}
	}
}

// listing returns what makes a table, with any fields, of the listed differences that pass a test.
func (s *stack) listing(name string, keep test) func([]field) output.Table {
	return func(fields []field) output.Table {
		return tableOf(name, fields, func(at *cursor, emit func() error) error {
			for c, i := range s.where(keep) {
				c.move(at, i)
				if err := emit(); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// starts returns Section.Starts for a listing.
func (s *stack) starts(keep test) func() map[string]int {
	if !s.stacked {
		return nil
	}
	return func() map[string]int {
		starts, row := map[string]int{}, 0
		for c := range s.where(keep) {
			if _, begun := starts[c.tableName]; !begun {
				starts[c.tableName] = row
			}
			row++
		}
		return starts
	}
}

// share is how many differences a report lists, and of how many.
type share struct {
	listed, of int
}

func (s *stack) share() (sum share) {
	for _, c := range s.tables {
		sum.listed += c.count()
		sum.of += len(c.Result.Differences)
	}
	return sum
}

func (s share) filtered() bool { return s.listed < s.of }

func (s share) String() string {
	return words.Number(s.listed) + " of " + words.Count(s.of, "difference")
}
