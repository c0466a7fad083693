package table

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// A packed row is a sequence of cells. Each starts with a tag: a Type, with
// hasFormat set if a format follows, and then the length and the bytes. A gap
// tag stands for a number of null cells, and nulls at the end are left out.
// Equal cells therefore always pack to equal bytes.
const (
	hasFormat = 0x10
	gapTag    = 0x20
)

// Spool collects rows in packed blocks. It holds every format whose rows are not
// already delimited text in a file. The zero Spool is ready to use.
type Spool struct {
	blocks []Block
	types  []TypeSet
	size   int64
	// disks hold the blocks that were filled after memory became short.
	disks []*scratch.Disk
	// released counts the bytes that scans have finished with.
	released atomic.Int64
}

// Add appends a row that came from the given line.
func (s *Spool) Add(line int, cells []Cell) error {
	if len(cells) > MaxColumns {
		return ErrTooManyColumns
	}
	if grow := len(cells) - len(s.types); grow > 0 {
		s.types = append(s.types, make([]TypeSet, grow)...)
	}
	size, longest := 0, 0
	// Which cells are empty cannot be predicted, so this has no branch.
	for i, types := range s.types[:len(cells)] {
		n := len(cells[i].Bytes)
		size += n
		longest = max(longest, n)
		s.types[i] = types | TypeSet(oneIf(n > 0))<<(cells[i].Type&7)
	}
	if longest > MaxCellBytes {
		return ErrCellTooLarge
	}
	if size > MaxRowBytes {
		return ErrRowTooLarge
	}
	block, err := s.room(size + cellOverhead*len(cells))
	if err != nil {
		return err
	}
	start := len(block.Data)
	block.Data = AppendPacked(block.Data, cells)
	span := Span{Start: uint32(start), End: uint32(len(block.Data)), Line: uint32(line - block.Line)}
	block.Rows = append(block.Rows, span)
	s.size += int64(len(block.Data) - start)
	return nil
}

// room returns the last block, or a new one if size bytes do not fit there.
func (s *Spool) room(size int) (*Block, error) {
	var next Block
	if n := len(s.blocks); n > 0 {
		last := &s.blocks[n-1]
		if cap(last.Data)-len(last.Data) >= size && len(last.Rows) < BlockSize {
			return last, nil
		}
		if s.disks == nil && s.size > BlockSize && scratch.Short() {
			s.disks = []*scratch.Disk{{}}
		}
		if s.disks == nil {
			next.Rows = make([]Span, 0, len(last.Rows)*9/8)
		} else {
			kept := last.CopyTo(s.disks[0])
			if err := s.disks[0].Err(); err != nil {
				return nil, err
			}
			next = Block{Data: last.Data[:0], Rows: last.Rows[:0]}
			*last = kept
		}
	}
	// Blocks start small, so that a small table stays small.
	if room := max(2*size, min(BlockSize, int(s.size)+4096)); cap(next.Data) < room {
		next.Data = scratch.Prefault(make([]byte, room))[:0]
	}
	s.blocks = append(s.blocks, next)
	return &s.blocks[len(s.blocks)-1], nil
}

// AddBlock appends rows that are already in a block, packed or not.
func (s *Spool) AddBlock(block Block) {
	s.blocks = append(s.blocks, block)
	s.size += int64(len(block.Data))
}

// cellOverhead is the most that packing adds to a cell: a gap, a tag, a format and a length.
const cellOverhead = 2 + 3*binary.MaxVarintLen32

// AppendPacked appends cells as one packed row.
func AppendPacked(dst []byte, cells []Cell) []byte {
	gap := 0
	for i := 0; i < len(cells); i++ {
		var taken, end int
		taken, end, gap = packShort(dst[:cap(dst)], len(dst), gap, cells[i:])
		dst = dst[:end]
		i += taken
		if i == len(cells) {
			break
		}
		cell := &cells[i]
		if gap > 0 {
			dst = binary.AppendUvarint(append(dst, gapTag), uint64(gap))
			gap = 0
		}
		if cell.Format == General {
			dst = append(dst, byte(cell.Type))
		} else {
			dst = binary.AppendUvarint(append(dst, byte(cell.Type)|hasFormat), uint64(cell.Format))
		}
		dst = append(binary.AppendUvarint(dst, uint64(len(cell.Bytes))), cell.Bytes...)
	}
	return dst
}

