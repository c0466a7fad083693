package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// A row is an array of slots, the input's cells first. A step never changes a
// slot that another filled: it fills new ones, and points names at them. So
// renaming costs nothing, and a row can go down the pipeline twice without a copy.
type slot struct {
	// from is the input column whose spelling its cells are in, or computed.
	from  int
	types table.TypeSet
	// plain is set if its cells have the plain reading, and guessed if they are the input's and are watched.
	plain, guessed bool
}

const computed = -1

// column is a name for a slot. Its id stays the same when it is renamed or set.
type column struct {
	name     string
	slot, id int
}

// op does the rest of the pipeline's work on a worker's row.
type op func(*worker) error

// link returns a step's op, given what follows it. That op calls next once for
// each row that it yields, or returns errFiltered, a fatal error, or any other
// error to reject the row.
type link func(next op) op

// each is the link of a step that yields the row it is given, unless it fails.
func each(do op) link {
	return func(next op) op {
		return func(w *worker) error {
			if err := do(w); err != nil {
				return err
			}
			return next(w)
		}
	}
}

// move copies a cell between slots.
type move struct{ from, to int }

// stage is a step that has been bound to columns.
type stage struct {
	Step
	link link
	// applies is nil if the step is for every row. For other rows, otherwise
	// fills the slots that the step would have.
	applies   func(*worker) (bool, error)
	otherwise []move
	// prepare, if set, runs once before any scan, and is told which step it is.
	prepare       func(step int) error
	shortcut      *shortcut
	before, after []column
}

// works reports whether the step does more than name columns.
func (s *stage) works() bool { return s.link != nil || s.applies != nil }

// where returns an op that passes visit the rows that the step applies to. A row
// whose condition fails will be rejected by the step itself.
func (s *stage) where(visit op) op {
	if s.applies == nil {
		return visit
	}
	return func(w *worker) error {
		if applies, _ := s.applies(w); applies {
			return visit(w)
		}
		return nil
	}
}

// binder binds the steps of one program.
type binder struct {
	*program
	ctx context.Context
	env *Env
	// partial makes any name that the input lacks an empty column.
	partial bool
	// named has the folded names that steps gave. No nested field belongs to those.
	named   []string
	columns []column
	stage   *stage
	blank   int // a slot that nothing fills
	// touched marks the input columns whose cells are looked at or copied.
	touched []bool
}

func (b *binder) bindStep(s step) error {
	b.stage = &stage{Step: s.Step}
	if err := b.bindCondition(s); err != nil {
		return err
	}
	b.stage.before = slices.Clone(b.columns)
	var err error
	if b.stage.link, err = s.filter.bind(b); err != nil {
		return err
	}
	if len(b.columns) > table.MaxColumns {
		return table.ErrTooManyColumns
	}
	b.stage.after = slices.Clone(b.columns)
	b.stages = append(b.stages, b.stage)
	return nil
}

func (b *binder) bindCondition(s step) error {
	when, err := b.compile(s.when)
	mark, gated := b.marks[s.within]
	if when != nil || gated {
		b.stage.applies = func(w *worker) (bool, error) {
			if gated && !w.marked(mark) {
				return false, nil
			}
			return w.test(when)
		}
	}
	return err
}

func (b *binder) conditional() bool { return b.stage.applies != nil }

func (b *binder) newSlot(from int, types table.TypeSet) int {
	b.slots = append(b.slots, slot{from: from, types: types})
	return len(b.slots) - 1
}

func names(columns []column) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.name
	}
	return all
}

func slotsOf(columns []column) []int {
	slots := make([]int, len(columns))
	for i, c := range columns {
		slots[i] = c.slot
	}
	return slots
}

// position returns where the column of a name is, or -1.
func (b *binder) position(name string) int { return table.FindName(names(b.columns), name) }

