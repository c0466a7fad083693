package parquet

import (
	"context"
	"slices"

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

// keyedBatch is some rows of one group.
type keyedBatch interface {
	keyHashes() []uint64
	// rowNumbers is nil if the rows follow those of the batch before.
	rowNumbers() []uint32
	// pack writes the rows as records. starts has room for them, and room gives so many bytes that are zero.
	pack(s share, starts []uint32, room func(size int) ([]byte, error)) (records, error)
}

// classifier is one goroutine's share of a round.
type classifier struct {
	_ table.Pad
	*round
	number int
	// streaming is set once it has gone on from the held source.
	streaming bool

	// free is the rest of its latest chunk, and place where that starts, as a slot has it.
	free  []byte
	place uint64
	// ready is how much of it has been prefaulted.
	ready       int
	freeNumbers []uint32
	chunkSize   int
	// untold is what it has not yet told the round: the bytes that it has taken, and its streamed rows.
	untold struct{ bytes, streamed, unlike int }

	streamedRecords passingRecords
	starts          [batchSize + 1]uint32
	found           slots.Found
}

// passingRecords is room for those of one batch after another.
type passingRecords struct {
	buffer []byte
	starts [batchSize + 1]uint32
}

func (p *passingRecords) of(batch keyedBatch, s share) (records, error) {
	return batch.pack(s, p.starts[:], func(size int) ([]byte, error) {
		p.buffer = slices.Grow(p.buffer[:0], size)[:size]
		clear(p.buffer)
		return p.buffer, nil
	})
}

// classify gives each row of a batch its class.
func (w *classifier) classify(ctx context.Context, g *roundGroup, batch keyedBatch) (err error) {
	const overhead = 128
	if g.source != w.held && !w.streaming {
		// Comparing a longer record reads past the end of a held one, so nothing more may be written there.
		w.streaming = true
		w.free = nil
	}
	n := len(batch.keyHashes())
	own := classifiedBatch{classes: w.numbers(n)}
	w.untold.bytes += overhead
	if numbers := batch.rowNumbers(); numbers != nil {
		own.numbers = w.numbers(n)
		copy(own.numbers, numbers)
	}
	if len(g.part.carried.fields) > 0 {
		if own.carried, err = batch.pack(g.part.carried, w.numbers(n+1), w.allocate); err != nil {
			return err
		}
	}
	if g.source == w.held {
		err = w.hold(g, batch, own.classes)
	} else if err = w.awaitHeld(ctx, g); err == nil {
		err = w.stream(g, batch, own.classes)
	}
	if err != nil {
		return err
	}
	g.batches = append(g.batches, own)
	g.rows += n
	return w.tell()
}

// tell adds to the round's counts now and then, and says if those show that it must stop.
func (w *classifier) tell() error {
	const worthTelling = 32 << 10
	if w.untold.bytes < worthTelling {
		return nil
	}
	fits := w.region.Charge(int64(w.untold.bytes))
	streamed, unlike := w.streamed.Add(int64(w.untold.streamed)), w.unlike.Add(int64(w.untold.unlike))
	w.untold.bytes, w.untold.streamed, w.untold.unlike = 0, 0, 0
	if !fits || streamed > fairSample && 3*unlike > 2*streamed {
		return errNotWorthwhile
	}
	return nil
}

// awaitHeld comes before the first batch of a streamed group, whose pages are unpacked by then.
func (w *classifier) awaitHeld(ctx context.Context, g *roundGroup) error {
	if g.rows > 0 {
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
func (w *classifier) numbers(n int) []uint32 {
	const most = 64 << 10
	if n > len(w.freeNumbers) {
		w.freeNumbers = scratch.Prefault(make([]uint32, max(n, min(most, w.firstChunk/classSize))))
	}
	w.untold.bytes += classSize * n
	numbers := w.freeNumbers[:n:n]
	w.freeNumbers = w.freeNumbers[n:]
	return numbers
}

// allocate returns bytes that are zero, and end at w.place.
func (w *classifier) allocate(size int) ([]byte, error) {
	if size > len(w.free) {
		if err := w.startChunk(size); err != nil {
			return nil, err
		}
	}
	w.untold.bytes += size
	w.place += uint64(size)
	if w.ready -= size; w.ready < 0 {
		const ahead = 256 << 10
		w.ready = len(scratch.Prefault(w.free[:min(len(w.free), size+ahead)])) - size
	}
	return take(&w.free, size), nil
}

func (w *classifier) startChunk(least int) (err error) {
	if w.free, err = scratch.Allocate[byte](&w.region, max(w.chunkSize, least)); err != nil {
		return err
	}
	w.ready = 0
	w.chunkSize = min(w.chunkSize+w.chunkSize/8, 1<<offsetBits)
	w.allocating.Lock()
	defer w.allocating.Unlock()
	if len(w.allocated) == 1<<chunkBits {
		return errNotWorthwhile
	}
	w.place = uint64(len(w.allocated)) << offsetBits
	w.allocated = append(w.allocated, w.free)
	return nil
}

// hold keeps a batch, and enters its keys.
func (w *classifier) hold(g *roundGroup, batch keyedBatch, classes []uint32) error {
	kept, err := batch.pack(g.part.compared, w.starts[:], w.allocate)
	if err != nil {
		return err
	}
	place, hashes := w.place-uint64(len(kept.data)), batch.keyHashes()
	w.classes.seek(hashes, &w.found)
	for i, hash := range hashes {
		var isNew bool
		classes[i], isNew = w.classes.enter(int(w.found.Places[i]), hash, place+uint64(kept.starts[i]))
		if !isNew {
			w.setApart(g, unlikeRow{g.rows + i, classes[i], kept.at(i)})
		}
	}
	return nil
}

func (w *classifier) setApart(g *roundGroup, row unlikeRow) {
	const overhead = 64
	w.untold.bytes += overhead
	g.unlike = append(g.unlike, row)
}

// stream finds the class of each row of a batch, and keeps the records that differ from the one held there.
// A slot and its record are two cache misses in a row, so each step is done for the whole batch.
func (w *classifier) stream(g *roundGroup, batch keyedBatch, classes []uint32) error {
	own, err := w.streamedRecords.of(batch, g.part.compared)
	if err != nil {
		return err
	}
	w.classes.seek(batch.keyHashes(), &w.found)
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
	w.untold.streamed += len(classes)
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
		w.untold.unlike++
		w.setApart(g, unlikeRow{g.rows + i, classes[i], kept})
	}
	return nil
}
