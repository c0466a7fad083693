package formula

import (
	"errors"
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

func (c *compiler) unary(tree *ast.UnaryNode) (*node, error) {
	operand, err := c.compile(tree.Node)
	switch {
	case err != nil:
		return nil, err
	case tree.Operator == "-":
		return c.arithmetic(number.subtract, constant(*new(value).setNumber(whole(0)), makesNumber), operand)
	case tree.Operator == "+":
		return c.arithmetic(number.add, constant(*new(value).setNumber(whole(0)), makesNumber), operand)
	}
	return test(func(e *Evaluator) bool { return !e.truth(operand.eval(e)) }), condition.admit(operand)
}

func test(holds func(*Evaluator) bool) *node {
	return &node{makes: makesBool, eval: func(e *Evaluator) *value { return boolean(holds(e)) }}
}

func (c *compiler) binary(tree *ast.BinaryNode) (*node, error) {
	if err := checkNot(tree); err != nil {
		return nil, err
	}
	switch tree.Operator {
	case "??":
		return c.call("coalesce", tree.Left, tree.Right)
	case "matches", "contains", "startsWith", "endsWith":
		return c.call(tree.Operator, tree.Left, tree.Right)
	}
	operands, err := c.operands(tree)
	if err != nil {
		return nil, err
	}
	left, right := operands[0], operands[1]
	switch tree.Operator {
	case "&&", "and":
		both := func(e *Evaluator) bool { return e.truth(left.eval(e)) && e.truth(right.eval(e)) }
		return c.requiring(test(both), tree.Operator, left, right), condition.admit(left, right)
	case "||", "or":
		either := func(e *Evaluator) bool { return e.truth(left.eval(e)) || e.truth(right.eval(e)) }
		return c.requiring(test(either), tree.Operator, left, right), condition.admit(left, right)
	case "==", "!=":
		wanted := tree.Operator == "=="
		same := func(e *Evaluator) bool { return e.equal(left.eval(e), right.eval(e)) == wanted }
		return c.requiring(test(same), tree.Operator, left, right), nil
	case "<", "<=", ">", ">=":
		return ordering(tree.Operator, left, right), nil
	case "in":
		among := func(e *Evaluator) bool { return e.among(left.eval(e), right.eval(e)) }
		return c.requiring(test(among), tree.Operator, left, right), checkList(right)
	case "+":
		return c.plus(left, right)
	case "-":
		return c.minus(left, right)
	case "*":
		return c.arithmetic(number.multiply, left, right)
	case "/":
		return c.division(left, right)
	case "%":
		return c.arithmetic(number.remainder, left, right)
	case "**", "^":
		return c.arithmetic(number.power, left, right)
	}
	return nil, fmt.Errorf("there is no operator %s; for a range write 1 <= a <= 5", tree.Operator)
}

// checkNot refuses `not a == b`, which expr reads as `(not a) == b`.
func checkNot(tree *ast.BinaryNode) error {
	left, unary := tree.Left.(*ast.UnaryNode)
	if !unary || left.Operator != "not" && left.Operator != "!" {
		return nil
	}
	switch tree.Operator {
	case "&&", "and", "||", "or":
		return nil
	}
	return fmt.Errorf("%[1]s applies only to the value after it; write %[1]s (a %[2]s b)", left.Operator, tree.Operator)
}

func checkList(n *node) error {
	if n.only(makesText) {
		return errors.New(`in needs a list, as in ["A", "B"]; to look inside text use contains()`)
	}
	return nil
}

func ordering(operator string, left, right *node) *node {
	below := operator[0] == '<'
	same := len(operator) == 2
	above := operator[0] == '>'
	return test(func(e *Evaluator) bool {
		a, b := left.eval(e), right.eval(e)
		if a.kind == table.Empty || b.kind == table.Empty {
			return false
		}
		order := e.order(a, b)
		return order < 0 && below || order == 0 && same || order > 0 && above
	})
}

type operation func(a, b number) (number, error)

func (c *compiler) arithmetic(operate operation, left, right *node) (*node, error) {
	r := c.register(1)
	return &node{makes: makesNumber, quick: quickOperation(operate, left, right), eval: func(e *Evaluator) *value {
		return e.calculate(&e.registers[r], operate, left.eval(e), right.eval(e))
	}}, numeric.admit(left, right)
}

func (c *compiler) division(left, right *node) (*node, error) {
	n, err := c.arithmetic(number.divide, left, right)
	n.dividend, n.divisor = left, right
	return n, err
}

func (e *Evaluator) calculate(out *value, operate operation, a, b *value) *value {
	if (a.kind != table.Number || b.kind != table.Number) && !e.numbers(a, b) {
		return &blank
	}
	result, err := operate(e.number(a), e.number(b))
	return e.result(out, result, err)
}

// numbers reports whether both values are numbers, and fails if one is filled and is not.
func (e *Evaluator) numbers(a, b *value) bool {
	first := numeric.accept(e, a)
	second := numeric.accept(e, b)
	return first && second
}

func (e *Evaluator) result(out *value, n number, err error) *value {
	if err != nil {
		return e.fail(err)
	}
	if n.big != nil && !e.spend(10*maxDigits) {
		return &blank
	}
	return out.setNumber(n)
}

func notNumber(text []byte) error {
	return fmt.Errorf("%s is not a number; read a code such as 007 with number(), and join text with concat()",
		words.Quote(string(text)))
}

// plus joins or adds according to the formula alone. If the cells decided,
// branch + account would be a text in one row and a sum in the next.
func (c *compiler) plus(left, right *node) (*node, error) {
	if left.only(makesText) || right.only(makesText) {
		for _, pair := range [][2]*node{{left, right}, {right, left}} {
			if text := pair[0].constant; pair[1].only(makesNumber) && (text == nil || text.kind != table.Text) {
				return nil, errors.New(
					"+ has text on one side and a number on the other; add with number() or date(), or join with concat()",
				)
			}
		}
		return c.apply(findFunction("concat"), []*node{left, right}), nil
	}
	r := c.register(1)
	sum := quickOperation(number.add, left, right)
	return &node{makes: sumTypes(left, right), quick: sum, eval: func(e *Evaluator) *value {
		a, b := left.eval(e), right.eval(e)
		if b.kind == table.Date {
			a, b = b, a
		}
		if a.kind == table.Date {
			return e.shift(&e.registers[r], a, b, 1)
		}
		return e.calculate(&e.registers[r], number.add, a, b)
	}}, numberOrDate.admit(left, right)
}

func (c *compiler) minus(left, right *node) (*node, error) {
	r := c.register(1)
	difference := quickOperation(number.subtract, left, right)
	return &node{makes: sumTypes(left, right), quick: difference, eval: func(e *Evaluator) *value {
		a, b := left.eval(e), right.eval(e)
		switch {
		case a.kind == table.Empty && b.kind == table.Date:
			return &blank
		case a.kind == table.Date && b.kind == table.Date:
			days, err := secondsBetween(b, a).divide(whole(secondsInDay))
			return e.result(&e.registers[r], days, err)
		case a.kind == table.Date:
			return e.shift(&e.registers[r], a, b, -1)
		default:
			return e.calculate(&e.registers[r], number.subtract, a, b)
		}
	}}, numberOrDate.admit(left, right)
}

func sumTypes(left, right *node) table.TypeSet {
	if left.only(makesNumber) && right.only(makesNumber) {
		return makesNumber
	}
	return makesNumber | makesDate
}
