package rules

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Reference is a table to look things up in: either Whole or Batched.
type Reference struct {
	Whole   *table.Table
	Batched Batched
}

// InDatabase reports whether the rows come from a database, where the number of one means nothing.
func (r Reference) InDatabase() bool {
	if r.Batched != nil {
		return true
	}
	return !r.Whole.Workbook &&
		slices.ContainsFunc(r.Whole.Parts, func(p *table.Part) bool { return p.Origin.Sheet != "" })
}

// Batched is a table that is asked only for the rows that are wanted.
type Batched interface {
	Columns() []string
	// Matching returns at least the rows whose columns equal one of the keys,
	// with all their columns in order. Several goroutines may call it at once.
	Matching(ctx context.Context, columns []string, keys [][]table.Value) (*table.Table, error)
}

// batchKeys is how many keys go in one call of Matching.
const batchKeys = 5000

// Match names a table, and gives formulas for the values of some of its columns.
type Match struct {
	table string
	keys  []assignment
	step  Step
}

// ParseMatch reads the fields table and match of a mapping in a file.
func ParseMatch(file string, node *yamlfile.Node) (*Match, error) {
	m := &Match{}
	err := m.parse(node, map[string]yamlfile.Reader{})
	m.step.File = file
	return m, yamlfile.In(file, err)
}

// parse reads a mapping that may have some other fields as well.
func (m *Match) parse(node *yamlfile.Node, fields map[string]yamlfile.Reader) error {
	m.step.Line = node.Line
	fields["table"] = yamlfile.String(&m.table)
	fields["match"] = readAssignments(&m.keys)
	err := yamlfile.Fields(node, fields)
	if err == nil && (m.table == "" || len(m.keys) == 0) {
		return yamlfile.Errorf(node,
			"give a table, and a formula for each of its columns to match, as in {table: fx, match: {code: currency}}")
	}
	return err
}

// Finder finds the rows of a table that match other rows. Show those rows to
// Want, call Fetch, and then any number of goroutines may Find.
type Finder struct {
	// Columns name the cells of the rows that it finds.
	Columns []string

	match    *Match
	source   Reference
	formulas []*formula.Formula
	keys     []int // the table's columns that are matched
	taken    []int // and those that are kept
	// readings say how the matched columns are read. Whether they are text, and
	// whether case matters, holds for the other side too.
	readings []table.Reading
	found    map[string][]Found
	wanted   [][]table.Value

	// namers are the table's columns that hold a column's name. They are not among
	// keys, since no database can be asked for every spelling of one.
	namers []int
	naming Naming
}

// Naming says which of a scope's names stands for the name of a column. A table
// that is matched against it may spell that name in any of the usual ways.
type Naming struct {
	Slot    int
	Columns []string
}

// Found is a row of a table, as it is written.
type Found struct {
	Place table.Place
	Cells []table.Cell
}

// Probe is one goroutine's memory for looking things up. The zero Probe is ready to use.
type Probe struct {
	evaluator formula.Evaluator
	parser    table.Parser
	key       []byte
}

// Bind returns a finder of whole rows, whose formulas see the given names.
func (m *Match) Bind(ctx context.Context, scope formula.Scope, naming Naming, env Env) (*Finder, error) {
	f, err := m.bind(ctx, scope, &env)
	if err != nil {
		return nil, m.step.fault(err)
	}
	for column := range f.Columns {
		f.taken = append(f.taken, column)
	}
	f.naming = naming
	for i := len(f.keys) - 1; i >= 0; i-- {
		if slot, copies := f.formulas[i].Copies(); copies && slot == naming.Slot {
			f.namers = append(f.namers, f.keys[i])
			f.keys = slices.Delete(f.keys, i, i+1)
			f.formulas = slices.Delete(f.formulas, i, i+1)
		}
	}
	return f, f.read(&env)
}

func (m *Match) bind(ctx context.Context, scope formula.Scope, env *Env) (*Finder, error) {
	if env.Table == nil {
		return nil, errors.New("the job has no tables; list them in its tables section")
	}
	f := &Finder{match: m, readings: make([]table.Reading, len(m.keys))}
	var err error
	if f.source, err = env.Table(ctx, m.table); err != nil {
		return nil, err
	}
	if f.source.Batched != nil {
		f.Columns = f.source.Batched.Columns()
		f.found = map[string][]Found{}
	} else {
		f.Columns = f.source.Whole.Names()
	}
	for _, key := range m.keys {
		column, err := f.column(key.name)
		if err != nil {
			return nil, yamlfile.At(key.value.node, err)
		}
		compiled, err := key.value.Compile(scope)
		if err != nil {
			return nil, yamlfile.At(key.value.node, err)
		}
		f.keys = append(f.keys, column)
		f.formulas = append(f.formulas, compiled)
	}
	return f, nil
}

func (f *Finder) column(name string) (int, error) {
	if at := table.FindName(f.Columns, name); at >= 0 {
		return at, nil
	}
	return 0, fmt.Errorf("table %s has no column %s; %s",
		words.Quote(f.match.table), words.Quote(name), words.Suggest(name, f.Columns))
}