// packShort packs cells into room from at, after a gap of so many, up to one that is long or unusual. It moves a fixed
// number of bytes, more than are needed, and makes no calls, so that all it uses stays in registers.
//
//go:noinline
func packShort(room []byte, at, gap int, cells []Cell) (taken, end, gapLeft int) {
	const short, marks = ShortText, 5
	for i := range cells {
		cell := &cells[i]
		text := cell.Bytes
		if len(text)|int(cell.Type) == 0 {
			gap++
			continue
		}
		if len(text) > short || cap(text) < short || gap|int(cell.Format) >= 0x80 || len(room)-at < marks+short {
			return i, at, gap
		}
		to := (*[marks + short]byte)(room[at:])
		n := 0
		if gap > 0 {
			to[0], to[1] = gapTag, byte(gap)
			n, gap = 2, 0
		}
		formatted := oneIf(cell.Format != General)
		to[n], to[n+1] = byte(cell.Type)|byte(formatted*hasFormat), byte(cell.Format)
		n = (n + formatted) & 3
		to[n+1] = byte(len(text))
		MoveShort(to[n+2:], text[:short:short])
		at += n + 2 + len(text)
	}
	return len(cells), at, gap
}

// Extend moves the rows of other to the end of s, adding lines to their line
// numbers. It joins the pieces of a file that was read on several cores.
func (s *Spool) Extend(other *Spool, lines int) {
	for _, block := range other.blocks {
		block.Line += lines
		s.blocks = append(s.blocks, block)
	}
	for i, types := range other.types {
		if i == len(s.types) {
			s.types = append(s.types, 0)
		}
		s.types[i] |= types
	}
	s.size += other.size
	s.disks = append(s.disks, other.disks...)
	other.blocks = nil
	other.types = nil
	other.size = 0
	other.disks = nil
}

// DropLast removes up to n rows from the end.
func (s *Spool) DropLast(n int) {
	for ; n > 0 && len(s.blocks) > 0; n-- {
		last := &s.blocks[len(s.blocks)-1]
		row := last.Rows[len(last.Rows)-1]
		last.Rows = last.Rows[:len(last.Rows)-1]
		last.Data = last.Data[:row.Start]
		s.size -= int64(row.End - row.Start)
		if len(last.Rows) == 0 {
			s.blocks = s.blocks[:len(s.blocks)-1]
		}
	}
}

// Last returns the last row, or nil.
func (s *Spool) Last() []byte {
	if len(s.blocks) == 0 {
		return nil
	}
	last := &s.blocks[len(s.blocks)-1]
	return last.Row(last.Rows[len(last.Rows)-1])
}

// LastLine returns the line of the last row, which there must be.
func (s *Spool) LastLine() int {
	last := &s.blocks[len(s.blocks)-1]
	return last.Line + int(last.Rows[len(last.Rows)-1].Line)
}

// Types returns, for each field, the types of its filled cells.
func (s *Spool) Types() []TypeSet { return s.types }

// Table returns the spool as a table whose columns are its fields, in order.
func (s *Spool) Table(origin Origin, names []string) *Table {
	part := &Part{Origin: origin, Rows: s}
	t := &Table{Parts: []*Part{part}}
	for i, name := range names {
		column := Column{Name: name}
		if i < len(s.types) {
			column.Types = s.types[i]
		}
		t.Columns = append(t.Columns, column)
		part.Fields = append(part.Fields, i)
	}
	return t
}

// Blocks implements Rows.
func (s *Spool) Blocks() Cursor { return &spoolCursor{blocks: s.blocks} }

// Size implements Rows.
func (s *Spool) Size() int64 { return s.size }

// Release implements Rows.
func (s *Spool) Release(block *Block) {
	const step = 8 << 20
	size := int64(len(block.Data))
	if s.released.Add(size)%step < size {
		for _, disk := range s.disks {
			disk.DropPages()
		}
	}
}

// Notes implements Rows.
func (*Spool) Notes() []note.Note { return nil }

// Verify implements Rows. A spool owns its bytes, so they cannot change.
func (*Spool) Verify() error { return nil }

// Close implements Rows.
func (s *Spool) Close() error {
	for _, disk := range s.disks {
		disk.Close()
	}
	s.blocks = nil
	return nil
}

type spoolCursor struct {
	blocks []Block
	taken  atomic.Int64
}

func (c *spoolCursor) Next(block *Block) (bool, error) {
	i := int(c.taken.Add(1)) - 1
	if i >= len(c.blocks) {
		return false, nil
	}
	next := &c.blocks[i]
	*block = Block{Data: next.Data, Rows: slices.Replace(block.Rows, 0, len(block.Rows), next.Rows...), Line: next.Line}
	return true, nil
}

// Pack returns cells as one packed row.
func Pack(cells []Cell) []byte { return AppendPacked(nil, cells) }

// Unpack returns the first n cells of a packed row.
func Unpack(row []byte, n int) []Cell {
	cells := make([]Cell, n)
	targets := make([]int32, 0, 64)
	for field := range int32(n) {
		targets = append(targets, field)
	}
	splitPacked(&Projection{targets: targets}, row, cells)
	return cells
}
