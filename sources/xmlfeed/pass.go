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
	turns   turns
	// envelope takes every value that reaches no row. A survey has none.
	envelope *nested.Envelope
}

// role is what a plan makes of an element outside the records.
type role struct {
	path    string
	record  bool
	carries bool   // its attributes become columns
	label   bool   // its text becomes a column
	inTurn  bool   // the turn of the group that it is in may become a column
	group   string // which of several paths to records this is
}

// carried is a value from around a record that becomes part of its row.
type carried struct {
	field *nested.Field
	value []byte
	// step and line say where it stands in its wrapper.
	step string
	line int
}

func newPass(ctx context.Context, p plan) *pass {
	return &pass{
		ctx:       ctx,
		plan:      p,
		document:  nested.NewTree(),
		roles:     map[*nested.Field]role{},
		nextCheck: sampleElements,
		rows:      nested.NewBuilder(),
		turns:     turns{},
	}
}

// newReading returns a pass that keeps what is outside the records too.
func newReading(ctx context.Context, p plan) *pass {
	reading := newPass(ctx, p)
	reading.envelope = nested.NewEnvelope()
	return reading
}

func (p *pass) run(open func() (io.Reader, error)) error {
	text, err := open()
	if err != nil {
		return err
	}
	p.scanner = xmlscan.New(cancellable{p.ctx, text})
	_, err = p.content(p.document, "")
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

// content walks what is inside an element that is no record, and reports whether
// it has no children. Its text is then still the scanner's.
func (p *pass) content(parent *nested.Field, path string) (leaf bool, err error) {
	rowsBefore := p.rows.Root.Count
	for leaf = true; err == nil; leaf = false {
		token := p.scanner.Next()
		if token != xmlscan.Done && !blank(p.scanner.Text()) {
			parent.Filled = true
			if token == xmlscan.Start || !leaf {
				p.envelope.AddAt(textStep, p.scanner.Text(), p.scanner.Line())
			}
		}
		if token != xmlscan.Start {
			return leaf, nil
		}
		err = p.child(parent, path, p.rows.Root.Count > rowsBefore)
	}
	return false, err
}

// child walks the element just started. It is late if records of its parent came before it.
func (p *pass) child(parent *nested.Field, path string, late bool) error {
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
	if role.inTurn && !f.Again() {
		if err := p.carryTurn(parent, path); err != nil {
			return err
		}
	}
	if role.record {
		return p.record(f, role)
	}
	line := p.scanner.Line()
	// A label that comes after the records which it describes can no longer reach their rows.
	role.label = role.label && !f.Again() && !late
	if err := p.wrapper(f, role); err != nil || !role.label {
		return err
	}
	label := carried{value: slices.Clone(p.scanner.Text()), step: f.Name, line: line}
	return p.carry([]byte(f.Name), role.path, parent.Name+"."+f.Name, label)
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
	outer := len(p.carried)
	rowsBefore := p.rows.Root.Count
	line := p.scanner.Line()
	mark := p.namespaces.declare(p.scanner.Attrs())
	defer p.namespaces.restore(mark)
	if !role.label {
		p.envelope.Enter(f.Name)
		defer p.envelope.Leave()
	}
	hasAttributes, err := p.wrapperAttributes(f, role, line)
	if err != nil {
		return err
	}
	leaf, err := p.content(f, role.path)
	if err != nil {
		return err
	}
	// An empty element counts, unless its attributes stand for it, or it is the whole document.
	bare := !hasAttributes && p.scanner.Depth() > 0
	if leaf && !role.label && (bare || !blank(p.scanner.Text())) {
		p.envelope.Add(p.scanner.Text(), line)
	}
	if p.rows.Root.Count == rowsBefore && len(p.carried) > outer {
		err = p.emptyGroup(p.carried[outer:], line)
	}
	p.carried = p.carried[:outer]
	return err
}

// wrapperAttributes takes those of the element just started, and reports whether any is data.
func (p *pass) wrapperAttributes(f *nested.Field, role role, line int) (some bool, err error) {
	for _, attr := range p.scanner.Attrs() {
		name, space, value, meaning := p.namespaces.attribute(&attr)
		if meaning != data {
			continue
		}
		some = true
		field, err := f.Child(name, space)
		if err != nil {
			return some, err
		}
		field.Occur()
		step := "@" + field.Name
		if !role.carries {
			p.envelope.AddAt(step, value, line)
			continue
		}
		own := carried{value: slices.Clone(value), step: step, line: line}
		if err := p.carry(name, role.path+space, f.Name+"."+field.Name, own); err != nil {
			return some, err
		}
	}
	return some, nil
}

// emptyGroup keeps the values of a group that had no record to carry them to.
func (p *pass) emptyGroup(values []carried, line int) error {
	if !p.plan.found {
		for _, c := range values {
			p.envelope.AddAt(c.step, c.value, c.line)
		}
		return nil
	}
	// What was taken for a group may be a record whose list is empty.
	if err := p.begin(); err != nil {
		return err
	}
	return p.rows.End(line)
}

func (p *pass) carry(name []byte, space, alias string, c carried) (err error) {
	if c.field, err = p.rows.Root.Child(name, wrapperSpace+space); err != nil {
		return err
	}
	c.field.Alias, c.field.Added = alias, true
	p.carried = append(p.carried, c)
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
