package match

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// Side is the rows of one source. They stay the bytes that they arrived as.
type Side struct {
	Name string
	// Columns and Readings go with the fields of the parts. A column that the source lacks has no name.
	Columns  []string
	Readings []table.Reading
	Parts    []*table.Part
	// Ignored are the columns that get no role unless a job names them.
	Ignored []string
	// Taken are the rows that have a partner already. They only show what is common.
	Taken bitset.Set
	// Disk, if set, takes the rows that are added.
	Disk *scratch.Disk

	runs []run
	rows int
}

// run is some rows of one part.
type run struct {
	table.Block
	part int
	// first is the index of its first row.
	first int
}

// Len is the number of rows.
func (s *Side) Len() int { return s.rows }

// Add adds rows of a part. It may keep the block's bytes.
func (s *Side) Add(part int, block table.Block) { s.add(part, s.keep(block)) }

func (s *Side) keep(block table.Block) table.Block {
	if s.Disk != nil {
		return block.CopyTo(s.Disk)
	}
	return table.Block{Data: block.Data, Rows: slices.Clone(block.Rows), Line: block.Line}
}

func (s *Side) add(part int, block table.Block) {
	if len(block.Rows) > 0 {
		s.runs = append(s.runs, run{Block: block, part: part, first: s.rows})
		s.rows += len(block.Rows)
	}
}

// AddTable adds, in order, the rows of a table whose parts are the side's.
func (s *Side) AddTable(ctx context.Context, t *table.Table, progress *table.Progress) error {
	var mu sync.Mutex
	var runs []run
	progress.Expect(t.Size())
	err := t.Scan(ctx, parallel.Workers(), func(_, part int, block *table.Block) error {
		progress.Advance(int64(len(block.Data)))
		if len(block.Rows) == 0 {
			return nil
		}
		kept := run{Block: s.keep(*block), part: part}
		if s.Disk != nil {
			t.Parts[part].Rows.Release(block)
		}
		mu.Lock()
		defer mu.Unlock()
		runs = append(runs, kept)
		return nil
	})
	slices.SortStableFunc(runs, func(a, b run) int {
		return cmp.Or(a.part-b.part, cmp.Compare(a.lineOf(0), b.lineOf(0)))
	})
	for i := range runs {
		s.add(runs[i].part, runs[i].Block)
	}
	return err
}

// AddPaired adds, as taken, some of the rows of the side's table that it does not have yet.
func (s *Side) AddPaired(ctx context.Context, t *table.Table) error {
	own := make(map[uint64]bool, s.rows)
	for i := range s.runs {
		for _, span := range s.runs[i].Rows {
			own[xxh3.Hash(s.runs[i].Row(span))] = true
		}
	}
	whole := Side{Disk: s.Disk}
	if err := whole.AddTable(ctx, t, nil); err != nil {
		return err
	}
	every := uint64(1 + 2*whole.rows/familyRows)
	indexes, err := whole.Where(ctx, func() func(int, []byte) bool {
		return func(_ int, row []byte) bool { return xxh3.Hash(row)%every == 0 && !own[xxh3.Hash(row)] }
	})
	first := s.rows
	for _, r := range whole.Subset(indexes).runs {
		s.add(r.part, r.Block)
	}
	for index := first; index < s.rows; index++ {
		s.Taken.Put(index, true)
	}
	return err
}

// PartStarts yields the index of each row that is of another part than the one before it, and that part.
func (s *Side) PartStarts() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, r := range s.runs {
			if (i == 0 || r.part != s.runs[i-1].part) && !yield(r.first, r.part) {
				return
			}
		}
	}
}

func (r *run) lineOf(i int) int { return r.Line + int(r.Rows[i].Line) }

// Row returns a row's part, line and bytes.
func (s *Side) Row(index int) (part, line int, row []byte) {
	c := cursor{side: s}
	return c.row(index)
}

// Subset returns a side that has only some of the rows, in the order given.
func (s *Side) Subset(indexes []int32) *Side {
	subset := &Side{Name: s.Name, Columns: s.Columns, Readings: s.Readings, Parts: s.Parts, Ignored: s.Ignored}
	subset.Disk = s.Disk
	c := cursor{side: s}
	spans := scratch.Array[table.Span](s.Disk, len(indexes))
	for from := 0; from < len(indexes); {
		r := c.runOf(int(indexes[from]))
		to := from
		for ; to < len(indexes) && r.has(int(indexes[to])); to++ {
			spans[to] = r.Rows[int(indexes[to])-r.first]
			if s.Taken.Has(int(indexes[to])) {
				subset.Taken.Put(to, true)
			}
		}
		subset.add(r.part, table.Block{Data: r.Data, Rows: spans[from:to:to], Line: r.Line})
		from = to
	}
	return subset
}

// Where returns the indexes of the rows that pass a test, in order. newTest makes one for each goroutine.
func (s *Side) Where(ctx context.Context, newTest func() func(part int, row []byte) bool) ([]int32, error) {
	found := make([][]int32, len(s.runs))
	tests := make([]func(int, []byte) bool, parallel.Workers())
	err := parallel.Share(ctx, len(s.runs), func(_ context.Context, worker, n int) error {
		if tests[worker] == nil {
			tests[worker] = newTest()
		}
		r := &s.runs[n]
		for i, span := range r.Rows {
			if tests[worker](r.part, r.Row(span)) {
				found[n] = append(found[n], int32(r.first+i))
			}
		}
		return nil
	})
	return slices.Concat(found...), err
}

func (r *run) has(index int) bool { return uint(index-r.first) < uint(len(r.Rows)) }

// cursor finds rows, fastest in ascending order.
type cursor struct {
	side *Side
	at   int
}

func (c *cursor) runOf(index int) *run {
	runs := c.side.runs
	if !runs[c.at].has(index) {
		c.at = sort.Search(len(runs), func(i int) bool { return runs[i].first > index }) - 1
	}
	return &runs[c.at]
}

func (c *cursor) row(index int) (part, line int, row []byte) {
	r := c.runOf(index)
	span := r.Rows[index-r.first]
	return r.part, r.Line + int(span.Line), r.Row(span)
}

// project returns the projection of each part onto some columns.
func (s *Side) project(columns []int) []*table.Projection {
	projections := make([]*table.Projection, len(s.Parts))
	for i, part := range s.Parts {
		projections[i] = part.Project(columns)
	}
	return projections
}
