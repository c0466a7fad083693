package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// expression is a formula, and the place where it is written.
type expression struct {
	*formula.Syntax
	node *yamlfile.Node
}

func readExpression(into **expression, parse func(string) (*formula.Syntax, error)) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		// YAML takes the ! of an unquoted `!blank(a) && b` for a tag, and drops that word.
		if len(node.Tag) > 0 && node.Tag[0] == '!' && (len(node.Tag) == 1 || node.Tag[1] != '!') {
			return errors.New("put quotes around a formula that starts with !, or write not")
		}
		*into = &expression{node: node}
		return yamlfile.Parsed(&(*into).Syntax, parse)(node)
	}
}

func readCondition(into **expression) yamlfile.Reader {
	return readExpression(into, formula.ParseCondition)
}

// assignment names a column, and gives a formula for it.
type assignment struct {
	name  string
	value *expression
}

func readAssignments(into *[]assignment) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		return yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
			a := assignment{name: name.Value}
			err := readExpression(&a.value, formula.Parse)(value)
			unclosed := strings.Count(value.Value, "(") > strings.Count(value.Value, ")")
			if err != nil && node.Style != 0 && value.Style == 0 && unclosed {
				return fmt.Errorf("the formula %s is cut off at a comma; inside {...}, put quotes around it",
					words.Quote(value.Value))
			}
			*into = append(*into, a)
			return err
		})
	}
}

// readChoice stores one of some words.
func readChoice(into *string, choices ...string) yamlfile.Reader {
	return yamlfile.Text(func(text string) error {
		*into = text
		if !slices.Contains(choices, text) {
			return fmt.Errorf("%s is not a choice here; %s", words.Quote(text), words.Suggest(text, choices))
		}
		return nil
	})
}

// bound is a formula over the columns at some step.
type bound struct {
	*formula.Formula
	scope []int // the slot of each of its names
}

// scope returns the columns as the given formulas will see them.
func (b *binder) scope(expressions ...*expression) (formula.Scope, []int) {
	for _, x := range expressions {
		for _, name := range x.Names() {
			_, _ = b.find(name) // in a partial input this adds it; otherwise Compile says more
		}
	}
	return formula.Scope{Names: names(b.columns), Calendar: b.env.Calendar}, slotsOf(b.columns)
}

// compile binds a formula whose values are read. No formula gives none.
func (b *binder) compile(x *expression) (*bound, error) {
	f, err := b.compileCopy(x)
	if f != nil {
		b.needAll(f)
	}
	return f, err
}

// compileCopy is compile for a formula that, if it is just a name, only copies a cell.
func (b *binder) compileCopy(x *expression) (*bound, error) {
	if x == nil {
		return nil, nil
	}
	scope, slots := b.scope(x)
	compiled, err := x.Compile(scope)
	if err != nil {
		return nil, yamlfile.At(x.node, err)
	}
	f := &bound{compiled, slots}
	if name, copies := f.Copies(); copies {
		b.touch(slots[name])
	} else {
		b.needAll(f)
	}
	return f, nil
}

func (b *binder) needAll(f *bound) {
	for _, name := range f.Slots() {
		b.need(f.scope[name])
	}
}

// result describes the cells that a formula gives.
func (b *binder) result(f *bound) slot {
	if name, copies := f.Copies(); copies {
		return b.slots[f.scope[name]]
	}
	return slot{from: computed, types: f.Types(func(name int) table.TypeSet { return b.types(f.scope[name]) })}
}
