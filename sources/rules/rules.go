// Package rules brings a source to a common schema through a pipeline of small filters.
//
// A Library parses rules, and Apply binds them to a source's columns. The result
// is a table whose blocks are transformed as they are scanned, on all cores. A
// filter that must know of other rows or tables learns it beforehand, in a pass
// over the rows that reach it, so that no scan shares state or depends on timing.
// partition.go says how such a pass keeps within the memory budget.
package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// filters gives the parser of each kind of step.
var filters = map[string]func(*yamlfile.Node) (filter, error){
	"abort":     parseAbort,
	"decode":    parseDecode,
	"distinct":  parseDistinct,
	"drop":      parseDrop,
	"emit":      parseEmit,
	"explode":   parseExplode,
	"fill_down": parseFillDown,
	"group":     parseGroup,
	"keys":      parseKeys,
	"lookup":    parseLookup,
	"reject":    parseReject,
	"rename":    parseRename,
	"select":    parseSelect,
	"set":       parseSet,
	"unpivot":   parseUnpivot,
	"where":     parseWhere,
	"xslt":      parseXSLT,
}

// filter is the work of one step, as it was written.
type filter interface {
	// bind checks names against the columns so far, and changes those to the
	// columns after it. It returns nil if it has nothing to do for each row.
	bind(b *binder) (link, error)
}

// Step names a step, and says where it is written.
type Step struct {
	Name string
	File string
	Line int
}

func (s Step) String() string { return s.Name + " at " + yamlfile.Place(s.File, s.Line) }

type step struct {
	Step
	filter filter
	// body is what the filter was read from.
	body *yamlfile.Node
	when *expression
	// within is set if it belongs to a ruleset that is used on a condition.
	within *gate
	// leeway is set if it is for many tables.
	leeway *leeway
}

// fault gives an error the step's file, and its line if it has no better one.
func (s Step) fault(err error) error {
	return yamlfile.In(s.File, yamlfile.At(&yamlfile.Node{Line: s.Line}, err))
}

// Rules are the steps of one source, in order.
type Rules struct {
	steps []step
}

// maxSteps stops rulesets that each use the next twice from filling memory.
const maxSteps = 10_000

// Library holds named rulesets. The zero Library has none.
type Library struct {
	sets map[string]*ruleset
	// open are the names of the rulesets being parsed, outermost first.
	open []string
}

type ruleset struct {
	file  string
	line  int
	node  *yamlfile.Node
	rules *Rules
}

// Define adds the rulesets of a mapping in a file. They may use others that are defined later.
func (l *Library) Define(file string, rulesets *yamlfile.Node) error {
	if l.sets == nil {
		l.sets = map[string]*ruleset{}
	}
	return yamlfile.In(file, yamlfile.Pairs(rulesets, func(name, steps *yamlfile.Node) error {
		if other := l.sets[name.Value]; other != nil {
			return fmt.Errorf("ruleset %s is already defined at %s:%d; rename one",
				words.Quote(name.Value), other.file, other.line)
		}
		l.sets[name.Value] = &ruleset{file: file, line: name.Line, node: steps}
		return nil
	}))
}

// Check parses every ruleset, so that a fault shows even in one that no source uses.
func (l *Library) Check() error {
	for _, name := range slices.Sorted(maps.Keys(l.sets)) {
		if _, err := l.ruleset(name); err != nil {
			return err
		}
	}
	return nil
}

// Parse reads a list of steps in a file. Paths in them are relative to that file.
func (l *Library) Parse(file string, steps *yamlfile.Node) (*Rules, error) {
	r := &Rules{}
	err := yamlfile.Each(func(node *yamlfile.Node) error {
		parsed, err := l.parseStep(file, node)
		r.steps = append(r.steps, parsed...)
		if len(r.steps) > maxSteps {
			return fmt.Errorf("the rules come to more than the limit of %s steps; use each ruleset once", words.Number(maxSteps))
		}
		return err
	})(steps)
	if err != nil {
		return nil, yamlfile.In(file, err)
	}
	return r, nil
}

func (l *Library) ruleset(name string) (*Rules, error) {
	set := l.sets[name]
	if set == nil {
		return nil, fmt.Errorf("there is no ruleset %s; %s",
			words.Quote(name), words.Suggest(name, slices.Sorted(maps.Keys(l.sets))))
	}
	if at := slices.Index(l.open, name); at >= 0 {
		return nil, fmt.Errorf("ruleset %s uses itself, through %s; remove one use",
			words.Quote(name), words.QuoteAll(l.open[at:]))
	}
	var err error
	if set.rules == nil {
		l.open = append(l.open, name)
		set.rules, err = l.Parse(set.file, set.node)
		l.open = l.open[:len(l.open)-1]
	}
	return set.rules, err
}

// parseStep returns one step, or all those that a use stands for.
func (l *Library) parseStep(file string, node *yamlfile.Node) ([]step, error) {
	s := step{Step: Step{File: file, Line: node.Line}}
	var body *yamlfile.Node
	fields := map[string]yamlfile.Reader{"when": readCondition(&s.when)}
	for _, name := range append(slices.Collect(maps.Keys(filters)), "use") {
		fields[name] = func(value *yamlfile.Node) error {
			if body != nil {
				return fmt.Errorf("this step has both %s and %s; start each step with its own dash", s.Name, name)
			}
			s.Name, body = name, value
			return nil
		}
	}
	err := yamlfile.Fields(node, fields)
	switch {
	case err != nil:
		return nil, err
	case body == nil:
		return nil, errors.New(
			"this step does nothing; give it a filter such as set, where or lookup, without a dash of its own",
		)
	case s.Name == "use":
		return l.use(s, body)
	case s.when == nil && (s.Name == "reject" || s.Name == "abort"):
		return nil, fmt.Errorf("%s gives only the message; say which rows with when", s.Name)
	}
	s.body = body
	s.filter, err = filters[s.Name](body)
	return []step{s}, yamlfile.At(body, err)
}

func (l *Library) use(s step, names *yamlfile.Node) ([]step, error) {
	var steps []step
	err := yamlfile.Each(yamlfile.Text(func(name string) error {
		used, err := l.ruleset(name)
		if err == nil && len(steps) <= maxSteps {
			steps = append(steps, used.steps...)
		}
		return err
	}))(names)
	if err != nil || s.when == nil {
		return steps, err
	}
	entry := &gate{}
	for i := range steps {
		if steps[i].Name == "xslt" {
			return nil, errors.New("a ruleset with an xslt step cannot be used on a condition; put the when on its steps")
		}
		if steps[i].within == nil {
			steps[i].within = entry
		}
	}
	s.filter = entry
	return append([]step{s}, steps...), nil
}

// gate marks the rows that meet its step's condition. A ruleset's condition is
// judged once, on entry, because its steps may change the cells it reads.
type gate struct {
	_ byte // so that two gates never share an address
}

func (g *gate) bind(b *binder) (link, error) {
	mark := b.newSlot(computed, 0)
	b.marks[g] = mark
	b.stage.otherwise = append(b.stage.otherwise, move{b.blank, mark})
	return each(func(w *worker) error {
		w.cells[mark] = table.Cell{Type: table.TypeBool}
		return nil
	}), nil
}
