package rules

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// output returns the program's rows as a table. Closing that calls release.
func (p *program) output(release func()) *table.Table {
	t := &table.Table{Workbook: p.input.Workbook, KeepsNull: p.input.KeepsNull}
	t.Notes = slices.Concat(p.input.Notes, p.notes)
	t.Tells = p.input.Tells
	t.Outside = p.input.Outside
	for _, c := range p.last {
		column := table.Column{Name: c.name, Types: p.slots[c.slot].types}
		if from := p.slots[c.slot].from; from != computed {
			column.Reading = p.input.Columns[from].Reading
			column.Group = p.input.Columns[from].Group
			column.Key = p.input.Columns[from].Key
		}
		t.Columns = append(t.Columns, column)
	}
	way := route{program: p}
	packed := slices.ContainsFunc(p.stages, (*stage).works)
	if packed {
		way = p.route(len(p.stages), p.pack)
	}
	if way.from != nil && way.from.final(p) {
		way.chain = nil
	}
	for i, in := range p.input.Parts {
		own := &rows{in.Rows, way, i, release}
		part := &table.Part{Origin: in.Origin, Rows: own, Fields: make([]int, len(p.last))}
		for field, c := range p.last {
			switch {
			case packed:
				part.Fields[field] = field
			case c.slot < len(in.Fields):
				part.Fields[field] = in.Fields[c.slot]
			default:
				part.Fields[field] = -1
			}
		}
		if !packed {
			part.Separator = in.Separator
		}
		part.Layout = in.Layout
		part.SetHeadings(p.headingsOf(in), t.Parts)
		t.Parts = append(t.Parts, part)
	}
	return t
}

// headingsOf returns those of an input's part, for the output's columns. Each keeps the place that it has in
// the source. One that was renamed has no header to compare, and one that was set no declared type.
func (p *program) headingsOf(in *table.Part) []table.Heading {
	headings := make([]table.Heading, len(p.last))
	for i, c := range p.last {
		if c.id >= len(p.input.Columns) {
			continue
		}
		heading := in.Layout.Heading(c.id)
		if c.name != p.input.Columns[c.id].Name {
			heading.Text = ""
		}
		if c.slot != c.id {
			heading.Type = table.DeclaredType{}
		}
		headings[i] = heading
	}
	return headings
}

func (p *program) pack(w *worker) error {
	if err := w.packer.Add(w.span.Line, w.gather(p.last)); err != nil {
		return fatal{fmt.Errorf("%s: after the rules, %w", w.place(), err)}
	}
	return nil
}

// InputOf returns the table that rules make another of. If they do not, it returns that other.
func InputOf(output *table.Table) *table.Table {
	if routes := routesOf([]*table.Table{output}); routes != nil {
		return routes[0].program.input
	}
	return output
}

// rows are one part of a program's output.
type rows struct {
	table.Rows
	route
	part    int
	release func()
}

// Size is that of the rows that a scan starts from, since the output's is not known before it.
func (r *rows) Size() int64 {
	if r.from == nil {
		return r.Rows.Size()
	}
	return r.from.sizes[r.part]
}

// Release leaves a block of its own making to the garbage collector, which keeps
// the bytes valid for whoever still holds them.
func (r *rows) Release(block *table.Block) {
	if r.chain == nil && r.from == nil {
		r.Rows.Release(block)
	}
}

func (r *rows) Blocks() table.Cursor { return r.cursor(r.part, &pool{create: r.program.newWorker}) }

func (r *rows) Close() error {
	r.release()
	return r.Rows.Close()
}
