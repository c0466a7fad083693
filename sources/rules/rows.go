package rules

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// output returns the program's rows as a table.
func (p *program) output() *table.Table {
	t := &table.Table{Workbook: p.input.Workbook, KeepsNull: p.input.KeepsNull}
	t.Notes = slices.Concat(p.input.Notes, p.notes)
	t.Tells = p.input.Tells
	t.Outside = p.input.Outside
	for _, c := range p.last {
		column := table.Column{Name: c.name, Types: p.slots[c.slot].types}
		if from := p.slots[c.slot].from; from != computed {
			column.Reading = p.input.Columns[from].Reading
			column.Group = p.input.Columns[from].Group
			column.Key = p.input.Columns[from].Key
		}
		t.Columns = append(t.Columns, column)
	}
	var chain op
	if slices.ContainsFunc(p.stages, func(s *stage) bool { return s.link != nil || s.applies != nil }) {
		chain = p.chain(len(p.stages), p.pack, nil)
	}
	for i, in := range p.input.Parts {
		part := &table.Part{Origin: in.Origin, Rows: &rows{in.Rows, p, i, chain}, Fields: make([]int, len(p.last))}
		for field, c := range p.last {
			switch {
			case chain != nil:
				part.Fields[field] = field
			case c.slot < len(in.Fields):
				part.Fields[field] = in.Fields[c.slot]
			default:
				part.Fields[field] = -1
			}
		}
		if chain == nil {
			part.Separator = in.Separator
		}
		part.Layout = in.Layout
		part.SetHeadings(p.headingsOf(in), t.Parts)
		t.Parts = append(t.Parts, part)
	}
	return t
}

// headingsOf returns those of an input's part, for the output's columns. Each keeps the place that it has in
// the source. One that was renamed has no header to compare, and one that was set no declared type.
func (p *program) headingsOf(in *table.Part) []table.Heading {
	headings := make([]table.Heading, len(p.last))
	for i, c := range p.last {
		if c.id >= len(p.input.Columns) {
			continue
		}
		heading := in.Layout.Heading(c.id)
		if c.name != p.input.Columns[c.id].Name {
			heading.Text = ""
		}
		if c.slot != c.id {
			heading.Type = table.DeclaredType{}
		}
		headings[i] = heading
	}
	return headings
}

func (p *program) pack(w *worker) error {
	if err := w.packer.Add(w.span.Line, w.gather(p.last)); err != nil {
		return fatal{fmt.Errorf("%s: after the rules, %w", w.place(), err)}
	}
	return nil
}

// rows are one part of a program's output. Its size is the input's, since its
// own is not known before a scan.
type rows struct {
	table.Rows
	program *program
	part    int
	// chain is nil if the steps only name columns, and the input's blocks will do.
	chain op
}

// Release leaves a block of its own making to the garbage collector, which keeps
// the bytes valid for whoever still holds them.
func (r *rows) Release(block *table.Block) {
	if r.chain == nil {
		r.Rows.Release(block)
	}
}

func (r *rows) Blocks() table.Cursor {
	return &cursor{rows: r, input: r.Rows.Blocks(), tally: r.program.newTally()}
}

type cursor struct {
	*rows
	input table.Cursor
	// busy is held, shared, while a block is taken and worked on.
	busy sync.RWMutex

	mu       sync.Mutex
	blocks   int
	idle     []*worker
	tally    tally
	err      error
	errBlock int
}

func (c *cursor) Next(block *table.Block) (bool, error) {
	for {
		more := c.advance(block)
		if more && len(block.Rows) > 0 {
			return true, nil
		}
		if !more {
			return false, c.finish()
		}
	}
}

// advance fills block with the output for the next block of input, and reports whether it could.
func (c *cursor) advance(block *table.Block) (more bool) {
	c.busy.RLock()
	defer c.busy.RUnlock()
	w := c.idleWorker()
	if w == nil {
		return false
	}
	order := 0
	err := parallel.Guard(func() (err error) {
		order, more, err = c.take(block)
		if !more || err != nil {
			return err
		}
		return c.transform(w, order, block)
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tally.add(&w.tally)
	w.tally.reset()
	c.idle = append(c.idle, w)
	if err != nil && (c.err == nil || order < c.errBlock) {
		c.err, c.errBlock = err, order
	}
	return more && err == nil
}

// idleWorker returns a worker, or nil if the pass has failed.
func (c *cursor) idleWorker() *worker {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.idle) - 1
	switch {
	case c.err != nil:
		return nil
	case last < 0:
		return c.program.newWorker()
	}
	w := c.idle[last]
	c.idle = c.idle[:last]
	return w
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

func (c *cursor) transform(w *worker, order int, block *table.Block) error {
	if c.chain == nil {
		for i := range w.tally.counts {
			w.tally.counts[i].in = len(block.Rows)
		}
		return nil
	}
	err := w.run(c.part, order, block, c.chain)
	c.Rows.Release(block)
	w.packer.Take(block)
	return err
}

// finish waits for the blocks that others are working on. Then the accounts are
// complete, or the failure is the first in the file, however the cores raced.
func (c *cursor) finish() error {
	c.busy.Lock()
	defer c.busy.Unlock()
	if c.err == nil {
		c.program.mu.Lock()
		defer c.program.mu.Unlock()
		c.program.tallies[c.part] = c.tally
	}
	return c.err
}
