package rules

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// outcomes are what a step has worked out for some of the rows that reach it, as bytes of its own choosing.
type outcomes struct {
	blocks []outcomeBlock // in order
	// largest is at least the size of the largest.
	largest int
	disk    scratch.Disk
	// used counts the bytes that scans have asked for.
	used atomic.Int64
}

// outcomeBlock has those for one block of the input, as rows with their lines.
type outcomeBlock struct {
	id blockID
	table.Block
	spots []spot
	// count is how many they are, and size about how many bytes.
	count, size int
	// fill, if set, must be called before the rows are used.
	fill func()
}

// gather puts the records of some streams in the order of their rows. They last as long as the program.
func (g *partitioning) gather(ctx context.Context, streams []stream) (*outcomes, error) {
	o := &outcomes{}
	g.program.outcomes = append(g.program.outcomes, o)
	defer o.disk.Seal()
	each := make([]*stream, len(streams))
	for i := range streams {
		each[i] = &streams[i]
	}
	m, err := g.spill.merge(each)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	err = parallel.Together(ctx, min(len(streams), parallel.Workers()), func(ctx context.Context, _ int) error {
		var s sorter
		for ctx.Err() == nil {
			mu.Lock()
			id, records, err := m.take(s.records[:0])
			mu.Unlock()
			if id == noBlock {
				return err
			}
			s.sort(id, records)
			block, err := s.keep(&o.disk, g.spill.always)
			if err != nil {
				return err
			}
			mu.Lock()
			o.blocks = append(o.blocks, block)
			o.largest = max(o.largest, s.largest)
			mu.Unlock()
		}
		return ctx.Err()
	})
	slices.SortFunc(o.blocks, func(a, b outcomeBlock) int { return cmp.Compare(a.id, b.id) })
	return o, err
}

// sorter puts the records of one block in order.
type sorter struct {
	records run
	// starts says where each record is, and byRow the same plus one.
	starts, byRow []int
	sorted        outcomeBlock
	largest       int

	arena scratch.Arena
	// unchecked counts the bytes kept since memory was last found not to be short.
	unchecked int
	short     bool
}

func (s *sorter) sort(id blockID, records run) {
	s.records = records
	s.order()
	b := &s.sorted
	b.id = id
	b.Data, b.Rows, b.spots = b.Data[:0], b.Rows[:0], b.spots[:0]
	for _, start := range s.starts {
		from, record, _ := records[start:].next(id)
		span := table.Span{Start: uint32(len(b.Data)), End: uint32(len(b.Data) + len(record)), Line: from.line}
		b.Data = append(b.Data, record...)
		b.Rows = append(b.Rows, span)
		b.spots = append(b.spots, from.spot)
		s.largest = max(s.largest, len(record))
	}
}

// order sets starts. Unless rows were multiplied, each record has a row of its own, and none need be compared.
func (s *sorter) order() {
	s.starts = s.starts[:0]
	s.byRow = s.byRow[:0]
	multiplied := false
	for rest := s.records; len(rest) > 0; {
		start := len(s.records) - len(rest)
		var from origin
		from, _, rest = rest.next(0)
		row := from.spot.row()
		if row >= len(s.byRow) {
			s.byRow = append(s.byRow, make([]int, row+1-len(s.byRow))...)
		}
		multiplied = multiplied || s.byRow[row] != 0
		s.byRow[row] = start + 1
		s.starts = append(s.starts, start)
	}
	if multiplied {
		slices.SortFunc(s.starts, func(a, b int) int {
			first, _, _ := s.records[a:].next(0)
			second, _, _ := s.records[b:].next(0)
			return cmp.Compare(first.spot, second.spot)
		})
		return
	}
	n := 0
	for _, start := range s.byRow { // the last is filled
		s.starts[n] = start - 1
		n += min(start, 1)
	}
}

// keep returns a copy of the sorted block.
func (s *sorter) keep(disk *scratch.Disk, onDisk bool) (outcomeBlock, error) {
	const bytesPerCheck = 1 << 20
	s.unchecked += len(s.records)
	if s.unchecked > bytesPerCheck && !s.short {
		s.short = scratch.Short()
		s.unchecked = 0
	}
	b := &s.sorted
	kept := outcomeBlock{id: b.id, count: len(b.Rows), size: len(b.Data)}
	if !onDisk && !s.short {
		kept.Block = table.Block{Data: s.arena.Copy(b.Data), Rows: slices.Clone(b.Rows)}
		kept.spots = slices.Clone(b.spots)
		return kept, nil
	}
	kept.Block, kept.spots = b.CopyTo(disk), scratch.Copy(disk, b.spots)
	return kept, disk.Err()
}

// from returns where the first block is that does not come before the given one.
func (o *outcomes) from(id blockID) int {
	return sort.Search(len(o.blocks), func(i int) bool { return o.blocks[i].id >= id })
}

// ofPart returns the blocks of one part of the input.
func (o *outcomes) ofPart(part int) []outcomeBlock {
	return o.blocks[o.from(blockID(part)<<orderBits):o.from(blockID(part+1)<<orderBits)]
}

// use makes a block ready. It gives back the memory behind the blocks on disk, every so often.
func (o *outcomes) use(b *outcomeBlock) {
	const step, perRow = 4 << 20, 20
	if b.fill != nil {
		b.fill()
	}
	size := int64(b.size + perRow*b.count)
	if o.used.Add(size)%step < size {
		o.disk.DropPages()
	}
}

// bookmark is a worker's place in some outcomes.
type bookmark struct {
	id    blockID
	block *outcomeBlock // nil before the first row
	next  int
}

var noOutcomes outcomeBlock

func (b *binder) newBookmark() int {
	b.bookmarks++
	return b.bookmarks - 1
}

// outcome returns that of a row, if it has one.
func (w *worker) outcome(o *outcomes, mark int, row origin) ([]byte, bool) {
	m := &w.bookmarks[mark]
	if m.block == nil || m.id != row.block {
		*m = bookmark{id: row.block, block: &noOutcomes}
		if at := o.from(row.block); at < len(o.blocks) && o.blocks[at].id == row.block {
			m.block = &o.blocks[at]
			o.use(m.block)
		}
	}
	spots := m.block.spots
	for m.next > 0 && spots[m.next-1] >= row.spot { // a trace takes a row twice
		m.next--
	}
	for m.next < len(spots) && spots[m.next] < row.spot {
		m.next++
	}
	if m.next == len(spots) || spots[m.next] != row.spot {
		return nil, false
	}
	return m.block.Row(m.block.Rows[m.next]), true
}
