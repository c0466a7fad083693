package store

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// pageBlocks is how many blocks are stored side by side, and share a page of the index.
const pageBlocks = 32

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
		k.workers[i].filled = make([]int, len(t.Columns))
	}
	for _, own := range t.Parts {
		pages, err := k.keep(ctx, own)
		if err != nil {
			return Kept{}, err
		}
		m.Parts = append(m.Parts, part{Origin: own.Origin, Separator: own.Separator, Fields: own.Fields, Pages: pages})
	}
	kept := Kept{Contents: m.contents(), Filled: make([]int, len(t.Columns))}
	for _, worker := range k.workers {
		for c, n := range worker.filled {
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
	workers  []keepWorker
}

type keepWorker struct {
	blockEncoder
	splitter table.Splitter
	parser   table.Parser
	key      []byte
	filled   []int
}

// keep stores a part. Its blocks are taken in order, so that the same rows always give the same pages.
func (k *keeper) keep(ctx context.Context, p *table.Part) (pages []Hash, err error) {
	var blocks []table.Block
	flush := func() error {
		page, err := k.keepPage(ctx, p, blocks)
		pages = append(pages, page)
		blocks = blocks[:0]
		return err
	}
	err = (&table.Table{Parts: []*table.Part{p}}).Scan(ctx, 1, func(_, _ int, block *table.Block) error {
		blocks = append(blocks, table.Block{Data: block.Data, Rows: slices.Clone(block.Rows), Line: block.Line})
		if len(blocks) < pageBlocks {
			return nil
		}
		return flush()
	})
	if err == nil && len(blocks) > 0 {
		err = flush()
	}
	return pages, err
}

func (k *keeper) keepPage(ctx context.Context, p *table.Part, blocks []table.Block) (Hash, error) {
	entries := make([]entry, len(blocks))
	projection := p.ProjectAll()
	err := parallel.Share(ctx, len(blocks), func(ctx context.Context, worker, i int) (err error) {
		w, block := &k.workers[worker], &blocks[i]
		entries[i] = entry{line: block.Line, keys: k.survey(w, projection, block)}
		entries[i].block, err = k.sink.Blob(ctx, w.encode(block, projection.Packed()))
		k.progress.Advance(int64(len(block.Data)))
		p.Rows.Release(block)
		return err
	})
	if err != nil {
		return Hash{}, err
	}
	return k.sink.Blob(ctx, encodePage(entries))
}

// survey counts the filled cells of a block, and returns the marks of its keys.
func (k *keeper) survey(w *keepWorker, projection *table.Projection, block *table.Block) []byte {
	marks := make([]byte, 0, 2*len(block.Rows))
	for _, span := range block.Rows {
		w.parser.Reset()
		cells := w.splitter.Split(projection, block.Row(span))
		for c := range cells {
			if reading := &k.readings[c]; !cells[c].Blank() &&
				(reading.Nulls == "" || w.parser.Value(reading, cells[c]).Kind != table.Empty) {
				w.filled[c]++
			}
		}
		w.key = w.key[:0]
		for _, c := range k.key {
			w.key = appendKeyPart(w.key, w.parser.Value(&k.readings[c], cells[c]))
		}
		marks = binary.LittleEndian.AppendUint16(marks, keyMark(w.key))
	}
	return marks
}

// appendKeyPart leaves out the kind of the value, which a key that is typed does not tell.
func appendKeyPart(dst []byte, value table.Value) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(value.Text))), value.Text...)
}
