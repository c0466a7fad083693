package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// function is the one declaration of a function: for the compiler, its error
// messages and the reference page.
type function struct {
	// usage names the function and its parameters, whose names give their kinds.
	// A parameter may end in ? if it is optional, or in ... if it repeats.
	usage   string
	about   string
	example string // a condition that holds
	makes   table.TypeSet
	// passes is set if the result may be an argument, or an item of one.
	passes bool
	// call is given the values of the arguments, and a place for its result.
	call implementation
	// build takes the place of call when there is work to do at compile time.
	build builder
}

type implementation func(e *Evaluator, out *value, args []*value) *value

type builder func(c *compiler, f *function, args []*node) (*node, error)

type topic struct {
	title     string
	functions []function
}

var topics = sync.OnceValue(func() []topic {
	return []topic{
		{"Blanks and choices", choiceFunctions()},
		{"Numbers", numberFunctions()},
		{"Text", textFunctions()},
		{"Patterns", patternFunctions()},
		{"Dates", dateFunctions()},
		{"Business days", calendarFunctions()},
		{"Lists", listFunctions()},
	}
})

func (f *function) name() string { return f.usage[:strings.IndexByte(f.usage, '(')] }

func (f *function) parameters() []string {
	return strings.FieldsFunc(f.usage[len(f.name()):], func(r rune) bool { return strings.ContainsRune("(), ", r) })
}

// findFunction takes days_between, DAYS_BETWEEN and daysBetween alike.
func findFunction(name string) *function {
	name = strings.ReplaceAll(name, "_", "")
	for _, topic := range topics() {
		for i := range topic.functions {
			if f := &topic.functions[i]; strings.EqualFold(strings.ReplaceAll(f.name(), "_", ""), name) {
				return f
			}
		}
	}
	return nil
}

func unknownFunction(name string) error {
	var names []string
	for _, topic := range topics() {
		for _, f := range topic.functions {
			names = append(names, f.name())
		}
	}
	return fmt.Errorf("unknown function %s; %s", words.Quote(name), words.Suggest(name, names))
}

func (c *compiler) call(name string, trees ...ast.Node) (*node, error) {
	f := findFunction(name)
	if f == nil {
		return nil, unknownFunction(name)
	}
	parameters := f.parameters()
	least := len(parameters) - strings.Count(f.usage, "?")
	if len(trees) < least || len(trees) > len(parameters) && !strings.Contains(f.usage, "...") {
		return nil, fmt.Errorf("%s is given %s; write %s", f.name(), words.Count(len(trees), "argument"), f.usage)
	}
	args := make([]*node, len(trees))
	for i, tree := range trees {
		kind := f.parameter(i)
		var err error
		if _, named := tree.(*ast.IdentifierNode); named && kind == fixedText && c.syntax.typed(tree)[0] == '`' {
			args[i] = c.text(c.syntax.word(tree)) // no column can stand here, so it is a raw text
		} else if args[i], err = c.compile(tree); err != nil {
			return nil, err
		}
		if err := kind.admit(args[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", f.usage, err)
		}
	}
	if f.build != nil {
		return f.build(c, f, args)
	}
	return c.apply(f, args), nil
}

// apply compiles a call that evaluates all its arguments and checks their kinds.
func (c *compiler) apply(f *function, args []*node) *node { return c.applyWith(f, args, f.call) }

func (c *compiler) applyWith(f *function, args []*node, call implementation) *node {
	kinds := make([]parameter, len(args))
	for i := range args {
		kinds[i] = f.parameter(i)
	}
	r := c.register(max(1, len(args)))
	n := &node{makes: f.makes, eval: func(e *Evaluator) *value {
		values := e.arguments[r : r+len(args)]
		filled := true
		for i, arg := range args {
			values[i] = arg.eval(e)
			filled = kinds[i].accept(e, values[i]) && filled
		}
		if !filled || e.err != nil {
			if f.makes == makesBool {
				return &no
			}
			return &blank
		}
		return call(e, &e.registers[r], values)
	}}
	if f.passes {
		// A list does not say what its items are.
		n.include(args...)
		n.open = n.open || n.makes.Has(table.TypeList)
	}
	return n
}

// parameter is what a function or an operator wants of an argument.
type parameter uint8

const (
	anything parameter = iota
	condition
	numeric
	integral
	dated
	numberOrDate
	fixedText
)

func (f *function) parameter(i int) parameter {
	parameters := f.parameters()
	switch strings.TrimRight(parameters[min(i, len(parameters)-1)], "?.") {
	case "condition":
		return condition
	case "number":
		return numeric
	case "places", "count", "start", "width", "index", "year", "month", "day":
		return integral
	case "date", "from", "to":
		return dated
	case "pattern", "layout":
		return fixedText
	}
	return anything
}

// admit fails if a part of a formula can never be what is wanted.
func (p parameter) admit(nodes ...*node) error {
	for _, n := range nodes {
		types := n.makes
		if n.constant != nil && n.only(makesText) {
			// Text that is written out is a number or a date if it spells one, and else never.
			switch n.constant.kind {
			case table.Number:
				types = makesNumber
			case table.Date:
				types = makesDate
			default:
				types = 0
			}
		}
		wanted := ""
		switch {
		case p == fixedText && n.constant == nil:
			return errors.New("a pattern or layout cannot come from a column; write it out in quotes")
		case n.open || n.makes == 0:
		case p == condition && !types.Has(table.TypeBool):
			wanted = "true or false; compare it with something"
		case (p == numeric || p == integral) && types&(makesNumber|makesText) == 0:
			wanted = "a number"
		case p == dated && types&(makesDate|makesText) == 0:
			wanted = `a date; write one as "2027-01-31"`
		case p == numberOrDate && types&(makesNumber|makesDate|makesText) == 0:
			wanted = "a number or a date"
		}
		if wanted != "" {
			return fmt.Errorf("%s can never be %s", n.describe(), wanted)
		}
	}
	return nil
}

func (n *node) describe() string {
	if n.constant != nil {
		return new(Evaluator).quote(n.constant)
	}
	types := []table.Type{table.TypeNumber, table.TypeDate, table.TypeText, table.TypeBool, table.TypeList}
	return "a " + types[slices.IndexFunc(types, n.makes.Has)].String()
}

// accept reports whether there is a value to work on. A blank number or date
// makes the result blank, and a value of the wrong kind fails.
func (p parameter) accept(e *Evaluator, v *value) bool {
	switch {
	case p != numeric && p != integral && p != dated:
		return true
	case v.kind == table.Empty || e.err != nil:
	case p == dated && v.kind != table.Date:
		e.failf(`%s is not a date; read it with a layout, as in date(text, "dd/mm/yyyy")`, e.quote(v))
	case p != dated && v.kind != table.Number:
		e.fail(notNumber(e.written(v)))
	case p == integral:
		if _, ok := e.number(v).integer(); ok {
			return true
		}
		e.failf("%s is not a whole number of up to nine digits", e.quote(v))
	default:
		return true
	}
	return false
}

// integer returns an argument that was accepted as integral, or 0 if it was left out.
func (e *Evaluator) integer(args []*value, i int) int {
	if i >= len(args) {
		return 0
	}
	n, _ := e.number(args[i]).integer()
	return n
}
