// Package parquet reads a Parquet file as a table.
//
// It takes the file format's structures from parquet-go, but decodes pages
// itself. That library's reader allocates whatever a damaged page asks for.
package parquet

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// Read returns every row of a file. A row's line is its ordinal.
func Read(ctx context.Context, source *input.File, progress *table.Progress) (*table.Table, error) {
	f, err := openForRows(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	all, err := f.spool(ctx, f.rows)
	if err != nil {
		return nil, err
	}
	return f.table(all), nil
}

func openFile(source *input.File) (*file, error) {
	f := &file{source: source, size: source.Size(), origin: table.Origin{File: source.Name}}
	if err := guard(f.open); err != nil {
		return nil, fmt.Errorf("%s: %w", f.origin, err)
	}
	return f, nil
}

func openForRows(ctx context.Context, source *input.File, progress *table.Progress) (*file, error) {
	f, err := openFile(source)
	if err != nil {
		return nil, err
	}
	f.progress = progress
	return f, f.decideBinary(ctx)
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
		t.Columns[i].Types |= leaf.statedTypes()
	}
	return t
}

// Columns returns the names of a file's columns, or none if it is damaged. It reads no row.
func Columns(source *input.File) []string {
	f, err := openFile(source)
	if err != nil {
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
	source   *input.File
	size     int64
	origin   table.Origin
	progress *table.Progress

	*schema
	writer    string
	groups    []rowGroup
	firstRows []int // how many rows come before each group
	rows      int
	packed    int64 // the size of all pages
}

func (f *file) open() error {
	footer, err := readFooter(f.source, f.size)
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
	var rows int64
	budget := f.newBudget()
	for _, group := range footer.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != len(f.leaves) {
			return damaged("a row group does not fit the schema")
		}
		if err := budget.spend(min(group.NumRows, 1<<50) * rowOverhead); err != nil {
			return err
		}
		f.firstRows = append(f.firstRows, int(rows))
		rows += group.NumRows
		f.packed += packedSize(&group)
	}
	if rows != footer.NumRows {
		return damaged("its row groups do not add up to its count of rows")
	}
	f.groups = footer.RowGroups
	f.rows = int(rows)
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

// newBudget returns that of one reading of the file.
func (f *file) newBudget() *budget {
	b := new(budget)
	b.left.Store(table.MaxUnpacked(f.size) - int64(f.rows)*rowOverhead)
	return b
}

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
		*buffer = scratch.Prefault(make([]T, length, length+length/8))
	}
	*buffer = (*buffer)[:length]
	return nil
}
