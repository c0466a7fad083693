package parquet

import (
	"context"
	"math/rand/v2"

	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// siftReader decodes row groups into batches, with the hashes of their keys. It is for one goroutine.
type siftReader struct {
	_ table.Pad
	batchReader
	*sifter
	reading *task
	hasher  Hasher
	seed    uint64

	hashes [batchSize]uint64
	cells  [batchSize]table.Cell
}

func newSiftReaders(s *sifter, n int, reading *task) (readers []*siftReader) {
	seed := rand.Uint64() // so that no file can be made to collide
	for range n {
		w := &siftReader{sifter: s, reading: reading, hasher: s.NewHasher(), seed: seed}
		w.rows = newRowReader()
		readers = append(readers, w)
	}
	return readers
}

func (w *siftReader) keyHashes() []uint64 { return w.hashes[:w.n] }
func (*siftReader) rowNumbers() []uint32  { return nil }

// read calls visit at each batch of a group.
func (w *siftReader) read(ctx context.Context, g *siftedGroup, visit func() error) error {
	const batchesPerCheck = 32
	part := g.part
	group := &part.file.groups[g.number]
	rows := int(group.NumRows)
	if err := w.start(part.file, g.number, part.budget, part.compared, part.carried); err != nil {
		return err
	}
	var told int64
	for row, batches := 0, 1; row < rows; batches++ {
		if err := w.next(rows - row); err != nil {
			return err
		}
		w.hashKeys(g.source, part.compared)
		if err := visit(); err != nil {
			return err
		}
		row += w.n
		if batches%batchesPerCheck != 0 && row < rows {
			continue
		}
		read := int64(float64(packedSize(group)) * float64(row) / float64(rows))
		w.reading.advance(read - told)
		told = read
		if err := w.check(ctx); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for field := range part.types {
		part.types[field] |= w.vectors[field].types
	}
	return w.finish()
}

// check says why reading must stop, if it must.
func (w *siftReader) check(ctx context.Context) error {
	grown := 0
	for _, v := range w.unspelled {
		grown += v.grown
		v.grown = 0
	}
	if !w.dictionaries.Charge(int64(grown)) {
		return errNotWorthwhile
	}
	return ctx.Err()
}

func (w *siftReader) hashKeys(source int, compared share) {
	n := w.n
	hashes := w.hashes[:n]
	for i := range hashes {
		hashes[i] = w.seed
	}
	for part, field := range compared.fields[:w.Keys] {
		v := w.vectors[field]
		switch exact := w.Exact[part]; {
		case exact && v.place.form == asText && len(v.rows) == n && w.hashWords(v):
			w.cells[0] = table.Cell{Bytes: v.textAt(v.picks[0]), Type: table.TypeText}
		case exact && v.place.form == asStored && v.storesEachOnce():
			for k, row := range v.rows {
				hashes[row] = xxh3.HashSeed(v.stored(v.picks[k]), hashes[row])
			}
			if len(v.rows) == 0 {
				continue
			}
			w.cells[0] = v.cell(v.picks[0])
		default:
			v.cells(w.cells[:n])
			w.hasher(source, part, w.cells[:n], hashes)
			continue
		}
		w.hasher(source, part, w.cells[:1], make([]uint64, 1))
	}
}

// hashWords adds a text to the hash of every row, unless one of them is no word.
func (w *siftReader) hashWords(v *vector) bool {
	var hashes [batchSize]uint64
	for row, pick := range v.picks {
		text := v.textAt(pick)
		if !table.IsWord(text) {
			return false
		}
		hashes[row%batchSize] = xxh3.HashSeed(text, w.hashes[row%batchSize])
	}
	w.hashes = hashes
	return true
}

// storesEachOnce reports whether no two stored values mean the same, as 0 and -0 do among floats.
func (l *leaf) storesEachOnce() bool {
	return l.physical == format.Int32 || l.physical == format.Int64 || l.declared.Family == table.Decimals
}
