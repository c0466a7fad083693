package rules

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
)

// A step that must bring together the rows with one key makes a short record of each, on all
// cores. While its table of keys fits in memory, it takes those block by block, in order.
//
// Otherwise it starts again, and works in three stages, each on all cores. A pass cuts the records
// into partitions, by the hash of their key. Each partition is then worked through in the order of
// its rows, with a table that fits a core's cache. What that says about each row is put back in
// order, as outcomes. Whatever does not fit in memory is in temporary files.

const (
	// partitionBytes is how much input makes a partition.
	partitionBytes = 2 << 20
	mostPartitions = 512
	// mostRecordBytes is how much the rows of one block may be multiplied to, before partitions take over.
	mostRecordBytes = 16 << 20
)

// partitioning is the work of one step.
type partitioning struct {
	program *program
	count   int
	// size is that of the input.
	size  int64
	spill spill
}

// seed keeps any file from being made to collide. The groups of all sources share it.
var seed = rand.Uint64()

// cores is held by the step that is at work on several partitions. It uses every core, so
// another beside it would gain nothing, and would need as much memory again.
var cores = make(chan struct{}, 1)

// partition has do work on keys that take up to so many bytes of input.
func (p *program) partition(ctx context.Context, size int64, do func(*partitioning) error) error {
	g := &partitioning{
		program: p,
		count:   min(max(1, int(size/partitionBytes), scratch.Shares(64*size)), mostPartitions),
		size:    size,
		spill:   spill{always: scratch.Shares(4*max(size, p.input.Size())) > 1},
	}
	defer g.spill.close()
	if g.count > 1 {
		select {
		case cores <- struct{}{}:
			defer func() { <-cores }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return do(g)
}

// keep returns the records that a step adds to a stream in order, as outcomes.
func (p *program) keep(ctx context.Context, add func(*writer, *stream) error) (*outcomes, error) {
	g := &partitioning{program: p}
	defer g.spill.close()
	out := &writer{spill: &g.spill}
	streams := make([]stream, 1)
	if err := add(out, &streams[0]); err != nil {
		return nil, err
	}
	out.finish(&streams[0])
	if out.err != nil {
		return nil, out.err
	}
	return g.gather(ctx, streams)
}

// cutter is one goroutine's share of cutting.
type cutter struct {
	writer
	streams []stream // by partition
	// records are those of its block, if there are no partitions.
	records []byte
}

// open returns the start of a record. Append its key and then the rest, and close it.
func (c *cutter) open() []byte {
	const usualRoom = 256 // so that the parts of a key can be moved without a call
	return slices.Grow(c.records, usualRoom)[:len(c.records)+keyedHeader]
}

// close keeps a record, or sends it to its partition. Its key ended at some length.
func (c *cutter) close(from origin, opened []byte, keyEnd int) error {
	start := len(c.records)
	record, key := opened[start:], opened[start+keyedHeader:keyEnd]
	hash := xxh3.HashSeed(key, seed)
	binary.LittleEndian.PutUint64(record[recordHeader:], uint64(len(key))|uint64(slots.Hash(hash))<<32)
	if c.streams == nil {
		putHeader(record, from)
		c.records = opened
		if len(opened) > mostRecordBytes {
			return fatal{errOutgrown}
		}
		return nil
	}
	c.records = opened[:0]
	c.writer.add(&c.streams[uint64(uint32(hash))*uint64(len(c.streams))>>32], from, record[recordHeader:])
	if c.err != nil {
		return fatal{c.err}
	}
	return nil
}

// add is open and close for a record that is only a key.
func (c *cutter) add(from origin, key []byte) error {
	record := append(c.open(), key...)
	return c.close(from, record, len(record))
}

// recorder makes the records of the rows that reach a step.
type recorder struct {
	program *program
	step    int
	record  op
	// watches are the slots that record watches by itself.
	watches []int
}

func (r *recorder) newWorker(c *cutter) *worker {
	w := r.program.newWorker()
	w.cutter = c
	w.leaveToStep(r.step, r.watches)
	return w
}

var errOutgrown = errors.New("the keys do not fit in memory")

// inOrder passes the records of each block to take, which enters them in some keys. It returns
// the tally of each part for the steps before, or fails with errOutgrown.
func (r *recorder) inOrder(ctx context.Context, keys *keySet, take func(blockID, run)) ([]tally, error) {
	if scratch.Short() {
		return nil, errOutgrown
	}
	way := r.program.route(r.step, r.record)
	way.inOrder = func(w *worker) error {
		take(w.at.blockID(), w.cutter.records)
		w.cutter.records = w.cutter.records[:0]
		if scratch.Short() || len(keys.chunks) > mostChunks {
			return errOutgrown
		}
		return nil
	}
	return way.pass(ctx, &pool{create: func() *worker { return r.newWorker(&table.Apart[cutter](1)[0]) }})
}

// partitions are the records of some rows.
type partitions struct {
	*partitioning
	cutters []*cutter
	// tallies account, for each part, for the steps before.
	tallies []tally
}

// cut sends some records to their partitions.
func (g *partitioning) cut(ctx context.Context, r *recorder) (*partitions, error) {
	cut := &partitions{partitioning: g}
	var mu sync.Mutex
	workers := &pool{create: func() *worker {
		w := r.newWorker(&cutter{writer: writer{spill: &g.spill}, streams: make([]stream, g.count)})
		mu.Lock()
		defer mu.Unlock()
		cut.cutters = append(cut.cutters, w.cutter)
		return w
	}}
	var err error
	cut.tallies, err = r.program.route(r.step, r.record).pass(ctx, workers)
	for _, c := range cut.cutters {
		for i := range c.streams {
			c.finish(&c.streams[i])
		}
		if err == nil {
			err = c.err
		}
	}
	return cut, err
}

// each visits the records of one partition, block by block, in the order of their rows.
func (p *partitions) each(ctx context.Context, partition int, visit func(blockID, run)) error {
	streams := make([]*stream, len(p.cutters))
	for i, c := range p.cutters {
		streams[i] = &c.streams[partition]
	}
	m, err := p.spill.merge(streams)
	var records run
	for err == nil {
		var block blockID
		if block, records, err = m.take(records[:0]); block == noBlock {
			break
		}
		visit(block, records)
		err = ctx.Err()
	}
	return err
}

// work does a task for each partition. start is called once on each goroutine, with its writer.
func (g *partitioning) work(ctx context.Context, start func(*writer) func(partition int) error) error {
	writers := make([]*writer, parallel.Workers())
	tasks := make([]func(int) error, len(writers))
	share := g.size / int64(g.count) / 2
	g.program.progress.Expect(share * int64(g.count))
	return parallel.Share(ctx, g.count, func(_ context.Context, worker, partition int) error {
		if writers[worker] == nil {
			writers[worker] = &writer{spill: &g.spill}
			tasks[worker] = start(writers[worker])
		}
		if err := tasks[worker](partition); err != nil {
			return err
		}
		g.program.progress.Advance(share)
		return writers[worker].err
	})
}