// find returns where a column is that must be there.
func (b *binder) find(name string) (int, error) {
	if at := b.position(name); at >= 0 {
		return at, nil
	}
	if !b.partial {
		known := names(b.columns)
		err := fmt.Errorf("there is no column %s at this step; %s", words.Quote(name), words.Suggest(name, known))
		return 0, optional.Lacking(err, name, known)
	}
	slot := b.newSlot(computed, 0)
	b.columns = append(b.columns, column{name, slot, slot})
	return len(b.columns) - 1, nil
}

// findAll returns the columns that some names stand for, each once. A name that
// no column has may hold *, or be that of an element with fields.
func (b *binder) findAll(wanted []string) ([]column, error) {
	var found []column
	for _, name := range wanted {
		matches := b.matching(name)
		if len(matches) == 0 {
			at, err := b.find(name)
			if err != nil {
				return nil, err
			}
			matches = b.columns[at : at+1]
		}
		found = append(found, without(matches, found)...)
	}
	return found, nil
}

func (b *binder) matching(name string) (matches []column) {
	if at := b.position(name); at >= 0 && slices.Contains(b.named, table.FoldName(name)) {
		return []column{b.columns[at]}
	}
	for _, at := range standsFor(name, names(b.columns)) {
		matches = append(matches, b.columns[at])
	}
	return matches
}

func without(columns, unwanted []column) []column {
	skip := make(map[int]bool, len(unwanted))
	for _, c := range unwanted {
		skip[c.id] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return skip[c.id] })
}

// write returns a new slot for the column of a name, which is added if it is new.
// Cells that the step does not apply to keep their spelling, so then from is only a wish.
func (b *binder) write(name string, from int, types table.TypeSet) int {
	at := b.position(name)
	if at < 0 {
		at = len(b.columns)
		b.columns = append(b.columns, column{name, b.blank, len(b.slots)})
		b.named = append(b.named, table.FoldName(name))
	}
	return b.rewrite(&b.columns[at], from, types)
}

func (b *binder) rewrite(c *column, from int, types table.TypeSet) int {
	old := c.slot
	b.touch(old)
	if b.conditional() && old != b.blank {
		from = b.slots[old].from
		types |= b.types(old)
	}
	c.slot = b.newSlot(from, types)
	b.stage.otherwise = append(b.stage.otherwise, move{old, c.slot})
	return c.slot
}

// types returns the types of a slot's cells, for a column that will have others too.
func (b *binder) types(slot int) table.TypeSet {
	if types := b.slots[slot].types; types != 0 {
		return types
	}
	return table.TypeSet(0).With(table.Untyped)
}

// remove drops columns. Under a condition other rows still need them, so they
// stay, and it returns the moves that empty them.
func (b *binder) remove(columns []column) []move {
	if !b.conditional() {
		b.columns = without(b.columns, columns)
		return nil
	}
	var moves []move
	for _, c := range columns {
		moves = append(moves, move{b.blank, b.rewrite(b.column(c.id), computed, 0)})
	}
	return moves
}

func (b *binder) column(id int) *column {
	return &b.columns[slices.IndexFunc(b.columns, func(c column) bool { return c.id == id })]
}

// moving is the link of a step that only moves cells.
func moving(moves []move) link {
	if len(moves) == 0 {
		return nil
	}
	return each(func(w *worker) error {
		w.move(moves)
		return nil
	})
}

// need notes that the values in a slot are read, and not only passed on.
func (b *binder) need(slot int) {
	if from := b.slots[slot].from; from != computed {
		b.needed[from] = true
	}
}

// touch notes that the cells in a slot are used, if not for their values.
func (b *binder) touch(slot int) {
	if from := b.slots[slot].from; from != computed {
		b.touched[from] = true
	}
}

// transfer notes that cells go from one slot to another, which may be spelt differently.
func (b *binder) transfer(from, to int) {
	if b.slots[from].from != b.slots[to].from {
		b.need(from)
	}
}
