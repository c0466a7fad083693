package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// Table is the rows of one source. It can be scanned any number of times, and
// the bytes of its rows stay valid until it is closed.
type Table struct {
	Columns []Column
	Parts   []*Part

	// Workbook is set when cells carry a spreadsheet's types and number formats.
	Workbook bool
	// KeepsNull is set when the source tells null from empty text.
	KeepsNull bool
	// Tells is what a feed, which has no schema, tells empty text from.
	Tells Tells
	// Census is set when a database kept back some of the rows.
	Census *Census
	// Notes tell the analyst what reading skipped or assumed.
	Notes []note.Note
	// Outside is what its files hold besides the table, unless a setting left it out.
	Outside []Outside
}

// Column is a named column of a table.
type Column struct {
	Name string
	// Types are the types of its filled cells; none for a text file.
	Types TypeSet
	// Reading is what the user has said about its spelling and its nulls.
	Reading Reading
	// Group is the path of the outermost element that repeats around it, as call is for call.date.
	Group string
	// Key is its share in the source's primary key.
	Key KeyPart
}

// Part is the share of a table that came from one file, sheet or query.
type Part struct {
	Origin Origin
	// Separator divides the fields of a delimited row. Without one, rows are packed.
	Separator string
	// Fields gives each column's position in this part's rows, or -1 if it has none.
	Fields []int
	Rows   Rows
	Layout Layout
}

// Origin says where a part came from. Histories store it by its tags.
type Origin struct {
	File  string `json:"File"`
	Sheet string `json:"Sheet"`
	// Container is the zip or SQLite file that holds File, if one does.
	Container string `json:"Container"`
}

// OnDisk returns the path of the file that was opened.
func (o Origin) OnDisk() string { return cmp.Or(o.Container, o.File) }

func (o Origin) String() string {
	if o.Sheet != "" {
		return fmt.Sprintf("%s[%s]", o.File, o.Sheet)
	}
	return o.File
}

// At names a line of a text file, or a row of a sheet.
func (o Origin) At(line int) string { return fmt.Sprintf("%s:%d", o, line) }

// Rows is the storage behind a part.
type Rows interface {
	// Blocks starts a pass over the rows.
	Blocks() Cursor
	// Size is the total length of the blocks' data.
	Size() int64
	// Release says that a block's bytes are not needed soon. They stay valid.
	Release(*Block)
	// Notes tells what a complete pass noticed.
	Notes() []note.Note
	// Verify fails if the bytes changed since they were opened.
	Verify() error
	Close() error
}

// Cursor hands out a part's blocks in order. Several goroutines may share one.
type Cursor interface {
	// Next fills block, reusing its Rows, and reports whether there was one.
	Next(block *Block) (bool, error)
}

// BlockSize is about how many bytes a block holds: enough to make handing it
// out cheap, and few enough to stay in a core's cache.
const BlockSize = 256 << 10

// Block is a run of whole rows.
type Block struct {
	Data []byte
	Rows []Span
	// Line is what the rows' line numbers count from.
	Line int
	// fleeting is set if nobody keeps Data once the block is filled again.
	fleeting bool
}

// Span locates one row in its block.
type Span struct {
	Start, End uint32
	Line       uint32
}

// Row returns the bytes of a row.
func (b *Block) Row(s Span) []byte { return b.Data[s.Start:s.End] }

// CopyTo returns a copy of the block on a disk, or in memory if that is nil or fails.
func (b *Block) CopyTo(disk *scratch.Disk) Block {
	return Block{Data: scratch.Copy(disk, b.Data), Rows: scratch.Copy(disk, b.Rows), Line: b.Line}
}

// Names returns the column names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Size is the number of bytes that one scan reads.
func (t *Table) Size() int64 {
	var size int64
	for _, part := range t.Parts {
		size += part.Rows.Size()
	}
	return size
}

// AllNotes returns the notes of opening the table and of scanning it.
func (t *Table) AllNotes() []note.Note {
	notes := slices.Clone(t.Notes)
	for _, part := range t.Parts {
		notes = append(notes, part.Rows.Notes()...)
	}
	return notes
}

// Verify fails if a file behind the table changed since it was opened. What was
// read from it until then may mix two versions.
func (t *Table) Verify() error {
	for _, part := range t.Parts {
		if err := part.Rows.Verify(); err != nil {
			return err
		}
	}
	return nil
}

// SampleRows is how many rows are worth looking at for a guess: a few hundredths of a usual table.
func (t *Table) SampleRows() int { return int(min(64+t.Size()>>13, math.MaxInt32)) }

// Close releases the files behind the table.
func (t *Table) Close() error {
	var errs []error
	for _, part := range t.Parts {
		errs = append(errs, part.Rows.Close())
	}
	return errors.Join(errs...)
}