// read finds how a whole table's matched columns are read. A database's are plain.
func (f *Finder) read(env *Env) (err error) {
	for i := 0; i < len(f.keys) && f.source.Batched == nil && err == nil; i++ {
		f.readings[i], err = env.reading(f.source.Whole, f.keys[i])
		f.readings[i].EmptyText = false
		f.readings[i].Booleans = f.readings[i].Booleans || f.source.Whole.Columns[f.keys[i]].Types.Has(table.TypeBool)
	}
	return err
}

// keyOf leaves a row's key in the probe, and passes each of its parts to visit, if given.
func (f *Finder) keyOf(p *Probe, row formula.Row, visit func(table.Value)) error {
	p.key = p.key[:0]
	for i, compiled := range f.formulas {
		cell, reading, err := p.evaluator.Cell(compiled, row)
		if err != nil {
			return err
		}
		own := *reading.OrPlain()
		other := &f.readings[i]
		own.Text = other.Text
		own.FoldCase = other.FoldCase
		own.Booleans = other.Booleans
		own.EmptyText = false
		p.parser.Reset()
		v := p.parser.Value(&own, cell)
		p.key = appendKey(p.key, v)
		if visit != nil {
			visit(v)
		}
	}
	return nil
}

// Want notes that a row will be looked up. Only one goroutine may call it at a time.
func (f *Finder) Want(p *Probe, row formula.Row) error {
	if f.source.Batched == nil {
		return nil
	}
	if err := f.keyOf(p, row, nil); err != nil {
		return err
	}
	if _, known := f.found[string(p.key)]; known {
		return nil
	}
	var key []table.Value
	err := f.keyOf(p, row, func(v table.Value) { key = append(key, table.Value{Kind: v.Kind, Text: bytes.Clone(v.Text)}) })
	f.found[string(p.key)] = nil
	f.wanted = append(f.wanted, key)
	return err
}

// Fetch gets the rows that have been wanted since it was last called.
func (f *Finder) Fetch(ctx context.Context) error {
	if f.found == nil {
		f.found = map[string][]Found{}
		return f.index(ctx, f.source.Whole, nil)
	}
	var columns []string
	for _, column := range f.keys {
		columns = append(columns, f.Columns[column])
	}
	for batch := range slices.Chunk(f.wanted, batchKeys) {
		rows, err := f.source.Batched.Matching(ctx, columns, batch)
		if err != nil {
			return err
		}
		asked := make(map[string]bool, len(batch))
		for _, values := range batch {
			var key []byte
			for _, v := range values {
				key = appendKey(key, v)
			}
			asked[string(key)] = true
		}
		if err := errors.Join(f.index(ctx, rows, asked), rows.Close()); err != nil {
			return err
		}
	}
	f.wanted = nil
	return nil
}

// index adds a table's rows or, if only some keys were asked for, the rows that have those.
func (f *Finder) index(ctx context.Context, t *table.Table, asked map[string]bool) error {
	var parser table.Parser
	var key []byte
	taken := make([]table.Cell, len(f.taken))
	meant := map[string][]byte{}
	return t.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		parser.Reset()
		key = f.appendTableKey(key[:0], &parser, cells)
		if asked != nil && !asked[string(key)] {
			return nil
		}
		for _, column := range f.namers {
			name, known := meant[string(cells[column].Bytes)]
			if !known {
				name = f.naming.meant(cells[column].Bytes)
				meant[string(cells[column].Bytes)] = name
			}
			key = appendKey(key, table.Value{Kind: table.Text, Text: name})
		}
		for i, column := range f.taken {
			taken[i] = cells[column]
		}
		f.found[string(key)] = append(f.found[string(key)], Found{place, cloneCells(taken)})
		return nil
	})
}

// appendTableKey appends the key of one of the table's rows.
func (f *Finder) appendTableKey(key []byte, parser *table.Parser, cells []table.Cell) []byte {
	for i, column := range f.keys {
		key = appendKey(key, parser.Value(&f.readings[i], cells[column]))
	}
	return key
}

// meant returns the name of the column that a text means, or else the text.
func (n Naming) meant(text []byte) []byte {
	name := string(bytes.TrimSpace(text))
	if at := table.FindName(n.Columns, name); at >= 0 {
		name = n.Columns[at]
	}
	return []byte(name)
}

// Find returns the rows of the table that match a row, in the table's order.
func (f *Finder) Find(p *Probe, row formula.Row) ([]Found, error) {
	if err := f.keyOf(p, row, nil); err != nil {
		return nil, err
	}
	for range f.namers {
		name, _ := row.Cell(f.naming.Slot)
		p.key = appendKey(p.key, table.Value{Kind: table.Text, Text: name.Bytes})
	}
	return f.found[string(p.key)], nil
}

// Matched returns the columns by which rows are found, in the table's order.
func (f *Finder) Matched() []int {
	return slices.Sorted(slices.Values(slices.Concat(f.keys, f.namers)))
}

// describe words a row's key, which is known to evaluate, for a message.
func (f *Finder) describe(p *Probe, row formula.Row) string {
	var parts []string
	_ = f.keyOf(p, row, func(v table.Value) {
		parts = append(parts, words.Printable(f.Columns[f.keys[len(parts)]])+" "+words.Quote(string(v.Text)))
	})
	return strings.Join(parts, " and ")
}
