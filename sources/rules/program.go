package rules

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// program is a run of steps bound to an input. An xslt step ends one, since
// what follows it cannot be bound until it has run.
type program struct {
	input       *table.Table
	slots       []slot
	first, last []column
	stages      []*stage
	marks       map[*gate]int // the slot of each gate's mark
	askers      int           // steps that ask for positions
	notes       []note.Note

	readings    []*table.Reading    // for each slot; nil if computed
	projections []*table.Projection // for each part

	mu      sync.Mutex
	tallies []tally // for each part, of its last complete pass
}

// newProgram checks all the steps' names, and only then reads what they need.
func newProgram(ctx context.Context, input *table.Table, steps []step, partial bool, env *Env) (*program, error) {
	p := &program{input: input, marks: map[*gate]int{}, tallies: make([]tally, len(input.Parts))}
	b := &binder{program: p, ctx: ctx, env: env, partial: partial, needed: make([]bool, len(input.Columns))}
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
	if err := p.layOut(env, b.needed); err != nil {
		return nil, err
	}
	for i, s := range p.stages {
		if s.prepare == nil {
			continue
		}
		if err := s.prepare(func(visit op) error { return p.survey(ctx, i, visit) }); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// layOut finds how to read each slot, and how to split each part's rows into them.
func (p *program) layOut(env *Env, needed []bool) error {
	readings := make([]table.Reading, len(needed))
	for c := range readings {
		if needed[c] {
			var err error
			if readings[c], err = env.reading(p.input, c); err != nil {
				return err
			}
		}
	}
	columns := slices.Repeat([]int{-1}, len(p.slots))
	p.readings = make([]*table.Reading, len(p.slots))
	for i, s := range p.slots {
		if s.from != computed {
			p.readings[i] = &readings[s.from]
			columns[s.from] = s.from
		}
	}
	for _, part := range p.input.Parts {
		p.projections = append(p.projections, part.Project(columns))
	}
	return nil
}

func (p *program) newWorker() *worker {
	return &worker{program: p, visits: make([]int, p.askers), tally: p.newTally()}
}

// chain links the steps before the given one, and then last. If there is a tap,
// it is linked in before each step and before last.
func (p *program) chain(steps int, last op, tap func(step int) link) op {
	next := func(w *worker) error {
		w.tally.counts[steps].in++
		return last(w)
	}
	for i := steps; ; i-- {
		if tap != nil {
			next = tap(i)(next)
		}
		if i == 0 {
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

// survey visits, in order, the rows that a step applies to. A row that visit
// fails on will be rejected by the step itself, so only a fatal error counts.
func (p *program) survey(ctx context.Context, step int, visit op) error {
	probe := stage{applies: p.stages[step].applies, link: func(op) op { return visit }}
	chain := p.chain(step, probe.op(step, func(*worker) error { return nil }), nil)
	return p.walk(ctx, chain, func(*tally) {})
}

// walk takes the rows through a chain in order, and hands over each block's tally.
func (p *program) walk(ctx context.Context, chain op, account func(*tally)) error {
	w := p.newWorker()
	blocks := make([]int, len(p.input.Parts))
	return p.input.Scan(ctx, 1, func(_, part int, block *table.Block) error {
		defer p.input.Parts[part].Rows.Release(block)
		blocks[part]++
		err := w.run(part, blockOrder(p.input.Parts[part], block, blocks[part]), block, chain)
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

// tally accounts for some rows.
type tally struct {
	counts   []count // for each step, and then the output
	rejected []rejection
}

type count struct{ in, filtered, rejected int }

type rejection struct {
	at      position
	place   table.Place
	step    int
	message string
	cells   []table.Cell
}

func (p *program) newTally() tally { return tally{counts: make([]count, len(p.stages)+1)} }

func (t *tally) reset() {
	clear(t.counts)
	t.rejected = nil
}

func (t *tally) add(other *tally) {
	for i, c := range other.counts {
		t.counts[i].in += c.in
		t.counts[i].filtered += c.filtered
		t.counts[i].rejected += c.rejected
	}
	t.rejected = append(t.rejected, other.rejected...)
}

// total returns the tally of all the parts, with the rejected rows in order.
func (p *program) total() tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	total := p.newTally()
	for i := range p.tallies {
		total.add(&p.tallies[i])
	}
	slices.SortStableFunc(total.rejected, func(a, b rejection) int {
		return cmp.Or(a.at.part-b.at.part, a.at.block-b.at.block)
	})
	return total
}
