package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// evaluation gives the value of a part of a formula. The caller must not change it.
type evaluation func(*Evaluator) *value

// node is a compiled part of a formula.
type node struct {
	eval evaluation
	// quick is set if it can be had without values, for the usual cells.
	quick quick
	// makes are the types of the values that it computes, and passes the slots
	// whose cells it may hand on. It is open if it may give anything at all.
	makes    table.TypeSet
	passes   []int
	open     bool
	constant *value
	isName   bool
	// dividend and divisor are set on a division, which round can do faster.
	dividend, divisor *node
	// requires is set on a condition that may tell an Index something.
	requires *requirement
}

// The types that nodes make.
const (
	makesText   = table.TypeSet(1 << table.TypeText)
	makesNumber = table.TypeSet(1 << table.TypeNumber)
	makesDate   = table.TypeSet(1 << table.TypeDate)
	makesBool   = table.TypeSet(1 << table.TypeBool)
	makesList   = table.TypeSet(1 << table.TypeList)
)

// only reports whether all the values of a node but blanks have one type.
func (n *node) only(types table.TypeSet) bool { return !n.open && n.makes == types }

// include notes that n may give whatever the others give.
func (n *node) include(others ...*node) *node {
	for _, other := range others {
		n.makes |= other.makes
		n.passes = append(n.passes, other.passes...)
		n.open = n.open || other.open
	}
	return n
}

func constant(v value, makes table.TypeSet) *node {
	return &node{eval: func(*Evaluator) *value { return &v }, quick: quickConstant(&v), constant: &v, makes: makes}
}

const maxNodes = 10_000

type compiler struct {
	syntax *Syntax
	scope  Scope
	// open makes every name known, by adding it to the scope.
	open      bool
	slots     []int
	registers int
	nodes     int
	// matched is the name that the text being compiled is matched against, if any.
	matched string
	// varying counts the parts so far that differ from row to row or run to run.
	varying int
	// constants evaluates the parts that do not. It is never reset, so they stay
	// valid and share one budget.
	constants Evaluator
}

// register reserves a run of registers, and returns the first.
func (c *compiler) register(n int) int {
	c.registers += n
	return c.registers - n
}

func (c *compiler) compile(tree ast.Node) (*node, error) {
	// The tree shares the middle of a < b < c, so its own size is no bound.
	c.nodes++
	if c.nodes > maxNodes {
		return nil, errTooComplex
	}
	varying := c.varying
	n, err := c.translate(tree)
	if err != nil || n.constant != nil || c.varying > varying {
		return n, err
	}
	c.constants.reserve(c.registers)
	return constant(*n.eval(&c.constants), 0).include(n), c.constants.err
}

func (c *compiler) compileAll(trees ...ast.Node) ([]*node, error) {
	nodes := make([]*node, len(trees))
	for i, tree := range trees {
		var err error
		if nodes[i], err = c.compile(tree); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (c *compiler) translate(tree ast.Node) (*node, error) {
	if name, ok := c.dotted(tree); ok {
		return c.name(name, c.syntax.typed(tree) == name)
	}
	switch tree := tree.(type) {
	case *ast.IntegerNode:
		return c.number(c.syntax.typed(tree))
	case *ast.StringNode:
		return c.quotedText(c.syntax.word(tree))
	case *ast.UnaryNode:
		return c.unary(tree)
	case *ast.BinaryNode:
		return c.binary(tree)
	case *ast.ConditionalNode:
		return c.call("if", tree.Cond, tree.Exp1, tree.Exp2)
	case *ast.ArrayNode:
		return c.call("list", tree.Nodes...)
	case *ast.BuiltinNode:
		return c.call(tree.Name, tree.Arguments...)
	case *ast.CallNode:
		if _, named := tree.Callee.(*ast.IdentifierNode); named {
			return c.call(c.syntax.word(tree.Callee), tree.Arguments...)
		}
		return nil, errors.New("values have no methods; write upper(name), not name.upper()")
	case *ast.MemberNode:
		return c.call("item", tree.Node, tree.Property)
	case *ast.PredicateNode:
		return c.compile(tree.Node)
	case *ast.PointerNode:
		if tree.Name == "" {
			c.varying++
			return &node{eval: func(e *Evaluator) *value { return e.item }, open: true}, nil
		}
	case *ast.SliceNode:
		return nil, errors.New("there are no slices; use left(), mid() or right()")
	}
	return nil, errors.New(
		"it uses syntax that formulas do not have; write one expression of names, values, operators and functions",
	)
}

// dotted returns the name that a, a.b or a["b"] spells.
func (c *compiler) dotted(tree ast.Node) (string, bool) {
	switch tree := tree.(type) {
	case *ast.IdentifierNode:
		return c.syntax.word(tree), true
	case *ast.MemberNode:
		if _, named := tree.Property.(*ast.StringNode); named {
			outer, ok := c.dotted(tree.Node)
			return strings.TrimPrefix(outer+"."+c.syntax.word(tree.Property), "$env."), ok
		}
	}
	return "", false
}

// name compiles a name. Only a bare one can be a word of the language.
func (c *compiler) name(name string, bare bool) (*node, error) {
	switch lower := strings.ToLower(name); {
	case bare && (lower == "true" || lower == "false"):
		return constant(*boolean(lower == "true"), makesBool), nil
	case bare && (lower == "nil" || lower == "null"):
		return constant(blank, 0), nil
	}
	slot := slices.Index(c.scope.Names, name)
	if slot < 0 && c.open {
		slot = len(c.scope.Names)
		c.scope.Names = append(c.scope.Names, name)
	}
	if slot < 0 {
		slot = table.FindName(c.scope.Names, name)
		if slot < 0 {
			return nil, c.unknown(name, bare)
		}
	}
	c.slots = append(c.slots, slot)
	c.varying++
	r := c.register(1)
	return &node{passes: []int{slot}, open: true, isName: true, quick: quickName(slot), eval: func(e *Evaluator) *value {
		cell, reading := e.row.Cell(slot)
		return e.read(&e.registers[r], cell, reading, true)
	}}, nil
}

func (c *compiler) unknown(name string, bare bool) error {
	remedy := words.Suggest(name, c.scope.Names)
	if _, near := words.Nearest(name, c.scope.Names); bare && !near {
		remedy = fmt.Sprintf(`if it is text, write '%s' in the job file; otherwise %s`, words.Quote(name), remedy)
	}
	return optional.Lacking(fmt.Errorf("unknown name %s; %s", words.Quote(name), remedy), name, c.scope.Names)
}

func (c *compiler) number(typed string) (*node, error) {
	cell := table.Cell{Bytes: []byte(strings.ReplaceAll(typed, "_", "")), Type: table.TypeNumber}
	v := c.constants.read(new(value), cell, nil, false)
	if v.kind != table.Number {
		return nil, fmt.Errorf("%[1]s is not a number; write a code in quotes, \"%[1]s\", and a name in backquotes, `%[1]s`",
			typed)
	}
	return constant(*v.setNumber(c.constants.number(v)), makesNumber), c.constants.err
}

func (c *compiler) text(text string) *node {
	return constant(*c.constants.setText(new(value), []byte(text)), makesText)
}
