package rules

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// A step that must bring together the rows with one key works in three stages, each on all
// cores. A pass cuts a short record of each row into partitions, by the hash of its key. Each
// partition is then worked through in the order of its rows, with a table that fits a core's
// cache. What that says about each row is put back in order, as outcomes. Whatever does not
// fit in memory is in temporary files.

const (
	// partitionBytes is how much input makes a partition.
	partitionBytes = 2 << 20
	mostPartitions = 512
)

// partitioning is the work of one step.
type partitioning struct {
	program *program
	count   int
	seed    uint64 // so that no file can be made to collide
	// size is that of the input.
	size  int64
	spill spill
}

// turn is held by the step that is at work on several partitions. It uses every core, so
// another beside it would gain nothing, and would need as much memory again.
var turn = make(chan struct{}, 1)

// partition has do work on keys that take up to so many bytes of input.
func (p *program) partition(ctx context.Context, size int64, do func(*partitioning) error) error {
	g := &partitioning{
		program: p,
		count:   min(max(1, int(size/partitionBytes), scratch.Shares(64*size)), mostPartitions),
		seed:    rand.Uint64(),
		size:    size,
		spill:   spill{always: scratch.Shares(4*max(size, p.input.Size())) > 1},
	}
	defer g.spill.close()
	if g.count > 1 {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return do(g)
}

// cutter is one goroutine's share of cutting.
type cutter struct {
	writer
	seed    uint64
	streams []stream // by partition
}

// add sends a record, which starts with its sized key, to that key's partition.
func (c *cutter) add(from origin, key, record []byte) error {
	partition := xxh3.HashSeed(key, c.seed) >> 32 * uint64(len(c.streams)) >> 32
	c.writer.add(&c.streams[partition], from, record)
	if c.err != nil {
		return fatal{c.err}
	}
	return nil
}

// partitions are the records of some rows.
type partitions struct {
	*partitioning
	cutters []*cutter
	// tallies account, for each part, for the steps before.
	tallies []tally
}

// cut passes the rows that reach a step of a program to visit, whose worker has a cutter.
func (g *partitioning) cut(ctx context.Context, p *program, step int, visit op) (*partitions, error) {
	cut := &partitions{partitioning: g}
	var mu sync.Mutex
	workers := &pool{create: func() *worker {
		w := p.newWorker()
		w.cutter = &cutter{writer: writer{spill: &g.spill}, seed: g.seed, streams: make([]stream, g.count)}
		mu.Lock()
		defer mu.Unlock()
		cut.cutters = append(cut.cutters, w.cutter)
		return w
	}}
	var err error
	cut.tallies, err = p.pass(ctx, step, visit, workers)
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

// each visits the records of one partition, in the order of their rows.
func (p *partitions) each(ctx context.Context, partition int, visit func(from origin, record []byte)) error {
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
		for rest := records; len(rest) > 0; {
			var from origin
			var record []byte
			from, record, rest = rest.next(block)
			visit(from, record)
		}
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
