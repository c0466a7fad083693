package spelling

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// PointOpen reports whether rows not yet surveyed could show what a column's points mark.
func (s *Survey) PointOpen(column int) bool { return !s.Whole && !s.columns[column].showsPoint() }

// Doubt notes a cell that was read as a decimal, if rows not yet surveyed could
// prove it to be thousands. Any goroutine may call it.
func (s *Survey) Doubt(parser *table.Parser, column int, cell table.Cell) {
	if s.PointOpen(column) && !s.doubted[column].Load() && parser.Shape(cell) == table.PointOrMark {
		s.doubted[column].Store(true)
	}
}

// Overturned reports whether the doubts noted so far call for a Complete survey.
func (s *Survey) Overturned(ctx context.Context) (bool, error) {
	var columns []int
	for c := range s.doubted {
		if s.doubted[c].Swap(false) {
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 || s.Whole {
		return false, nil
	}
	if s.local || !slices.ContainsFunc(s.columns, func(c shapes) bool { return c.showsPoint() }) {
		return true, nil
	}
	// Once any column shows a decimal point, only a column's own values can say otherwise.
	t := s.table
	counters := make([]counter, parallel.Workers())
	var surprised atomic.Bool
	err := t.Scan(ctx, len(counters), func(worker, part int, block *table.Block) error {
		c := &counters[worker]
		projection := t.Parts[part].Project(columns)
		for _, span := range block.Rows {
			for i, cell := range c.splitter.Split(projection, block.Row(span)) {
				if s.HasNewShape(&c.parser, columns[i], cell) {
					surprised.Store(true)
				}
			}
		}
		t.Parts[part].Rows.Release(block)
		return nil
	})
	return surprised.Load(), err
}
