package formula

import (
	"bytes"
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// requirement is what a row must meet if a condition is to hold for it: that a name
// has one of some values, or else both or either of two other requirements.
type requirement struct {
	name   string
	slot   int
	values []value

	left, right *requirement
	either      bool
}

// requiring notes what an operator asks of a row, given its operands.
func (c *compiler) requiring(n *node, operator string, left, right *node) *node {
	switch operator {
	case "&&", "and":
		n.requires = &requirement{left: left.requires, right: right.requires}
	case "||", "or":
		n.requires = &requirement{left: left.requires, right: right.requires, either: true}
	case "==":
		if left.constant != nil {
			left, right = right, left
		}
		if left.isName && right.constant != nil {
			n.requires = c.oneOf(left, []value{*right.constant})
		}
	case "in":
		if left.isName && right.constant != nil && right.constant.kind == list {
			n.requires = c.oneOf(left, right.constant.items)
		}
	}
	return n
}

func (c *compiler) oneOf(name *node, values []value) *requirement {
	if slices.ContainsFunc(values, func(v value) bool { return v.kind == list }) {
		return nil
	}
	slot := name.passes[0]
	return &requirement{name: c.scope.Names[slot], slot: slot, values: values}
}

// Index finds the rows that a condition may hold for, by the values that it requires with == or in.
// It is for many conditions over the same rows, on one goroutine.
type Index struct {
	rows      int
	byName    map[string][]*valueClass
	evaluator Evaluator
}

// NewIndex returns an index of so many rows. It reads a name's cells when a condition first needs them.
func NewIndex(rows int) *Index { return &Index{rows: rows, byName: map[string][]*valueClass{}} }

// valueClass is the rows in which a name's cells are read alike, and are of one kind.
type valueClass struct {
	classKey
	example table.Cell
	// entries are in order. Each has the hash of a value in its upper half, and the row in its lower.
	entries []uint64
}

type classKey struct {
	reading *table.Reading
	// kind is that of the cells, and compared that of the form in which they compare.
	kind, compared table.Kind
	// unhashed is set if that form depends on what they are compared with.
	unhashed bool
}

// Candidates returns, in order, the rows that a condition does not rule out, unless it requires
// nothing. row gives each as that condition knows it. It fails only if it is cancelled.
func (x *Index) Candidates(ctx context.Context, f *Formula, row func(int) Row) (rows []int, narrowed bool, _ error) {
	runs, narrowed := x.meeting(ctx, f.root.requires, row)
	if err := ctx.Err(); err != nil {
		clear(x.byName) // the last may not be whole
		return nil, false, err
	}
	for _, run := range runs {
		for _, entry := range run {
			rows = append(rows, int(uint32(entry)))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows), narrowed, nil
}

// meeting returns runs of entries that have all the rows which meet a requirement.
func (x *Index) meeting(ctx context.Context, r *requirement, row func(int) Row) (runs [][]uint64, narrowed bool) {
	if r == nil {
		return nil, false
	}
	if r.name != "" {
		for _, class := range x.classesOf(ctx, r, row) {
			for i := range r.values {
				runs = append(runs, x.mayEqual(class, &r.values[i]))
			}
		}
		return runs, true
	}
	left, leftNarrowed := x.meeting(ctx, r.left, row)
	right, rightNarrowed := x.meeting(ctx, r.right, row)
	switch {
	case r.either && leftNarrowed && rightNarrowed:
		return append(left, right...), true
	case r.either:
		return nil, false
	case leftNarrowed && (!rightNarrowed || entriesIn(left) <= entriesIn(right)):
		return left, true
	}
	return right, rightNarrowed
}

func entriesIn(runs [][]uint64) (n int) {
	for _, run := range runs {
		n += len(run)
	}
	return n
}

func (x *Index) classesOf(ctx context.Context, r *requirement, row func(int) Row) []*valueClass {
	classes, known := x.byName[r.name]
	if known {
		return classes
	}
	byKey := map[classKey]*valueClass{}
	var own value
	for at := 0; at < x.rows && ctx.Err() == nil; at++ {
		cell, reading := row(at).Cell(r.slot)
		e := x.fresh()
		e.read(&own, cell, reading, true)
		key := classKey{reading: reading, kind: own.kind, unhashed: true}
		entry := uint64(at)
		if e.err == nil && own.kind != list && !reading.OrPlain().Spelling.HasAffixes() {
			meaning, _ := e.meanings(&own, &blank)
			key.compared = meaning.Kind
			key.unhashed = false
			entry |= hashOf(meaning)
		}
		class := byKey[key]
		if class == nil {
			class = &valueClass{classKey: key, example: cell}
			class.example.Bytes = bytes.Clone(cell.Bytes)
			byKey[key] = class
			classes = append(classes, class)
		}
		class.entries = append(class.entries, entry)
	}
	for _, class := range classes {
		slices.Sort(class.entries)
	}
	x.byName[r.name] = classes
	return classes
}

func hashOf(v table.Value) uint64 { return xxh3.Hash(v.Text) << 32 }

func (x *Index) fresh() *Evaluator {
	x.evaluator.reset()
	return &x.evaluator
}

// mayEqual returns the entries of a class that Evaluator.equal does not surely tell from a constant.
func (x *Index) mayEqual(class *valueClass, wanted *value) []uint64 {
	switch {
	case class.unhashed, class.kind == table.Empty && wanted.kind == table.Empty:
		return class.entries
	case class.kind == table.Empty || wanted.kind == table.Empty:
		return nil
	}
	e := x.fresh()
	_, sought := e.meanings(e.read(new(value), class.example, class.reading, true), wanted)
	// Only beside a date or a boolean may a value be taken for one of another kind.
	converts := func(kind table.Kind) bool { return kind == table.Date || kind == table.Bool }
	switch {
	case sought.Kind == class.compared:
		from, _ := slices.BinarySearch(class.entries, hashOf(sought))
		to, _ := slices.BinarySearch(class.entries, hashOf(sought)|(1<<32-1))
		return class.entries[from:to]
	case converts(sought.Kind) || converts(class.compared):
		return class.entries
	}
	return nil
}
