package parquet

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/warm"
)

const (
	classSize = 4
	slotSize  = 8
	// fairSample is how many rows are streamed before it is judged whether most differ.
	fairSample = 100_000
)

// siftWorker is one goroutine's share of sifting.
type siftWorker struct {
	_ table.Pad
	*sifter
	reader batchReader
	hasher Hasher
	seed   uint64

	// free is the rest of its latest chunk, and place where that starts, as a slot has it.
	free  []byte
	place uint64
	// ready is how much of it has been prefaulted.
	ready       int
	freeNumbers []uint32
	chunkSize   int
	// spent counts the bytes that it has taken since it last told the sifter.
	spent int
	// buffer has the records of a streamed batch.
	buffer []byte

	starts [batchSize + 1]uint32
	hashes [batchSize]uint64
	cells  [batchSize]table.Cell
	found  slots.Found
}

func newSiftWorkers(s *sifter, n int) (workers []*siftWorker) {
	seed := rand.Uint64() // so that no file can be made to collide
	// Small tables stay small.
	chunkSize := int(min(s.leastMemory()/4, 1<<offsetBits))
	for range n {
		w := &siftWorker{sifter: s, hasher: s.NewHasher(), seed: seed, chunkSize: chunkSize}
		w.reader.rows = newRowReader()
		workers = append(workers, w)
	}
	return workers
}

