package compare

import (
	"bytes"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// aligner aligns rows that fit in memory.
type aligner struct {
	plan     *plan
	tables   []*table.Table // by source: all its rows, or a partition
	views    [][]*view      // by source and part
	index    *index
	workers  []*worker
	progress *table.Progress
}

func newAligner(p *plan, tables []*table.Table, views [][]*view, progress *table.Progress) *aligner {
	x := newIndex()
	return &aligner{plan: p, tables: tables, views: views, index: x, workers: p.newWorkers(x), progress: progress}
}

// newWorkers returns one for each core.
func (p *plan) newWorkers(x *index) (workers []*worker) {
	seed := rand.Uint64() // so that no file can be made to collide
	for range parallel.Workers() {
		workers = append(workers, newWorker(p, x, seed))
	}
	return workers
}

// align adds what it finds in some tables to a tally.
func align(ctx context.Context, p *plan, tables []*table.Table, into *tally, progress *table.Progress) error {
	a := newAligner(p, tables, p.views, progress)
	// The record of a short row takes many times its size, so memory may run out after all.
	spill := new(scratch.Disk)
	defer spill.Close()
	for _, w := range a.workers {
		w.store.spill = spill
	}
	streamed, err := a.holdAllButOne(ctx)
	if err != nil {
		return err
	}
	if err := a.stream(ctx, streamed); err != nil {
		return err
	}
	if err := a.sweep(ctx); err != nil {
		return err
	}
	a.index.discard()
	found := newTally(p)
	for _, w := range a.workers {
		found.add(w.tally)
		if w.store.disk != nil {
			into.startOverflow()
		}
	}
	into.moveToDisk(found.records)
	into.moveToDisk(found.held)
	into.add(found)
	return into.overflow.onDisk().Err()
}

// holdAllButOne returns the source that is left to be streamed.
func (a *aligner) holdAllButOne(ctx context.Context) (streamed int, err error) {
	streamed = a.bestStreamed(ctx)
	for s := range a.tables {
		if s == streamed {
			continue
		}
		if err := a.hold(ctx, s); err != nil {
			return 0, err
		}
	}
	return streamed, a.index.reserve() // a source alone has held nothing
}

// bestStreamed is the largest source, or one about as large that is sorted by key, as exports often are.
// Its records then lie in memory in the order in which they are listed, which is far quicker to go through.
func (a *aligner) bestStreamed(ctx context.Context) (largest int) {
	const worthSampling = 16 << 20
	for s, t := range a.tables {
		if t.Size() >= a.tables[largest].Size() {
			largest = s
		}
	}
	size := a.tables[largest].Size()
	if size < worthSampling || a.startsSorted(ctx, largest) {
		return largest
	}
	for s, t := range a.tables {
		if s != largest && t.Size() > size-size/16 && a.startsSorted(ctx, s) {
			return s
		}
	}
	return largest
}

// startsSorted reports whether the keys of a source's first rows rise. A fault shows again in the pass.
func (a *aligner) startsSorted(ctx context.Context, source int) (sorted bool) {
	w := a.workers[0]
	_ = a.tables[source].Scan(ctx, 1, func(_, part int, block *table.Block) error {
		var keys [][]byte
		for _, span := range block.Rows[:min(batch, len(block.Rows))] {
			keys = append(keys, w.appendKey(nil, a.views[source][part], block.Row(span)))
		}
		sorted = slices.IsSortedFunc(keys, bytes.Compare)
		return table.ErrStop
	})
	return sorted
}

// hold puts every row of a source in the index.
func (a *aligner) hold(ctx context.Context, source int) error {
	err := a.tables[source].Scan(ctx, len(a.workers), func(worker, part int, block *table.Block) error {
		w, view := a.workers[worker], a.views[source][part]
		w.blockHashes = w.blockHashes[:0]
		for spans := range slices.Chunk(block.Rows, batch) {
			w.hashKeys(view, block, spans)
			w.blockHashes = append(w.blockHashes, w.hashes[:len(spans)]...)
		}
		a.index.hold(&hashedRows{view, *block, w.blockHashes})
		a.progress.Advance(int64(len(block.Data)))
		return nil
	})
	if err != nil {
		return err
	}
	return a.enterHeld(ctx)
}

func (a *aligner) enterHeld(ctx context.Context) error {
	x := a.index
	if err := x.reserve(); err != nil {
		return err
	}
	first := x.entered
	empty := first == 1
	x.entered = len(x.pages)
	return a.each(ctx, len(x.pages)-first, func(w *worker, i int) { x.enter(first+i, empty, w.sameKey) })
}

// stream judges each row of a source whose key is unique and is in the index,
// and adds the others to the index.
func (a *aligner) stream(ctx context.Context, source int) error {
	t := a.tables[source]
	scan := t.Skim
	if a.plan.matching != nil {
		scan = t.Scan // it holds rows back
	}
	for {
		err := scan(ctx, len(a.workers), func(worker, part int, block *table.Block) error {
			a.workers[worker].probe(a.views[source][part], block)
			t.Parts[part].Rows.Release(block)
			a.progress.Advance(int64(len(block.Data)))
			return nil
		})
		if err != nil {
			return err
		}
		if !a.gatherClaims() {
			break
		}
		// Some row was judged before its key proved to be repeated, and may have
		// taken the wrong partner. All such keys are marked now, so once more is enough.
		a.progress.Expect(t.Size())
		for _, w := range a.workers {
			w.tally = newTally(a.plan)
			w.kept = nil
			w.contested = false
		}
	}
	for _, w := range a.workers {
		for i := range w.kept {
			a.index.hold(&w.kept[i])
		}
		w.kept = nil
	}
	return a.enterHeld(ctx)
}

// gatherClaims marks the keys that were streamed as judged, and reports whether any was contested.
func (a *aligner) gatherClaims() bool {
	a.index.judged = a.index.noSlots()
	for _, w := range a.workers {
		w.handInClaims(a.index.judged)
	}
	return slices.ContainsFunc(a.workers, func(w *worker) bool { return w.contested })
}

// sweep judges every key that streaming did not.
func (a *aligner) sweep(ctx context.Context) error {
	const stretch = 4096
	x := a.index
	return a.each(ctx, (len(x.slots)+stretch-1)/stretch, func(w *worker, i int) {
		for first := i * stretch; first < min((i+1)*stretch, len(x.slots)); first += 64 {
			for left := x.unjudged(first); left != 0; left &= left - 1 {
				switch slot := x.slots[first+bits.TrailingZeros64(left)]; {
				case slot == 0:
				case slot&repeated != 0:
					w.judgeRepeated(ctx, ref(slot))
				default:
					w.judge(w.gather(ref(slot)), 0)
				}
			}
		}
	})
}

// each shares n tasks among the workers.
func (a *aligner) each(ctx context.Context, n int, do func(w *worker, i int)) error {
	return parallel.Share(ctx, n, func(_ context.Context, worker, i int) error {
		do(a.workers[worker], i)
		return nil
	})
}
