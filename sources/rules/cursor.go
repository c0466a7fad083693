package rules

import (
	"context"
	"math"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// route is the way of a scan through some of a program's steps.
type route struct {
	program *program
	// from, if set, takes the place of the input and the steps up to a group.
	from *shortcut
	// chain is nil if the steps only name columns, and the blocks will do as they are.
	chain op
}

// route returns the shortest way to a step, where last takes over.
func (p *program) route(step int, last op) route {
	r := route{program: p}
	for _, s := range p.stages[:step] {
		if s.shortcut != nil {
			r.from = s.shortcut
		}
	}
	r.chain = p.chainFrom(r.first(), step, last, nil)
	return r
}

// first is the first step that the rows go through.
func (r *route) first() int {
	if r.from == nil {
		return 0
	}
	return r.from.step + 1
}

// pass takes the rows that reach a step to visit, on all cores, and returns the tally of each part.
func (p *program) pass(ctx context.Context, step int, visit op, workers *pool) ([]tally, error) {
	r := p.route(step, visit)
	tallies := make([]tally, len(p.input.Parts))
	if r.from == nil {
		p.progress.Expect(p.input.Size())
	}
	for part := range tallies {
		c := r.cursor(part, workers)
		c.progress = p.progress
		err := parallel.Together(ctx, parallel.Workers(), func(ctx context.Context, _ int) error {
			var block table.Block
			for ctx.Err() == nil {
				if !c.advance(&block) {
					return c.finish()
				}
			}
			return ctx.Err()
		})
		if err != nil {
			// A file that is being rewritten looks malformed; name the real cause.
			if changed := p.input.Verify(); changed != nil {
				return nil, changed
			}
			return nil, err
		}
		tallies[part] = c.tally
	}
	return tallies, nil
}

// pool has the workers that are between blocks.
type pool struct {
	create func() *worker
	mu     sync.Mutex
	idle   []*worker
}

func (p *pool) get() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return p.create()
	}
	w := p.idle[last]
	p.idle = p.idle[:last]
	return w
}

func (p *pool) put(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// cursor takes the blocks of one part along a route. Several goroutines may share it.
type cursor struct {
	route
	part     int
	workers  *pool
	progress *table.Progress
	// Its blocks are those of the input, or else the groups of a shortcut.
	input  table.Cursor
	groups []outcomeBlock
	// busy is held, shared, while a block is taken and worked on.
	busy sync.RWMutex

	mu       sync.Mutex
	blocks   int
	tally    tally
	err      error
	errBlock int
}

func (r route) cursor(part int, workers *pool) *cursor {
	c := &cursor{route: r, part: part, workers: workers, tally: r.program.newTally()}
	if r.from == nil {
		c.input = r.program.input.Parts[part].Rows.Blocks()
	} else {
		c.groups = r.from.groups.ofPart(part)
		c.tally.add(&r.from.tallies[part])
	}
	return c
}

// Next is for a cursor over the program's output, whose accounts it keeps.
func (c *cursor) Next(block *table.Block) (bool, error) {
	for c.advance(block) {
		if len(block.Rows) > 0 {
			return true, nil
		}
	}
	if err := c.finish(); err != nil {
		return false, err
	}
	c.program.mu.Lock()
	defer c.program.mu.Unlock()
	c.program.tallies[c.part] = c.tally
	return false, nil
}

// advance fills block with the output for the next block of input, and reports whether it could.
func (c *cursor) advance(block *table.Block) (more bool) {
	c.busy.RLock()
	defer c.busy.RUnlock()
	if c.failure() != nil {
		return false
	}
	w := c.workers.get()
	defer c.workers.put(w)
	order := 0
	err := parallel.Guard(func() (err error) {
		switch {
		case c.from != nil:
			order, more, err = c.resume(w, block)
		case c.chain == nil:
			order, more, err = c.take(block)
		default:
			order, more, err = c.transform(w, block)
		}
		return err
	})
	if more && c.chain == nil {
		for i := c.first(); i < len(w.tally.counts); i++ {
			w.tally.counts[i].in = len(block.Rows)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if more {
		c.tally.add(&w.tally)
	}
	w.tally.reset()
	if err != nil && (c.err == nil || order < c.errBlock) {
		c.err, c.errBlock = err, order
	}
	return more && err == nil
}

func (c *cursor) failure() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

func (c *cursor) take(block *table.Block) (order int, more bool, err error) {
	part := c.program.input.Parts[c.part]
	count := 0
	if part.Separator == "" && c.chain != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.blocks++
		count = c.blocks
	}
	if more, err = c.input.Next(block); err != nil {
		return math.MaxInt, false, err // a failure in an earlier block comes first
	}
	return blockOrder(part, block, count), more, nil
}

// transform fills block with what the chain makes of the next block of input.
func (c *cursor) transform(w *worker, block *table.Block) (order int, more bool, err error) {
	input := &w.input
	if order, more, err = c.take(input); !more || err != nil {
		return order, false, err
	}
	err = w.run(c.part, order, input, c.program.projections[c.part].live, c.chain)
	c.progress.Advance(int64(len(input.Data)))
	c.program.input.Parts[c.part].Rows.Release(input)
	block.Line = input.Line
	w.packer.Take(block)
	return order, true, err
}

// resume is transform for the next block of groups.
func (c *cursor) resume(w *worker, block *table.Block) (order int, more bool, err error) {
	c.mu.Lock()
	at := c.blocks
	c.blocks++
	c.mu.Unlock()
	if at >= len(c.groups) {
		return 0, false, nil
	}
	groups := &c.groups[at]
	c.from.groups.use(groups)
	block.Line = 0
	if c.chain == nil {
		block.Data = groups.Data
		block.Rows = append(block.Rows[:0], groups.Rows...)
	} else {
		err = w.resume(groups, c.from.slots, c.chain)
		w.packer.Take(block)
	}
	return groups.id.order(), true, err
}

// finish waits for the blocks that others are working on. Then the accounts are
// complete, or the failure is the first in the file, however the cores raced.
func (c *cursor) finish() error {
	c.busy.Lock()
	defer c.busy.Unlock()
	if c.err == nil && c.from == nil && c.chain != nil {
		c.program.watched[c.part].Store(true)
	}
	return c.err
}
