package rules

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// blockID names a block of a program's input. It rises from block to block.
type blockID uint64

const (
	orderBits = 40
	noBlock   = blockID(math.MaxUint64)
)

func (id blockID) part() int  { return int(id >> orderBits) }
func (id blockID) order() int { return int(id & (1<<orderBits - 1)) }

// spot orders the rows that reach a step from one block.
type spot uint64

func (s spot) row() int { return int(s >> 32) }

// origin says which row a record is about.
type origin struct {
	block blockID
	spot  spot
	line  uint32
}

func (p position) blockID() blockID { return blockID(p.part<<orderBits | p.block) }

func (w *worker) originAt(at position) origin {
	return origin{at.blockID(), spot(at.row<<32 | at.visit), uint32(w.line)}
}

// A stream is a sequence of runs, each the records of one block. A run starts
// with the block and its own size, and a record with its spot, line and size.
const (
	runHeader    = 12
	recordHeader = 16
	pageSize     = 8 << 10
)

// stream holds records in the order of their rows. One goroutine writes it, and then one reads it.
type stream struct {
	// held are its first pages, and spilled the rest.
	held    [][]byte
	spilled []extent
	open    []byte
	// block is that of the open page's last run, which starts at run.
	block blockID
	run   int
}

type extent struct{ at, size int64 }

// spill is a temporary file for the pages of streams. Any goroutine may use it.
type spill struct {
	// always is set if the pages are known not to fit in memory.
	always bool

	mu   sync.Mutex
	file *os.File
	size int64
}

func (s *spill) write(page []byte) (where extent, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = scratch.Create(); err != nil {
			return where, err
		}
	}
	where = extent{s.size, int64(len(page))}
	s.size += where.size
	_, err = s.file.WriteAt(page, where.at)
	return where, scratch.Explain(err)
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close() // every write has been checked
	}
}

// writer is one goroutine's means of writing streams.
type writer struct {
	spill *spill
	arena scratch.Arena
	pages int
	short bool
	// err is the first failure. After it, records are lost.
	err error
}

// add appends a record to a stream.
func (w *writer) add(s *stream, from origin, record []byte) {
	if len(s.open)+runHeader+recordHeader+len(record) > pageSize {
		w.flush(s)
	}
	page := s.open
	if len(page) == 0 || s.block != from.block {
		s.block, s.run = from.block, len(page)
		page = binary.LittleEndian.AppendUint64(page, uint64(from.block))
		page = binary.LittleEndian.AppendUint32(page, 0)
	}
	start := len(page)
	page = append(append(page, make([]byte, recordHeader)...), record...)
	putHeader(page[start:], from)
	binary.LittleEndian.PutUint32(page[s.run+8:], uint32(len(page)-s.run-runHeader))
	s.open = page
}

// putHeader fills in the start of a record.
func putHeader(record []byte, from origin) {
	header := (*[recordHeader]byte)(record)
	binary.LittleEndian.PutUint64(header[:], uint64(from.spot))
	binary.LittleEndian.PutUint64(header[8:], uint64(from.line)|uint64(len(record)-recordHeader)<<32)
}

func (w *writer) flush(s *stream) {
	const pagesPerCheck = 128
	if len(s.open) == 0 {
		return
	}
	w.pages++
	if !w.short && (w.spill.always || w.pages%pagesPerCheck == 0 && scratch.Short()) {
		w.short = true
	}
	switch {
	case !w.short:
		s.held = append(s.held, append(w.newPage(), s.open...))
	case w.err == nil:
		var where extent
		where, w.err = w.spill.write(s.open)
		s.spilled = append(s.spilled, where)
	}
	s.open = s.open[:0]
}

// sparePages are those that have been read. Memory that is new to the process takes far longer to fill.
var sparePages sync.Pool

func (w *writer) newPage() []byte {
	if page, ok := sparePages.Get().(*[pageSize]byte); ok {
		return page[:0]
	}
	defer w.arena.Take(pageSize)
	return w.arena.Room(pageSize)[:0:pageSize]
}

// finish gives up the room for further records, unless the stream is too short for that to matter.
func (w *writer) finish(s *stream) {
	if len(s.held)+len(s.spilled) > 0 {
		w.flush(s)
		s.open = nil
	}
}

// run is some records of one block.
type run []byte

// next returns the first record, and the rest.
func (r run) next(block blockID) (from origin, record []byte, rest run) {
	whole, rest := r.nextKeyed()
	return whole.origin(block), whole[recordHeader:], rest
}

// merger reads several streams block by block, and uses them up.
type merger struct {
	spill   *spill
	readers []reader
}

type reader struct {
	*stream
	// page is what is left of whole, if that was held, or of buffer.
	page, whole, buffer []byte
	// next is the block of the run that page starts with.
	next blockID
}

func (s *spill) merge(streams []*stream) (*merger, error) {
	m := &merger{spill: s, readers: make([]reader, len(streams))}
	for i, one := range streams {
		m.readers[i].stream = one
		if err := m.advance(&m.readers[i]); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// advance finds a reader's next run.
func (m *merger) advance(r *reader) error {
	if len(r.page) == 0 && cap(r.whole) == pageSize {
		sparePages.Put((*[pageSize]byte)(r.whole[:pageSize]))
		r.whole = nil
	}
	switch {
	case len(r.page) > 0:
	case len(r.held) > 0:
		r.whole, r.page = r.held[0], r.held[0]
		r.held[0] = nil
		r.held = r.held[1:]
	case len(r.spilled) > 0:
		where := r.spilled[0]
		r.spilled = r.spilled[1:]
		r.buffer = slices.Grow(r.buffer[:0], int(where.size))
		r.page = r.buffer[:where.size]
		if _, err := m.spill.file.ReadAt(r.page, where.at); err != nil {
			return scratch.Explain(err)
		}
	case len(r.open) > 0:
		r.page, r.open = r.open, nil
	default:
		*r.stream = stream{}
		r.next = noBlock
		return nil
	}
	r.next = blockID(binary.LittleEndian.Uint64(r.page))
	return nil
}

// take appends all the records of the next block, stream by stream. After the last it returns noBlock.
func (m *merger) take(records run) (blockID, run, error) {
	block := noBlock
	for i := range m.readers {
		block = min(block, m.readers[i].next)
	}
	for i := 0; i < len(m.readers) && block != noBlock; i++ {
		for r := &m.readers[i]; r.next == block; {
			end := runHeader + int(binary.LittleEndian.Uint32(r.page[8:]))
			records = append(records, r.page[runHeader:end]...)
			r.page = r.page[end:]
			if err := m.advance(r); err != nil {
				return noBlock, nil, err
			}
		}
	}
	return block, records, nil
}

// cutSized undoes table.AppendSized.
func cutSized(record []byte) (bytes, rest []byte) {
	size, rest := cutNumber(record)
	return rest[:size], rest[size:]
}

// cutNumber undoes binary.AppendUvarint.
func cutNumber(record []byte) (n int, rest []byte) {
	for shift := 0; ; shift += 7 {
		c := record[0]
		record = record[1:]
		n |= int(c&0x7f) << shift
		if c < 0x80 {
			return n, record
		}
	}
}
