package parquet

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// Defer is Read, with rows that are table.Deferred and that Sift can take. They close the file.
// ctx also ends the reading that a scan sets off.
func Defer(ctx context.Context, source *input.File, progress *table.Progress) (*table.Table, error) {
	f, err := openForRows(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	t := f.table(new(table.Spool))
	t.Parts[0].Rows = &deferred{file: f, ctx: ctx}
	return t, nil
}

// likelyTypes are those of a column that has values, and none unusual.
func (l *leaf) likelyTypes() (types table.TypeSet) {
	if len(l.lists) > 0 {
		types = types.With(table.TypeList)
	}
	_, kind := l.spell(nil, make([]byte, min(max(l.width, 1), maxDecimalBytes)))
	if l.declared.Name == "int96" {
		kind = table.TypeDate // its zero is before the year 0
	}
	return types.With(kind)
}

// heads are the numbers of rows that a scan is given before all are read: for a sample, and for a deeper one.
var heads = [...]int{2 << 10, 64 << 10}

type deferred struct {
	file *file
	ctx  context.Context

	mu    sync.Mutex
	heads [len(heads)]*table.Spool
	all   atomic.Pointer[table.Spool]
	fault error
	// types is set once every value has been seen.
	types []table.TypeSet
}

// stage returns one of the heads, or after those all rows.
func (d *deferred) stage(ctx context.Context, stage int) (_ *table.Spool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if all := d.all.Load(); all != nil || d.fault != nil {
		return all, d.fault
	}
	if stage < len(heads) && 2*heads[stage] < d.file.rows {
		if d.heads[stage] == nil {
			d.heads[stage], err = d.file.spool(ctx, heads[stage])
		}
		return d.heads[stage], err
	}
	all, err := d.file.spool(ctx, d.file.rows)
	if err != nil {
		if ctx.Err() == nil {
			d.fault = err
		}
		return nil, err
	}
	d.all.Store(all)
	d.types = make([]table.TypeSet, len(d.file.leaves))
	copy(d.types, all.Types())
	return all, nil
}

func (d *deferred) Load(ctx context.Context) error {
	_, err := d.stage(ctx, len(heads))
	return err
}

func (d *deferred) Loaded() bool { return d.all.Load() != nil }

func (d *deferred) Types(ctx context.Context) ([]table.TypeSet, error) {
	if types := d.knownTypes(); types != nil {
		return types, nil
	}
	err := d.Load(ctx)
	return d.knownTypes(), err
}

func (d *deferred) LikelyTypes() (types []table.TypeSet) {
	for i := range d.file.leaves {
		types = append(types, d.file.leaves[i].likelyTypes())
	}
	return types
}

func (d *deferred) knownTypes() []table.TypeSet {
	d.mu.Lock()
	defer d.mu.Unlock()
	types := slices.Clone(d.types)
	for i := range types {
		types[i] |= d.file.leaves[i].statedTypes()
	}
	return types
}

func (d *deferred) setTypes(types []table.TypeSet) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.types = types
}

func (d *deferred) Stream(ctx context.Context, fields []int, visit func(worker int, block *table.Block)) error {
	f := d.file
	withLists := slices.ContainsFunc(fields, f.isList)
	fields = f.fieldsWhere(func(at int) bool { return slices.Contains(fields, at) || withLists && f.isList(at) })
	streams := make([]stream, parallel.Workers())
	err := f.read(ctx, f.rows, fields, func(worker, g int) sink {
		s := &streams[worker]
		s.flush()
		s.visit = func(block *table.Block) { visit(worker, block) }
		s.block.Line = f.firstRows[g]
		return s
	})
	for i := range streams {
		streams[i].flush()
	}
	return err
}

// stream is a sink that hands on each block as it is filled.
type stream struct {
	_     table.Pad
	block table.Block
	size  int64
	visit func(*table.Block)
}

func (s *stream) Add(line int, cells []table.Cell) error {
	b := &s.block
	start := len(b.Data)
	b.Data = table.AppendPacked(b.Data, cells)
	b.Rows = append(b.Rows, table.Span{Start: uint32(start), End: uint32(len(b.Data)), Line: uint32(line)})
	s.size += int64(len(b.Data) - start)
	if len(b.Data)+rowOverhead*len(b.Rows) > table.BlockSize {
		s.flush()
	}
	return nil
}

func (s *stream) Size() int64 { return s.size }

func (s *stream) flush() {
	if b := &s.block; len(b.Rows) > 0 {
		s.visit(b)
		b.Data, b.Rows = b.Data[:0], b.Rows[:0]
	}
}

func (d *deferred) Blocks() table.Cursor {
	if all := d.all.Load(); all != nil {
		return all.Blocks()
	}
	return &deferredCursor{rows: d}
}

// deferredCursor goes through each stage in turn, leaving out the rows of the one before.
type deferredCursor struct {
	mu     sync.Mutex
	rows   *deferred
	stages int
	cursor table.Cursor
	// line is that of the last row handed out.
	line int
}

func (c *deferredCursor) Next(block *table.Block) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.line < c.rows.file.rows {
		if c.cursor == nil {
			spool, err := c.rows.stage(c.rows.ctx, c.stages)
			if err != nil {
				return false, err
			}
			c.cursor = spool.Blocks()
			c.stages++
		}
		more, err := c.cursor.Next(block)
		if err != nil {
			return false, err
		}
		if !more {
			c.cursor = nil
			continue
		}
		if given := c.line + 1 - block.Line - int(block.Rows[0].Line); given < len(block.Rows) {
			block.Rows = slices.Delete(block.Rows, 0, given)
			c.line += len(block.Rows)
			return true, nil
		}
	}
	return false, nil
}

func (d *deferred) Size() int64 {
	const usualCell = 10
	if all := d.all.Load(); all != nil {
		return all.Size()
	}
	return int64(d.file.rows) * int64(len(d.file.leaves)) * usualCell
}

func (d *deferred) Release(block *table.Block) {
	if all := d.all.Load(); all != nil {
		all.Release(block)
	}
}

func (*deferred) Notes() []note.Note { return nil }

func (d *deferred) Verify() error { return d.file.source.Verify() }

func (d *deferred) Close() error {
	for _, spool := range append(d.heads[:], d.all.Load()) {
		if spool != nil {
			_ = spool.Close() // it only frees temporary files
		}
	}
	d.file.source.Close()
	return nil
}
