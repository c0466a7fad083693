package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store/columnar"
)

// Kept is what storing a table's rows found.
type Kept struct {
	Snapshot Hash
	// Contents is the same for tables of the same bytes, wherever they came from.
	Contents Hash
	// Filled counts the cells of each column that hold a value.
	Filled []int
}

// KeepRows stores the rows of a table. readings say how its columns were read,
// and key holds the positions of those that identify a row.
func KeepRows(
	ctx context.Context,
	sink Sink,
	t *table.Table,
	readings []table.Reading,
	key []int,
	progress *table.Progress,
) (Kept, error) {
	m := manifest{Workbook: t.Workbook, KeepsNull: t.KeepsNull, Key: key, Bytes: t.Size()}
	m.Tells = t.Tells & table.TellsAbsent
	for c, own := range t.Columns {
		m.Columns = append(m.Columns, column{Name: own.Name, Types: own.Types, Stated: own.Reading, Read: readings[c]})
	}
	k := &keeper{
		sink:     sink,
		readings: readings,
		key:      key,
		progress: progress,
		workers:  make([]keepWorker, parallel.Workers()),
	}
	for i := range k.workers {
		k.workers[i].filled = table.Apart[int](len(t.Columns))
	}
	for _, own := range t.Parts {
		pages, err := k.keep(ctx, own)
		if err != nil {
			// A file that is being rewritten looks malformed; name the real cause.
			return Kept{}, cmp.Or(t.Verify(), err)
		}
		m.Parts = append(m.Parts, part{Origin: own.Origin, Separator: own.Separator, Fields: own.Fields, Pages: pages})
	}
	kept := Kept{Contents: m.contents(), Filled: make([]int, len(t.Columns))}
	for w := range k.workers {
		for c, n := range k.workers[w].filled {
			kept.Filled[c] += n
		}
	}
	err := t.Verify()
	if err == nil {
		kept.Snapshot, err = keepValue(ctx, sink, m)
	}
	return kept, err
}

// keeper stores the blocks of one table.
type keeper struct {
	sink     Sink
	readings []table.Reading
	key      []int
	progress *table.Progress
	choice   packingChoice
	workers  []keepWorker
}

type keepWorker struct {
	blockPacker
	cutter table.Cutter
	parser table.Parser
	key    []byte
	filled []int
}

// keep stores a part. A worker packs the block that it has just scanned, while that is in its cache.
func (k *keeper) keep(ctx context.Context, p *table.Part) ([]Hash, error) {
	index := &indexWriter{sink: k.sink, cursor: p.Rows.Blocks()}
	err := parallel.Together(ctx, len(k.workers), func(ctx context.Context, worker int) error {
		var block table.Block
		for ctx.Err() == nil {
			number, more, err := index.next(&block)
			if !more || err != nil {
				return err
			}
			e, err := k.keepBlock(ctx, &k.workers[worker], p, &block)
			if err == nil {
				err = index.enter(ctx, number, e)
			}
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return index.finish(ctx)
}

func (k *keeper) keepBlock(ctx context.Context, w *keepWorker, p *table.Part, block *table.Block) (entry, error) {
	// Fewer rows do not repay the tables that each column starts with.
	const fewestRows = 64
	w.encode(block, p.Separator == "")
	k.progress.Advance(int64(len(block.Data)))
	p.Rows.Release(block)
	w.hash = hashOf(w.contents)
	e := entry{block: w.hash, line: block.Line, keys: make([]byte, 0, 2*len(w.rows))}
	fields := slices.Max(append([]int{-1}, p.Fields...)) + 1
	for rows := range slices.Chunk(w.rows, table.RowsPerCut(fields)) {
		w.strips = w.cutter.Cut(p.Separator, fields, w.contents[:w.size], rows)
		for f := range w.strips {
			w.strips[f].Formats = w.formats
		}
		k.countFilled(w, p)
		e.keys = k.appendMarks(e.keys, w, p)
	}
	if len(w.rows) < fewestRows || !columnar.Fits(len(w.rows), fields, w.size) {
		w.strips = nil
	}
	pack := func(buffer []byte) ([]byte, error) { return k.choice.pack(&w.blockPacker, buffer), nil }
	return e, k.sink.put(ctx, w.hash, pack)
}

func (k *keeper) countFilled(w *keepWorker, p *table.Part) {
	for c, field := range p.Fields {
		if field < 0 {
			continue
		}
		strip, reading := &w.strips[field], &k.readings[c]
		if reading.Nulls == "" {
			w.filled[c] += w.cutter.CountFilled(strip)
			continue
		}
		for i := range strip.Len() {
			w.parser.Reset()
			if cell := w.cutter.Cell(strip, i); !cell.Blank() && w.parser.Value(reading, cell).Kind != table.Empty {
				w.filled[c]++
			}
		}
	}
}

// appendMarks appends those of the keys of the rows that were cut.
func (k *keeper) appendMarks(marks []byte, w *keepWorker, p *table.Part) []byte {
	for i := range w.strips[0].Len() {
		w.parser.Reset()
		w.key = w.key[:0]
		for _, c := range k.key {
			var cell table.Cell
			if field := p.Fields[c]; field >= 0 {
				cell = w.cutter.Cell(&w.strips[field], i)
			}
			w.key = appendKeyPart(w.key, w.parser.Value(&k.readings[c], cell))
		}
		marks = binary.LittleEndian.AppendUint16(marks, keyMark(w.key))
	}
	return marks
}

// appendKeyPart leaves out the kind of the value, which a key that is typed does not tell.
func appendKeyPart(dst []byte, value table.Value) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(value.Text))), value.Text...)
}