// readGroup gives each row of a group its class, and tells advance how many of the file's bytes that took.
func (w *siftWorker) readGroup(ctx context.Context, source int, g *siftedGroup, advance func(int64)) error {
	const batchesPerCheck = 32
	part, r := g.part, &w.reader
	group := &part.file.groups[g.number]
	rows := int(group.NumRows)
	if err := r.start(part.file, g.number, part.budget, part.compared, part.carried); err != nil {
		return err
	}
	g.batches = make([]siftedBatch, 0, rows/batchSize+len(part.types))
	var told struct {
		rows, unlike int
		bytes        int64
	}
	for row := 0; row < rows; {
		if err := w.readBatch(ctx, source, g, row, rows-row); err != nil {
			return err
		}
		row += r.n
		if len(g.batches)%batchesPerCheck != 0 && row < rows && w.spent < largestBatch {
			continue
		}
		if source != w.held {
			w.streamed.Add(int64(row - told.rows))
			w.unlike.Add(int64(len(g.unlike) - told.unlike))
		}
		read := int64(float64(packedSize(group)) * float64(row) / float64(rows))
		advance(read - told.bytes)
		told.rows, told.unlike, told.bytes = row, len(g.unlike), read
		if err := w.check(ctx); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for field := range part.types {
		part.types[field] |= r.vectors[field].types
	}
	return r.finish()
}

// check says why sifting must stop, if it must.
func (w *siftWorker) check(ctx context.Context) error {
	for _, v := range w.reader.unspelled {
		w.spent += v.grown
		v.grown = 0
	}
	fits := w.region.Charge(int64(w.spent))
	w.spent = 0
	streamed := w.streamed.Load()
	mostlyUnlike := streamed > fairSample && 3*w.unlike.Load() > 2*streamed
	if !fits || mostlyUnlike {
		return errNotWorthwhile
	}
	return ctx.Err()
}

func (w *siftWorker) readBatch(ctx context.Context, source int, g *siftedGroup, first, most int) (err error) {
	const batchOverhead = 128
	part, r := g.part, &w.reader
	if err := r.next(most); err != nil {
		return err
	}
	batch := siftedBatch{classes: w.numbers(r.n)}
	w.spent += batchOverhead
	if len(part.carried.fields) > 0 {
		if batch.carried, err = r.pack(part.carried, w.numbers(r.n+1), w.allocate); err != nil {
			return err
		}
	}
	w.hashKeys(source, part.compared)
	if source == w.held {
		err = w.hold(g, first, batch.classes)
	} else if err = w.awaitHeld(ctx, first); err == nil {
		err = w.stream(g, first, batch.classes)
	}
	g.batches = append(g.batches, batch)
	return err
}

// awaitHeld comes before the first batch of a streamed group, whose pages are unpacked by then.
func (w *siftWorker) awaitHeld(ctx context.Context, row int) error {
	if row > 0 {
		return nil
	}
	select {
	case <-w.allHeld:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// numbers returns room for a batch's classes or starts.
func (w *siftWorker) numbers(n int) []uint32 {
	const most = 64 << 10
	if n > len(w.freeNumbers) {
		w.freeNumbers = scratch.Prefault(make([]uint32, max(n, min(most, w.chunkSize/classSize))))
	}
	w.spent += classSize * n
	numbers := w.freeNumbers[:n:n]
	w.freeNumbers = w.freeNumbers[n:]
	return numbers
}

// allocate returns bytes that are zero, and end at w.place.
func (w *siftWorker) allocate(size int) (_ []byte, err error) {
	if size > len(w.free) {
		if w.chunksTaken.Add(1) > 1<<chunkBits {
			return nil, errNotWorthwhile
		}
		if w.free, err = scratch.Allocate[byte](&w.region, max(w.chunkSize, size)); err != nil {
			return nil, err
		}
		w.mu.Lock()
		w.place = uint64(len(w.allocated)) << offsetBits
		w.allocated = append(w.allocated, w.free)
		w.mu.Unlock()
		w.ready = 0
		w.chunkSize = min(2*w.chunkSize, 1<<offsetBits)
	}
	w.spent += size
	w.place += uint64(size)
	if w.ready -= size; w.ready < 0 {
		const ahead = 256 << 10
		w.ready = len(scratch.Prefault(w.free[:min(len(w.free), size+ahead)])) - size
	}
	return take(&w.free, size), nil
}

func (w *siftWorker) hashKeys(source int, compared share) {
	n := w.reader.n
	hashes := w.hashes[:n]
	for i := range hashes {
		hashes[i] = w.seed
	}
	for part, field := range compared.fields[:w.Keys] {
		v := w.reader.vectors[field]
		switch exact := w.Exact[part]; {
		case exact && v.place.form == asText && len(v.rows) == n && v.hasOnlyWords():
			for row, pick := range v.picks {
				hashes[row] = xxh3.HashSeed(v.textAt(pick), hashes[row])
			}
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

func (v *vector) hasOnlyWords() bool {
	return !slices.ContainsFunc(v.picks, func(pick uint32) bool { return !table.IsWord(v.textAt(pick)) })
}

// storesEachOnce reports whether no two stored values mean the same, as 0 and -0 do among floats.
func (l *leaf) storesEachOnce() bool {
	return l.physical == format.Int32 || l.physical == format.Int64 || l.declared.Family == table.Decimals
}

// hold keeps the batch, and enters its keys.
func (w *siftWorker) hold(g *siftedGroup, first int, classes []uint32) error {
	kept, err := w.reader.pack(g.part.compared, w.starts[:], w.allocate)
	if err != nil {
		return err
	}
	place := w.place - uint64(len(kept.data))
	w.classes.seek(w.hashes[:len(classes)], &w.found)
	for i := range classes {
		var isNew bool
		classes[i], isNew = w.classes.enter(int(w.found.Places[i]), w.hashes[i], place+uint64(kept.starts[i]))
		if !isNew {
			w.setApart(g, unlikeRow{first + i, classes[i], kept.at(i)})
		}
	}
	return nil
}

func (w *siftWorker) setApart(g *siftedGroup, row unlikeRow) {
	const overhead = 64
	w.spent += overhead
	g.unlike = append(g.unlike, row)
}

// stream finds the class of each row of the batch, and keeps the records that differ from the one held there.
// A slot and its record are two cache misses in a row, so each step is done for the whole batch.
func (w *siftWorker) stream(g *siftedGroup, first int, classes []uint32) error {
	own, err := w.reader.pack(g.part.compared, w.starts[:], func(size int) ([]byte, error) {
		w.buffer = slices.Grow(w.buffer[:0], size)[:size]
		clear(w.buffer)
		return w.buffer, nil
	})
	if err != nil {
		return err
	}
	w.classes.seek(w.hashes[:len(classes)], &w.found)
	var held [batchSize][]byte
	var lines warm.Lines
	for i, slot := range w.found.Slots[:len(classes)] {
		// A record's head gives its length, so no record is the start of another.
		record := w.record(slot)
		held[i] = record[:min(len(record), int(own.starts[i+1]-own.starts[i]))]
		lines.AddShort(held[i])
	}
	lines.Load()
	copy(classes, w.found.Places[:])
	for i, slot := range w.found.Slots[:len(classes)] {
		record := own.at(i)
		if slot == 0 {
			classes[i] = w.classes.none()
		} else if table.SameBytes(held[i], record) {
			continue
		}
		kept, err := w.allocate(len(record))
		if err != nil {
			return err
		}
		copy(kept, record)
		w.setApart(g, unlikeRow{first + i, classes[i], kept})
	}
	return nil
}
