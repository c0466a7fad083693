package parquet

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// round sifts in memory the rows of some keys, or of all.
type round struct {
	*sifter
	// groups start with those of the held source.
	groups  []roundGroup
	classes *classes
	// firstChunk is the size that a classifier starts with, so that small tables stay small.
	firstChunk int

	allocating sync.Mutex
	// allocated are all chunks of records, and chunks those of the held source, which need no lock.
	allocated, chunks [][]byte
	// allHeld is closed once that source has been read.
	allHeld chan struct{}
	// region is charged with all that it holds.
	region scratch.Region
	// streamed counts the rows that were set against the held ones, and unlike those that found no identical one.
	streamed, unlike atomic.Int64
}

// roundGroup is what is kept of a row group until it is known which rows are left.
type roundGroup struct {
	*siftedGroup
	batches []classifiedBatch
	rows    int
	// unlike are the rows for which the first held record of their class does not stand, in order.
	unlike []unlikeRow
}

type classifiedBatch struct {
	classes []uint32 // by row
	// numbers are those of the rows in their group, unless the round has them all.
	numbers []uint32
	carried records
}

type unlikeRow struct {
	// row counts among those of its group that the round has.
	row    int
	class  uint32
	record []byte
}

func newRound(s *sifter, groups []*siftedGroup, memory int64) *round {
	r := &round{sifter: s, firstChunk: int(min(memory/16, 1<<offsetBits)), allHeld: make(chan struct{})}
	for _, group := range groups {
		r.groups = append(r.groups, roundGroup{siftedGroup: group})
	}
	return r
}

// feeder has a classifier classify each batch of the nth group.
type feeder func(ctx context.Context, w *classifier, n int) error

// sift spools the rows that are left, and returns how many each source has lost. The held one has so many rows.
func (r *round) sift(ctx context.Context, rows, workers int, feed feeder) (discarded int, err error) {
	if slotsFor(rows) > math.MaxInt32 {
		return 0, errNotWorthwhile
	}
	if r.classes, err = newClasses(&r.region, rows); err != nil {
		return 0, err
	}
	r.region.Charge(slotSize * int64(len(r.classes.slots)))
	if err := r.classifyAll(ctx, workers, feed); err != nil {
		return 0, err
	}
	identical, err := r.identicalClasses(ctx)
	if err != nil {
		return 0, err
	}
	return identical.Len(), parallel.Share(ctx, len(r.groups), func(ctx context.Context, _, n int) error {
		return r.spellLeft(ctx, &r.groups[n], identical)
	})
}

// classifyAll gives every row its class.
func (r *round) classifyAll(ctx context.Context, workers int, feed feeder) error {
	var taken, unheld atomic.Int64
	for n := 0; n < len(r.groups) && r.groups[n].source == r.held; n++ {
		unheld.Add(1)
	}
	if unheld.Load() == 0 {
		close(r.allHeld)
	}
	return parallel.Together(ctx, workers, func(ctx context.Context, worker int) error {
		w := &classifier{round: r, number: worker, chunkSize: r.firstChunk}
		for n := int(taken.Add(1)) - 1; n < len(r.groups); n = int(taken.Add(1)) - 1 {
			if err := guard(func() error { return feed(ctx, w, n) }); err != nil {
				return err
			}
			if r.groups[n].source == r.held && unheld.Add(-1) == 0 {
				r.allocating.Lock()
				r.chunks = r.allocated
				r.allocating.Unlock()
				close(r.allHeld)
			}
		}
		return nil
	})
}

// record returns the held bytes from the start of a slot's record.
func (r *round) record(slot uint64) []byte {
	if slot == 0 {
		return nil
	}
	return r.chunks[slot>>offsetBits%(1<<chunkBits)][slot%(1<<offsetBits):]
}

// identicalClasses returns those that have one row of each source, all with the same record.
func (r *round) identicalClasses(ctx context.Context) (bitset.Set, error) {
	words := len(r.classes.slots)/64 + 1
	once := make([]bitset.Set, len(r.sources))
	err := parallel.Share(ctx, len(once), func(ctx context.Context, _, source int) error {
		seen, spoiled := scratch.Prefault(make(bitset.Set, words)), scratch.Prefault(make(bitset.Set, words))
		for n := 0; n < len(r.groups) && ctx.Err() == nil; n++ {
			if group := &r.groups[n]; group.source == source {
				group.tally(seen, spoiled)
			}
		}
		for word := range seen {
			seen[word] &^= spoiled[word]
		}
		once[source] = seen
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for _, other := range once[1:] {
		for word := range other {
			once[0][word] &= other[word]
		}
	}
	return once[0], nil
}

// tally marks the classes of its rows as seen, and as spoiled if they were seen before or the row is unlike.
func (g *roundGroup) tally(seen, spoiled bitset.Set) {
	for b := range g.batches {
		for _, class := range g.batches[b].classes {
			word, bit := class/64, uint64(1)<<(class%64)
			if seen[word]&bit != 0 {
				spoiled[word] |= bit
			}
			seen[word] |= bit
		}
	}
	for _, unlike := range g.unlike {
		spoiled.Put(int(unlike.class), true)
	}
}

// spellLeft spools the rows of a group that are not discarded.
func (r *round) spellLeft(ctx context.Context, g *roundGroup, identical bitset.Set) error {
	part, f := g.part, g.part.file
	cells := table.Apart[table.Cell](len(f.leaves))
	texts := table.Apart[[]byte](len(f.leaves))
	unlike, first := g.unlike, 0
	for b := range g.batches {
		batch := &g.batches[b]
		for i, class := range batch.classes {
			if identical.Has(int(class)) {
				continue
			}
			var record []byte
			if len(unlike) > 0 && unlike[0].row == first+i {
				record, unlike = unlike[0].record, unlike[1:]
			} else {
				record = r.record(r.classes.slots[class])
			}
			part.compared.spell(record, f, part.compared.fields, cells, texts)
			if len(part.carried.fields) > 0 {
				part.carried.spell(batch.carried.at(i), f, part.carried.fields, cells, texts)
			}
			number := first + i
			if batch.numbers != nil {
				number = int(batch.numbers[i])
			}
			if err := g.left.Add(number+1, cells); err != nil {
				return err
			}
		}
		first += len(batch.classes)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
