package rules

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
)

// Env is what rules may know of the job.
type Env struct {
	Calendar formula.Calendar
	// Reading says how a column of a source or a table is read. It is asked only
	// about columns whose values a step reads, and by one goroutine at a time.
	// Without it, a column is read as the user declared it.
	Reading func(t *table.Table, column int) (table.Reading, error)
	// Table opens one of the job's tables, which stays the caller's to close.
	// It is called for each mention of a name.
	Table func(ctx context.Context, name string) (Reference, error)
	// Progress is told of the work that is done before any scan.
	Progress *table.Progress
}

func (e *Env) reading(t *table.Table, column int) (table.Reading, error) {
	if e.Reading == nil {
		return t.Columns[column].Reading, nil
	}
	return e.Reading(t, column)
}

// Source is what rules are applied to.
type Source struct {
	Table *table.Table
	// Feeds take the place of Table if the source is XML and the rules ReadXML.
	Feeds []Feed
	// Partial makes any column that a step mentions and the table lacks an
	// empty one, as in a scenario.
	Partial bool
	// Watch, if set, is told which of the table's columns are read or passed on, before any
	// Reading is asked for.
	Watch func(columns []int) (*Watcher, error)
}

// Feed is one file of an XML source.
type Feed struct {
	Origin table.Origin
	// Open gives the text, as UTF-8, from the start.
	Open func() (io.Reader, error)
	// AddFolders, if set, adds the columns of its folders to the rows that were made of it.
	AddFolders func(ctx context.Context, rows *table.Table) error
}

// ReadXML reports whether the first step is a stylesheet, which must see an XML
// source as its vendor wrote it.
func (r *Rules) ReadXML() bool { return len(r.steps) > 0 && r.steps[0].Name == "xslt" }

// RunProgram reports whether some step starts another program.
func (r *Rules) RunProgram() bool {
	return slices.ContainsFunc(r.steps, func(s step) bool { return s.Name == "xslt" })
}

// Pipeline is a source with its rules applied.
type Pipeline struct {
	// Table is the output. Closing it closes the source.
	Table *table.Table
	// Base is the table that the output's columns descend from: the source, or
	// what the last stylesheet made of it.
	Base *table.Table
	// Columns describes the output's columns.
	Columns []Column

	programs []*program
}

// Column describes a column at some step.
type Column struct {
	Name string
	// Final is its name in the output, or its last name if it is dropped.
	Final string
	// From is the column of Base whose spelling its cells are in, or -1 if all are plain.
	From int
}

// Apply checks the rules against the source's columns, and prepares whatever
// they need: it indexes tables, fetches keys, finds groups and runs stylesheets.
// If it fails, the source is still the caller's to close.
func (r *Rules) Apply(ctx context.Context, source Source, env Env) (_ *Pipeline, err error) {
	pipeline := &Pipeline{}
	defer func() {
		if err != nil {
			pipeline.close()
		}
	}()
	input := source.Table
	steps := r.steps
	if input == nil {
		input = &table.Table{}
	}
	for {
		sheet := slices.IndexFunc(steps, func(s step) bool { return s.Name == "xslt" })
		if sheet < 0 {
			break
		}
		p, output, err := steps[sheet].filter.(*stylesheet).apply(ctx, input, steps[:sheet+1], source, &env)
		if err != nil {
			return nil, err
		}
		pipeline.programs = append(pipeline.programs, p)
		input = output
		steps = steps[sheet+1:]
		// Of no records, nobody knows what fields a stylesheet would have made.
		source = Source{Partial: source.Partial || len(output.Columns) == 0}
	}
	source.Table = input
	p, err := newProgram(ctx, source, steps, &env)
	if err != nil {
		return nil, err
	}
	pipeline.programs = append(pipeline.programs, p)
	pipeline.Table = p.output(pipeline.close)
	pipeline.Base = input
	pipeline.Columns = pipeline.describe(p, p.last)
	return pipeline, nil
}

func (p *Pipeline) close() {
	for _, program := range p.programs {
		program.close()
	}
}

// Rejects reports whether the last complete scan rejected any row.
func (p *Pipeline) Rejects() bool {
	return slices.ContainsFunc(p.Counts(), func(c Count) bool { return c.Rejected > 0 })
}

func (p *Pipeline) describe(in *program, columns []column) []Column {
	final := map[int]string{}
	for _, s := range in.stages {
		for _, c := range s.after {
			final[c.id] = c.name
		}
	}
	described := make([]Column, len(columns))
	for i, c := range columns {
		described[i] = Column{Name: c.name, Final: cmp.Or(final[c.id], c.name), From: computed}
		if in.input == p.Base {
			described[i].From = in.slots[c.slot].from
		}
	}
	return described
}

// OnlyRenames reports whether the output has every row and column of Base, and no others.
func (p *Pipeline) OnlyRenames() bool {
	changed := func(part *table.Part) bool {
		own, ok := part.Rows.(*rows)
		return !ok || own.chain != nil || own.from != nil || own.program.input != p.Base
	}
	return len(p.Columns) == len(p.Base.Columns) && !slices.ContainsFunc(p.Table.Parts, changed)
}

// Count accounts for the rows that reached a step. Rows that group or distinct
// merged into another count as filtered.
type Count struct {
	Step                        Step
	In, Out, Filtered, Rejected int
}

// Counts accounts for each step in the last complete scan.
func (p *Pipeline) Counts() []Count {
	var all []Count
	for _, program := range p.programs {
		counts := program.total().counts
		for i, s := range program.stages {
			all = append(all, Count{s.Step, counts[i].in, counts[i+1].in, counts[i].filtered, counts[i].rejected})
		}
	}
	return all
}
