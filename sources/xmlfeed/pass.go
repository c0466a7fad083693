package xmlfeed

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Spaces of fields that are not elements. No namespace starts with a space.
const (
	attributeSpace = " attribute "
	textSpace      = " text"
	wrapperSpace   = " wrapper "
)

// sampleElements is the least that a survey reads before it settles on a plan.
const sampleElements = 10_000

// pass is one walk through a document. It learns the document's shape, and
// spools the records that its plan names.
type pass struct {
	ctx  context.Context
	plan plan
	// enough, if set, is asked now and then whether the pass may stop.
	enough func() bool

	scanner    *xmlscan.Scanner
	namespaces namespaces
	document   *nested.Field // the parent of the root element
	roles      map[*nested.Field]role
	elements   int
	nextCheck  int

	rows    *nested.Builder
	carried []carried
	late    map[*nested.Field]bool // labels that came after records which they describe
	// emptyGroups are the paths of groups whose own values reached no row.
	emptyGroups []string
}

// role is what a plan makes of an element outside the records.
type role struct {
	path    string
	record  bool
	carries bool   // its attributes become columns
	label   bool   // its text becomes a column
	group   string // which of several paths to records this is
}

// carried is a value from around a record that becomes part of its row.
type carried struct {
	field *nested.Field
	value []byte
}

func newPass(ctx context.Context, p plan) *pass {
	return &pass{
		ctx:       ctx,
		plan:      p,
		document:  nested.NewTree(),
		roles:     map[*nested.Field]role{},
		nextCheck: sampleElements,
		rows:      nested.NewBuilder(),
		late:      map[*nested.Field]bool{},
	}
}

func (p *pass) run(open func() (io.Reader, error)) error {
	text, err := open()
	if err != nil {
		return err
	}
	p.scanner = xmlscan.New(cancellable{p.ctx, text})
	err = p.content(p.document, "")
	switch {
	case errors.Is(err, table.ErrStop):
	case p.scanner.Err() != nil:
		return p.scanner.Err()
	case err != nil:
		return &xmlscan.Error{Line: p.scanner.Line(), Err: err}
	}
	p.graft()
	return nil
}

// graft completes the document's shape with what was learnt inside the records.
func (p *pass) graft() {
	fields := p.rows.Root.Children
	isText := func(f *nested.Field) bool { return f.Space == textSpace }
	inside := slices.DeleteFunc(slices.Clone(fields), func(f *nested.Field) bool {
		return isText(f) || strings.HasPrefix(f.Space, wrapperSpace)
	})
	filled := slices.ContainsFunc(fields, isText)
	for f, role := range p.roles {
		if role.record {
			f.Children, f.Filled = inside, filled
		}
	}
}

// content walks what is inside an element that is no record.
func (p *pass) content(parent *nested.Field, path string) error {
	rowsBefore := p.rows.Root.Count
	for {
		token := p.scanner.Next()
		if token != xmlscan.Done && !blank(p.scanner.Text()) {
			parent.Filled = true
		}
		if token != xmlscan.Start {
			return nil
		}
		f, err := parent.Child(p.scanner.Name(), "")
		if err != nil {
			return err
		}
		if f.Count == 0 {
			if len(path) > maxPath {
				return errLongPath
			}
			p.roles[f] = p.plan.role(path + "/" + f.Name)
		}
		f.Occur()
		role := p.roles[f]
		if role.record {
			err = p.record(f, role)
		} else {
			err = p.wrapper(f, role)
		}
		if err == nil && role.label && !f.Again() {
			p.late[f] = p.late[f] || p.rows.Root.Count > rowsBefore
			err = p.carry([]byte(f.Name), role.path, parent.Name+"."+f.Name, slices.Clone(p.scanner.Text()))
		}
		if err != nil {
			return err
		}
	}
}

// wrapper walks an element that is no record.
func (p *pass) wrapper(f *nested.Field, role role) error {
	p.elements++
	if p.enough != nil && p.elements == p.nextCheck {
		p.nextCheck *= 2
		if p.enough() {
			return table.ErrStop
		}
	}
	attrs := p.scanner.Attrs()
	outer := len(p.carried)
	rowsBefore := p.rows.Root.Count
	mark := p.namespaces.declare(attrs)
	defer p.namespaces.restore(mark)
	for _, attr := range attrs {
		name, space, isData := p.namespaces.attribute(attr.Name)
		if !isData {
			continue
		}
		field, err := f.Child(name, space)
		if err != nil {
			return err
		}
		field.Occur()
		if role.carries {
			if err := p.carry(name, role.path+space, f.Name+"."+field.Name, slices.Clone(attr.Value)); err != nil {
				return err
			}
		}
	}
	line := p.scanner.Line()
	err := p.content(f, role.path)
	switch {
	case err != nil || p.rows.Root.Count > rowsBefore || len(p.carried) == outer:
	case p.plan.found:
		// What was taken for a group may be a record whose list is empty, so it must not vanish.
		err = p.begin()
		if err == nil {
			err = p.rows.End(line)
		}
	case !slices.Contains(p.emptyGroups, role.path):
		p.emptyGroups = append(p.emptyGroups, role.path)
	}
	p.carried = p.carried[:outer]
	return err
}

func (p *pass) carry(name []byte, space, alias string, value []byte) error {
	field, err := p.rows.Root.Child(name, wrapperSpace+space)
	if err != nil {
		return err
	}
	field.Alias, field.Added = alias, true
	p.carried = append(p.carried, carried{field, value})
	return nil
}

// begin starts a row with the values carried to it.
func (p *pass) begin() error {
	p.rows.Begin()
	for _, c := range p.carried {
		place, err := p.rows.Enter(nested.Record, c.field)
		if err != nil {
			return err
		}
		p.rows.Set(place, c.value, table.Untyped)
	}
	return nil
}

func blank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}

// cancellable is a reader that stops when its context does.
type cancellable struct {
	ctx    context.Context
	source io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(p)
}
