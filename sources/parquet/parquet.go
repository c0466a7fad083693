// Package parquet reads a Parquet file as a table.
//
// It takes the file format's structures from parquet-go, but decodes pages
// itself. That library's reader allocates whatever a damaged page asks for.
package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Read returns every row of a file. A row's line is its ordinal.
func Read(
	ctx context.Context,
	r io.ReaderAt,
	size int64,
	origin table.Origin,
	progress *table.Progress,
) (*table.Table, error) {
	f := &file{r: r, size: size, origin: origin, progress: progress}
	f.budget.left.Store(table.MaxUnpacked(size))
	if err := guard(f.open); err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	if err := f.decideBinary(ctx); err != nil {
		return nil, err
	}
	spools := make([]table.Spool, len(f.groups))
	columns := make([][]column, parallel.Workers())
	err := parallel.Share(ctx, len(spools), func(ctx context.Context, worker, g int) error {
		if columns[worker] == nil {
			columns[worker] = make([]column, len(f.leaves))
		}
		return f.readGroup(ctx, g, columns[worker], &spools[g])
	})
	if err != nil {
		return nil, err
	}
	all := new(table.Spool)
	for g := range spools {
		all.Extend(&spools[g], f.firstRows[g])
	}
	return f.table(all), nil
}

// table returns some rows of the file under its columns.
func (f *file) table(rows *table.Spool) *table.Table {
	t := rows.Table(f.origin, f.names())
	t.KeepsNull = true
	layout := &t.Parts[0].Layout
	for i, leaf := range f.leaves {
		layout.Headings = append(layout.Headings, table.Heading{Text: leaf.name, Place: i + 1, Type: leaf.declared})
		if len(leaf.lists) > 0 {
			t.Columns[i].Group = strings.Join(leaf.steps[:leaf.lists[0].named], ".")
		}
		if leaf.text {
			t.Columns[i].Types = t.Columns[i].Types.With(table.TypeText)
		}
	}
	return t
}

// Columns returns the names of a file's columns, or none if it is damaged. It reads no row.
func Columns(r io.ReaderAt, size int64) []string {
	f := &file{r: r, size: size}
	f.budget.left.Store(table.MaxUnpacked(size))
	if guard(f.open) != nil {
		return nil
	}
	return f.names()
}

func (f *file) names() []string {
	names := make([]string, len(f.leaves))
	for i, leaf := range f.leaves {
		names[i] = leaf.name
	}
	return names
}

type file struct {
	r        io.ReaderAt
	size     int64
	origin   table.Origin
	progress *table.Progress
	budget   budget

	*schema
	writer    string
	groups    []rowGroup
	firstRows []int // how many rows come before each group
}

func (f *file) open() error {
	footer, err := readFooter(f.r, f.size)
	if err != nil {
		return err
	}
	if f.schema, err = readSchema(footer.Schema); err != nil {
		return err
	}
	if err := markDurations(f.leaves, footer.Properties); err != nil {
		return err
	}
	f.writer = footer.CreatedBy
	var rows, bytes int64
	for _, group := range footer.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != len(f.leaves) {
			return damaged("a row group does not fit the schema")
		}
		if err := f.budget.spend(min(group.NumRows, 1<<50) * rowOverhead); err != nil {
			return err
		}
		f.firstRows = append(f.firstRows, int(rows))
		rows += group.NumRows
		bytes += packedSize(&group)
	}
	if rows != footer.NumRows {
		return damaged("its row groups do not add up to its count of rows")
	}
	f.groups = footer.RowGroups
	f.progress.Expect(bytes)
	return nil
}

func packedSize(group *rowGroup) (size int64) {
	for i := range group.Columns {
		size += group.Columns[i].Pages.PackedSize
	}
	return size
}

// rowOverhead is what a spool takes for a row, besides its bytes.
const rowOverhead = 12

// readGroup spools a row group, reusing the buffers in columns.
func (f *file) readGroup(ctx context.Context, g int, columns []column, spool *table.Spool) error {
	group := &f.groups[g]
	if group.NumRows == 0 {
		return nil
	}
	row, at := 0, 0 // where an error is
	err := guard(func() (err error) {
		for at = range columns {
			if err := columns[at].start(f, &f.leaves[at], &group.Columns[at]); err != nil {
				return err
			}
		}
		cells := make([]table.Cell, len(columns))
		charged := int64(0)
		hasLists := slices.ContainsFunc(f.leaves, func(l leaf) bool { return len(l.lists) > 0 })
		var sorter mapSorter
		for ; row < int(group.NumRows); row++ {
			for at = range columns {
				if err := columns[at].read(&cells[at]); err != nil {
					return err
				}
			}
			if hasLists {
				if at, err = f.finishLists(columns, cells, &sorter); err != nil {
					return err
				}
			}
			if err := spool.Add(row+1, cells); err != nil {
				at = widest(cells)
				return err
			}
			if grown := spool.Size() - charged; grown > table.BlockSize || row%4096 == 0 {
				charged += grown
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if err := f.budget.spend(grown); err != nil {
					return err
				}
			}
		}
		row--
		for at = range columns {
			if !columns[at].finished() {
				return damaged("it has more values than rows")
			}
		}
		return f.budget.spend(spool.Size() - charged)
	})
	switch {
	case err == nil:
		f.progress.Advance(packedSize(group))
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, table.ErrUnpacksTooFar):
		return fmt.Errorf("%s: %w", f.origin, err)
	}
	return fmt.Errorf("%s: column %s: %w", f.origin.At(f.firstRows[g]+row+1), words.Quote(f.leaves[at].name), err)
}

// finishLists makes the cells of a row's lists. With an error it returns the column that has it.
func (f *file) finishLists(columns []column, cells []table.Cell, sorter *mapSorter) (at int, err error) {
	for _, m := range f.maps {
		if err := sorter.sort(columns[m.from:m.to], m.level); err != nil {
			return m.from, err
		}
	}
	for at := range columns {
		if len(columns[at].lists) == 0 {
			continue
		}
		if err := columns[at].listCell(&cells[at]); err != nil {
			return at, err
		}
	}
	return 0, nil
}

func widest(cells []table.Cell) (at int) {
	for i := range cells {
		if len(cells[i].Bytes) > len(cells[at].Bytes) {
			at = i
		}
	}
	return at
}

func damaged(detail any) error {
	return fmt.Errorf("the file is damaged (%v); fetch or export it again", detail)
}

// overrun is the panic of a length or an offset from the file that points outside
// its data. It spares the decoders an error at every step.
type overrun struct{}

// guard reports an overrun as damage. Any other panic is no fault of the file's, and goes on.
func guard(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case overrun:
			err = damaged("a length or an offset points outside its data")
		default:
			panic(cause)
		}
	}()
	return work()
}

// budget holds a file's rows and buffers to the limit on unpacked size.
type budget struct{ left atomic.Int64 }

func (b *budget) spend(bytes int64) error {
	if b.left.Add(-bytes) < 0 {
		return table.ErrUnpacksTooFar
	}
	return nil
}

// resize gives buffer a length that the file asks for. Its content is undefined.
func resize[T byte | uint32](b *budget, buffer *[]T, length int64) error {
	if length < 0 {
		return damaged("a length is negative")
	}
	if more := length - int64(cap(*buffer)); more > 0 {
		if err := b.spend(more * int64(binary.Size(T(0)))); err != nil {
			return err
		}
		*buffer = make([]T, length, length+length/8)
	}
	*buffer = (*buffer)[:length]
	return nil
}
