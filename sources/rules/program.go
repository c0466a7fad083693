package rules

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// program is a run of steps bound to an input. An xslt step ends one, since
// what follows it cannot be bound until it has run.
type program struct {
	input       *table.Table
	steps       []step
	slots       []slot
	first, last []column
	stages      []*stage
	marks       map[*gate]int // the slot of each gate's mark
	askers      int           // steps that ask for positions
	// bookmarks, memos and aboves count those that each worker needs.
	bookmarks, memos, aboves int
	notes                    []note.Note
	progress                 *table.Progress

	// needed marks the input columns whose values are read.
	needed []bool
	// references are the tables that are looked in, with nil for one that is asked in batches.
	references  []*table.Table
	readings    []*table.Reading // for each slot; nil if computed
	projections []projections    // for each part
	// rejectedBytes counts those of the rows that scans have rejected, and rejected has the ones on disk.
	rejectedBytes atomic.Int64
	rejected      scratch.Store
	outcomes      []*outcomes
	// watcher, if set, is shown the rows of each part until watched says that it has seen them all.
	watcher *Watcher
	watched []atomic.Int32

	mu      sync.Mutex
	tallies []tally // for each part, of its last complete pass
}

// projections split a part's rows into slots.
type projections struct {
	// read has only the columns that steps use, and live those of the output too.
	read, live, all *table.Projection
}

// newProgram checks all the steps' names, and only then reads what they need.
func newProgram(ctx context.Context, source Source, steps []step, env *Env) (*program, error) {
	input := source.Table
	p := &program{
		input:    input,
		steps:    steps,
		marks:    map[*gate]int{},
		progress: env.Progress,
		watched:  make([]atomic.Int32, len(input.Parts)),
		tallies:  make([]tally, len(input.Parts)),
	}
	b := &binder{program: p, ctx: ctx, env: env, partial: source.Partial}
	b.needed = make([]bool, len(input.Columns))
	b.touched = make([]bool, len(input.Columns))
	for i, c := range input.Columns {
		b.columns = append(b.columns, column{c.Name, b.newSlot(i, c.Types), i})
	}
	p.first = slices.Clone(b.columns)
	b.blank = b.newSlot(computed, 0)
	for _, s := range steps {
		bind := b.bindStep
		if s.leeway != nil {
			bind = b.bindOptional
		}
		if err := bind(s); err != nil {
			return nil, s.fault(err)
		}
	}
	p.last = b.columns
	if err := b.layOut(source); err != nil {
		return nil, err
	}
	for i, s := range p.stages {
		if s.prepare == nil {
			continue
		}
		if err := s.prepare(i); err != nil {
			p.close()
			return nil, err
		}
	}
	return p, nil
}

func (p *program) close() {
	p.rejected.Close()
	for _, o := range p.outcomes {
		o.disk.Close()
	}
}

// layOut finds how to read each slot, and how to split each part's rows into them.
func (b *binder) layOut(source Source) (err error) {
	spelt := b.spelt()
	if source.Watch != nil {
		if b.watcher, err = source.Watch(spelt); err != nil {
			return err
		}
		for _, c := range b.watcher.Columns {
			b.slots[c].guessed = true
		}
	}
	readings := make([]table.Reading, len(b.needed))
	all := slices.Repeat([]int{-1}, len(b.slots))
	read, live := slices.Clone(all), slices.Clone(all)
	for c := range readings {
		all[c] = c
		if _, isSpelt := slices.BinarySearch(spelt, c); isSpelt || b.touched[c] {
			live[c] = c
		}
		if b.needed[c] || b.touched[c] {
			read[c] = c
		}
		if b.needed[c] {
			if readings[c], err = b.env.reading(b.input, c); err != nil {
				return err
			}
		}
	}
	b.readings = make([]*table.Reading, len(b.slots))
	for i, s := range b.slots {
		if s.from != computed {
			b.readings[i] = &readings[s.from]
		}
		b.slots[i].plain = *b.readings[i].OrPlain() == plain
	}
	for _, part := range b.input.Parts {
		b.projections = append(b.projections, projections{part.Project(read), part.Project(live), part.Project(all)})
	}
	return nil
}

// spelt returns, in order, the input columns whose spelling matters: to a step, or to the output.
func (b *binder) spelt() (columns []int) {
	matters := slices.Clone(b.needed)
	for _, c := range b.last {
		if from := b.slots[c.slot].from; from != computed {
			matters[from] = true
		}
	}
	for c := range matters {
		if matters[c] {
			columns = append(columns, c)
		}
	}
	return columns
}

func (p *program) newWorker() *worker {
	w := &worker{
		program:   p,
		visits:    table.Apart[int](p.askers),
		bookmarks: table.Apart[bookmark](p.bookmarks),
		aboves:    table.Apart[above](p.aboves),
		memos:     make([]memo, p.memos),
	}
	w.tally.counts = table.Apart[count](len(p.stages) + 1)
	w.key = table.Apart[byte](128)[:0]
	w.bytes = table.Apart[byte](128)[:0]
	if p.watcher != nil {
		w.watched, w.see = p.watcher.Columns, p.watcher.See
	}
	return w
}

// chain links the steps before the given one, and then last. If there is a tap,
// it is linked in before each step and before last.
func (p *program) chain(steps int, last op, tap func(step int) link) op {
	return p.chainFrom(0, steps, last, tap)
}

// chainFrom is chain without the steps before first.
func (p *program) chainFrom(first, steps int, last op, tap func(step int) link) op {
	next := func(w *worker) error {
		w.tally.counts[steps].in++
		return last(w)
	}
	for i := steps; ; i-- {
		if tap != nil {
			next = tap(i)(next)
		}
		if i == first {
			return next
		}
		next = p.stages[i-1].op(i-1, next)
	}
}

// op adds the step's condition and its accounts to its filter's work.
func (s *stage) op(index int, next op) op {
	work := next
	if s.link != nil {
		work = s.link(next)
	}
	return func(w *worker) error {
		w.tally.counts[index].in++
		applies := true
		var err error
		if s.applies != nil {
			applies, err = s.applies(w)
		}
		switch {
		case err != nil:
		case applies:
			err = work(w)
		default:
			w.move(s.otherwise)
			err = next(w)
		}
		if err != nil {
			return w.settle(index, err)
		}
		return nil
	}
}

// survey visits, in order, the rows that a step applies to.
func (p *program) survey(ctx context.Context, step int, visit op) error {
	return p.walk(ctx, p.chain(step, p.stages[step].where(visit), nil), func(*tally) {})
}

// walk takes the rows through a chain in order, and hands over each block's tally.
func (p *program) walk(ctx context.Context, chain op, account func(*tally)) error {
	w := p.newWorker()
	blocks := make([]int, len(p.input.Parts))
	return p.input.Scan(ctx, 1, func(_, part int, block *table.Block) error {
		defer p.input.Parts[part].Rows.Release(block)
		blocks[part]++
		order := blockOrder(p.input.Parts[part], block, blocks[part])
		err := w.run(part, order, block, p.projections[part].all, chain)
		if err == nil {
			err = w.keepRejected()
		}
		account(&w.tally)
		w.tally.reset()
		return err
	})
}

// blockOrder returns a number that rises from block to block. Delimited text is
// cut on all cores at once, so its blocks cannot be counted as they are handed
// out; but there each row has a line of its own, which elsewhere it may not.
func blockOrder(part *table.Part, block *table.Block, count int) int {
	if part.Separator == "" || len(block.Rows) == 0 {
		return count
	}
	return block.Line + int(block.Rows[0].Line)
}
