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
	// rest, if set, takes the place of the input.
	rest *remainder
	// inOrder, if set, is called after each block, in their order.
	inOrder func(*worker) error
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

// pass takes the rows along a route, on all cores, and returns the tally of each part.
func (r route) pass(ctx context.Context, workers *pool) ([]tally, error) {
	p := r.program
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
	rows       table.Rows
	projection *table.Projection
	input      table.Cursor
	groups     []outcomeBlock
	// busy is held, shared, while a block is taken and worked on.
	busy sync.RWMutex

	// taking is held while a block is taken, if they are counted or have turns. last ends the latest turn.
	taking sync.Mutex
	blocks int
	last   chan struct{}

	mu       sync.Mutex
	tally    tally
	err      error
	errBlock int
}

func (r route) cursor(part int, workers *pool) *cursor {
	c := &cursor{route: r, part: part, workers: workers, tally: r.program.newTally()}
	switch {
	case r.from != nil:
		c.groups = r.from.groups.ofPart(part)
		c.tally.add(&r.from.tallies[part])
		return c
	case r.rest != nil:
		c.rows, c.projection = &r.rest.parts[part], r.program.projections[part].all
		c.chain = showAll(c.chain)
		if part == 0 {
			c.tally.add(&r.rest.settled)
		}
	default:
		c.rows, c.projection = r.program.input.Parts[part].Rows, r.program.projections[part].live
	}
	c.input = c.rows.Blocks()
	return c
}

// turn is a worker's place in the order of the blocks. It comes once before is closed, or at once without that.
type turn struct{ before, done chan struct{} }

// enqueue counts the block that a worker is about to take, and gives it a turn if they have them.
func (c *cursor) enqueue(w *worker) {
	c.blocks++
	if c.inOrder != nil {
		w.turn = turn{c.last, make(chan struct{})}
		c.last = w.turn.done
	}
}

// takeTurn waits for a worker's turn, and then hands over its block if that is whole.
func (c *cursor) takeTurn(w *worker, whole bool) error {
	defer close(w.turn.done)
	if w.turn.before != nil {
		<-w.turn.before
	}
	if !whole {
		return nil
	}
	return c.inOrder(w)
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
	c.program.account(c.part, c.tally)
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
			order, more, err = c.take(w, block)
		default:
			order, more, err = c.transform(w, block)
		}
		if err != nil {
			return err
		}
		return w.keepRejected()
	})
	if c.inOrder != nil {
		if late := c.takeTurn(w, more && err == nil); late != nil {
			err = late
		}
	}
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

func (c *cursor) take(w *worker, block *table.Block) (order int, more bool, err error) {
	part := c.program.input.Parts[c.part]
	count := 0
	if part.Separator == "" && c.chain != nil || c.inOrder != nil {
		c.taking.Lock()
		defer c.taking.Unlock()
		c.enqueue(w)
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
	if order, more, err = c.take(w, input); !more || err != nil {
		return order, false, err
	}
	err = w.run(c.part, order, input, c.projection, c.chain)
	c.progress.Advance(int64(len(input.Data)))
	c.rows.Release(input)
	block.Line = input.Line
	w.packer.Take(block)
	return order, true, err
}

// resume is transform for the next block of groups.
func (c *cursor) resume(w *worker, block *table.Block) (order int, more bool, err error) {
	c.taking.Lock()
	at := c.blocks
	c.enqueue(w)
	c.taking.Unlock()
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
	switch watched := &c.program.watched[c.part]; {
	case c.err != nil || c.from != nil || c.chain == nil:
	case c.rest != nil:
		watched.CompareAndSwap(int32(NotEveryRow), int32(AllButTwins))
	default:
		watched.Store(int32(EveryRow))
	}
	return c.err
}
