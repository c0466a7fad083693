// Package formula is the expression language of rules, verdicts, suppressions
// and filters.
//
// The grammar and the parser are expr's. Its numbers are floats, so its tree is
// compiled here into closures over exact decimals, and its machine is never run.
// Nothing but the functions declared in this package can be called.
package formula

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Syntax is a formula that is sound but for its names, which Compile checks.
type Syntax struct {
	text  string
	runes []rune
	tree  ast.Node
	names []string
}

// Parse reads a formula that gives a value.
func Parse(text string) (*Syntax, error) { return parse(text, anything) }

// ParseCondition reads a formula that is true or false.
func ParseCondition(text string) (*Syntax, error) { return parse(text, condition) }

func parse(text string, gives parameter) (*Syntax, error) {
	s := &Syntax{text: text, runes: []rune(text)}
	var err error
	if s.tree, err = parseTree(text); err != nil {
		return nil, s.fault(err)
	}
	// Compiling against whatever names it mentions finds every other fault now.
	c := &compiler{syntax: s, open: true}
	root, err := c.compile(s.tree)
	if err == nil {
		err = gives.admit(root)
	}
	if err != nil {
		return nil, s.fault(err)
	}
	s.names = c.scope.Names
	return s, nil
}

func (s *Syntax) fault(err error) error {
	return fmt.Errorf("formula %s: %w", words.Quote(s.text), err)
}

// String returns the formula as it was typed.
func (s *Syntax) String() string { return s.text }

// Names returns the names that the formula mentions, as it spells them.
func (s *Syntax) Names() []string { return s.names }

// Scope is what a formula can see.
type Scope struct {
	// Names gives each slot its name. A source's row is one name for each of
	// its columns, such as "beta.invoice".
	Names    []string
	Calendar Calendar
	// Respell, if set, may correct or refuse quoted text that ==, != or in
	// matches against one of the names.
	Respell func(name, text string) (string, error)
}

// Formula is a compiled formula. Any number of goroutines may share it.
type Formula struct {
	syntax    *Syntax
	root      *node
	calendar  Calendar
	slots     []int
	registers int
	// written is the result, if that is the same for every row.
	written *table.Cell
	filled  bool
}

// Compile resolves the formula's names to slots.
func (s *Syntax) Compile(scope Scope) (*Formula, error) {
	c := &compiler{syntax: s, scope: scope}
	root, err := c.compile(s.tree)
	if err != nil {
		return nil, s.fault(err)
	}
	slices.Sort(c.slots)
	f := &Formula{
		syntax:    s,
		root:      root,
		calendar:  scope.Calendar,
		slots:     slices.Compact(c.slots),
		registers: c.registers,
	}
	if root.constant != nil {
		if cell, _, err := new(Evaluator).Cell(f, nil); err == nil {
			f.written = &cell
			f.filled = !cell.Blank()
		}
	}
	return f, nil
}

// Filled reports whether the formula gives the same for every row, and that is not blank.
func (f *Formula) Filled() bool { return f.filled }

// Slots returns the slots that the formula may ask a Row for.
func (f *Formula) Slots() []int { return f.slots }

// Copies reports whether the formula is nothing but a name, and gives its slot.
func (f *Formula) Copies() (slot int, ok bool) {
	if !f.root.isName {
		return 0, false
	}
	return f.slots[0], true
}

// Types returns the types that its results may have, given those of the slots.
func (f *Formula) Types(of func(slot int) table.TypeSet) table.TypeSet {
	types := f.root.makes
	for _, slot := range f.root.passes {
		types |= of(slot)
	}
	return types
}

// Row supplies the cells that a formula asks for.
type Row interface {
	// Cell returns the cell in a slot and how to read it. A nil Reading is the plain one.
	Cell(slot int) (table.Cell, *table.Reading)
}

// Evaluator evaluates formulas on one goroutine. The zero Evaluator is ready to
// use, and what it returns is valid until its next call.
type Evaluator struct {
	formula *Formula
	row     Row
	// Each node leaves its result in its own register, so values are not copied.
	registers []value
	arguments []*value
	item      *value // what # stands for
	parser    table.Parser
	buf       []byte
	spent     int
	// err is the first failure. After it nodes give blanks, so none need check.
	err error
}

// Test reports whether a condition holds for a row.
func (e *Evaluator) Test(f *Formula, row Row) (bool, error) {
	holds := e.truth(e.run(f, row))
	if e.err == nil {
		return holds, nil
	}
	return false, f.syntax.fault(e.err)
}

// Cell returns a formula's result for a row. If that is one of the row's cells,
// it is as written and comes with the Reading that the row gave. Otherwise it is
// typed, in the plain spelling, and the Reading is nil.
func (e *Evaluator) Cell(f *Formula, row Row) (table.Cell, *table.Reading, error) {
	if f.root.isName {
		cell, reading := row.Cell(f.slots[0])
		return cell, reading, nil
	}
	if v := f.root.constant; v != nil && f.written != nil {
		return *f.written, v.reading, nil
	}
	if f.root.quick != nil {
		if units, scale, ok := f.root.quick(row); ok {
			e.buf = table.AppendUnits(e.buf[:0], units, scale)
			return table.Cell{Bytes: e.buf, Type: table.TypeNumber}, nil, nil
		}
	}
	v := e.run(f, row)
	cell := e.cell(v)
	if e.err == nil {
		return cell, v.reading, nil
	}
	return table.Cell{}, nil, f.syntax.fault(e.err)
}

func (e *Evaluator) run(f *Formula, row Row) *value {
	e.formula = f
	e.row = row
	e.reset()
	e.reserve(f.registers)
	return f.root.eval(e)
}

func (e *Evaluator) reset() {
	e.buf = e.buf[:0]
	e.spent = 0
	e.err = nil
	e.parser.Reset()
}

func (e *Evaluator) reserve(registers int) {
	if len(e.registers) < registers {
		e.registers = make([]value, 2*registers)
		e.arguments = make([]*value, 2*registers)
	}
}

// fail records a failure, and returns a blank to carry on with.
func (e *Evaluator) fail(err error) *value {
	if e.err == nil {
		e.err = err
	}
	return &blank
}

func (e *Evaluator) failf(format string, args ...any) *value {
	if e.err != nil {
		return &blank
	}
	return e.fail(fmt.Errorf(format, args...))
}

// budget bounds one evaluation, in bytes read or made. Whatever costs more than
// a constant spends from it first, which bounds both time and memory.
const budget = 256 << 20

// spend reports whether the evaluation may go on to do so much work.
func (e *Evaluator) spend(work int) bool {
	e.spent += work
	if e.spent > budget {
		e.failf("it handles more than the limit of %d MiB for one row; simplify it", budget>>20)
	}
	return e.err == nil
}
