package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// rowReader spells the rows of a row group. It reuses its buffers for the next, of any file.
type rowReader struct {
	_       table.Pad
	file    *file
	columns []column
	// fields are the leaves that it reads, in order. The cells of the others stay null.
	fields   []int
	cells    []table.Cell
	hasLists bool
	sorter   mapSorter
	// at is the leaf that has an error.
	at int
}

// spareReaders have read the first rows of a file. Their buffers are large, and new memory is slow to fill.
var spareReaders = sync.Pool{New: func() any { return new(rowReader) }}

func newRowReader() *rowReader {
	r, _ := spareReaders.Get().(*rowReader)
	return r
}

func (r *rowReader) makeRoom(f *file) {
	r.columns = append(r.columns, make([]column, max(0, len(f.leaves)-len(r.columns)))...)
}

// start goes to the first row of a group. The fields have every list, or none.
func (r *rowReader) start(f *file, g int, fields []int, b *budget) error {
	r.file = f
	r.fields = fields
	r.hasLists = slices.ContainsFunc(fields, f.isList)
	r.makeRoom(f)
	r.cells = table.Apart[table.Cell](len(f.leaves))
	for _, r.at = range fields {
		if err := r.columns[r.at].start(f, b, &f.leaves[r.at], &f.groups[g].Columns[r.at]); err != nil {
			return err
		}
	}
	return nil
}

// next sets the cells to those of the next row.
func (r *rowReader) next() error {
	for _, at := range r.fields {
		r.at = at // a panic leaves no time to set it
		if err := r.columns[at].read(&r.cells[at]); err != nil {
			return err
		}
	}
	if r.hasLists {
		return r.finishLists()
	}
	return nil
}

// finishLists makes the cells of a row's lists.
func (r *rowReader) finishLists() error {
	for _, m := range r.file.maps {
		r.at = m.from
		if err := r.sorter.sort(r.columns[m.from:m.to], m.level); err != nil {
			return err
		}
	}
	for _, r.at = range r.fields {
		if !r.file.isList(r.at) {
			continue
		}
		if err := r.columns[r.at].listCell(&r.cells[r.at]); err != nil {
			return err
		}
	}
	return nil
}

// finish follows the last row of a group.
func (r *rowReader) finish() error {
	for _, r.at = range r.fields {
		if err := r.columns[r.at].finish(); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) isList(at int) bool { return len(f.leaves[at].lists) > 0 }

func (f *file) fieldsWhere(keep func(at int) bool) (fields []int) {
	for at := range f.leaves {
		if keep(at) {
			fields = append(fields, at)
		}
	}
	return fields
}

// sink takes rows, as a spool does.
type sink interface {
	Add(line int, cells []table.Cell) error
	Size() int64
}

// spool reads the first rows of the file, or all.
func (f *file) spool(ctx context.Context, rows int) (*table.Spool, error) {
	spools := make([]table.Spool, len(f.groups))
	fields := f.fieldsWhere(func(int) bool { return true })
	err := f.read(ctx, rows, fields, func(_, g int) sink { return &spools[g] })
	all := new(table.Spool)
	for g := range spools {
		all.Extend(&spools[g], f.firstRows[g])
	}
	if err != nil {
		_ = all.Close() // it only frees temporary files
		return nil, err
	}
	if rows == f.rows && crowding(f) > 1 {
		debug.FreeOSMemory() // the readers' pages, before the comparison asks for its share
	}
	return all, nil
}

// read gives some fields of the first rows to a sink for each group. Lines count from the group's start.
func (f *file) read(ctx context.Context, rows int, fields []int, sinkOf func(worker, g int) sink) error {
	var progress *table.Progress
	if rows >= f.rows {
		progress = f.progress
	}
	progress.Expect(f.packed)
	b := f.newBudget()
	readers := poolOf(readersFor(f), newRowReader)
	if rows < f.rows {
		defer spare(readers)
	}
	err := parallel.Share(ctx, len(f.groups), func(ctx context.Context, worker, g int) error {
		defer progress.Advance(packedSize(&f.groups[g]))
		wanted := min(int(f.groups[g].NumRows), rows-f.firstRows[g])
		if wanted <= 0 {
			return nil
		}
		r, row := <-readers, 0
		defer func() { readers <- r }()
		err := guard(func() error {
			if err := r.start(f, g, fields, b); err != nil {
				return err
			}
			if err := r.copyRows(ctx, &row, wanted, sinkOf(worker, g), b); err != nil || wanted < int(f.groups[g].NumRows) {
				return err
			}
			return r.finish()
		})
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, table.ErrUnpacksTooFar):
			return fmt.Errorf("%s: %w", f.origin, err)
		}
		return fmt.Errorf("%s: column %s: %w", f.origin.At(f.firstRows[g]+row+1), words.Quote(f.leaves[r.at].name), err)
	})
	// A file that is being rewritten looks damaged; name the real cause.
	changed := f.source.Verify()
	return cmp.Or(changed, err)
}

func spare(readers chan *rowReader) {
	close(readers)
	for r := range readers {
		if r.file != nil {
			spareReaders.Put(r)
		}
	}
}

// copyRows gives a sink so many rows, and keeps the number of the latest in row.
func (r *rowReader) copyRows(ctx context.Context, row *int, rows int, to sink, b *budget) error {
	charged := to.Size()
	for *row = range rows {
		if err := r.next(); err != nil {
			return err
		}
		if err := to.Add(*row+1, r.cells); err != nil {
			r.at = widest(r.cells)
			return err
		}
		if grown := to.Size() - charged; grown > table.BlockSize || *row%4096 == 0 {
			charged += grown
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := b.spend(grown); err != nil {
				return err
			}
		}
	}
	return b.spend(to.Size() - charged)
}

func widest(cells []table.Cell) (at int) {
	for i := range cells {
		if len(cells[i].Bytes) > len(cells[at].Bytes) {
			at = i
		}
	}
	return at
}
