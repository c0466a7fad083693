package xmlfeed

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// record spools the element just started.
func (p *pass) record(f *nested.Field, role role) error {
	line := p.scanner.Line()
	outer := len(p.carried)
	if role.group != "" {
		if err := p.carry([]byte("group"), "", "_group", carried{value: []byte(role.group)}); err != nil {
			return err
		}
	}
	if err := p.begin(); err != nil {
		return err
	}
	p.carried = p.carried[:outer]
	if err := p.flatten(f.Name); err != nil {
		return err
	}
	return p.rows.End(line)
}

// flatten adds all of the record just started to the row that was begun.
func (p *pass) flatten(name string) error {
	mark := p.namespaces.declare(p.scanner.Attrs())
	_, err := p.attributes(nested.Record, p.rows.Root)
	if err != nil {
		return err
	}
	text, _, err := p.inside(nested.Record, p.rows.Root)
	if err != nil {
		return err
	}
	p.namespaces.restore(mark)
	if blank(text) {
		return nil
	}
	own, err := p.rows.Root.Child([]byte(name), textSpace)
	if err != nil {
		return err
	}
	own.Alias, own.Added = "#text", true
	return p.set(nested.Record, own, text)
}

// inside adds the children of the element just started. It returns the
// element's own text, and whether it had no children.
func (p *pass) inside(place nested.Place, f *nested.Field) (text []byte, leaf bool, err error) {
	s := p.scanner
	if text, ok := s.Leaf(); ok {
		return text, true, nil
	}
	mixed := mixedText{next: p.rows.Next()}
	for leaf = true; ; leaf = false {
		if !leaf {
			if err := p.expectedLeaves(place, f); err != nil {
				return nil, false, err
			}
		}
		token := s.Next()
		if token == xmlscan.End && leaf {
			return s.Text(), true, nil
		}
		if between := s.Text(); len(between) > 0 {
			if err := mixed.add(p.rows, place, between, token != xmlscan.Start); err != nil {
				return nil, false, err
			}
		}
		if token != xmlscan.Start {
			return mixed.finish(p.rows, place), false, s.Err()
		}
		if err := p.element(place, f); err != nil {
			return nil, false, err
		}
	}
}

// expectedLeaves adds the plain children that come in the order of the record
// before. Most do, and then their names need only be compared.
func (p *pass) expectedLeaves(within nested.Place, parent *nested.Field) error {
	for f := parent.Expected(); f != nil && f.Space == p.namespaces.unprefixed.element; f = parent.Expected() {
		text, ok := p.scanner.NextLeaf(f.Name)
		if !ok {
			break
		}
		parent.Confirm()
		if err := p.set(within, f, unlessBlank(text)); err != nil {
			return err
		}
	}
	return nil
}

func unlessBlank(text []byte) []byte {
	if len(text) > 0 && text[0] <= ' ' && blank(text) {
		return nil
	}
	return text
}

// element adds the element just started to its parent.
func (p *pass) element(within nested.Place, parent *nested.Field) error {
	s := p.scanner
	mark := p.namespaces.declare(s.Attrs())
	name, full := s.Name(), s.FullName()
	f, err := parent.Child(name, p.namespaces.element(full, name))
	if err != nil {
		return err
	}
	if f.Count == 0 {
		f.Alias = string(full)
	}
	place, err := p.rows.Enter(within, f)
	if err != nil {
		return err
	}
	isNull, err := p.attributes(place, f)
	if err != nil {
		return err
	}
	hasAttributes := p.rows.Next() > place+1
	text, leaf, err := p.inside(place, f)
	p.namespaces.restore(mark)
	text = unlessBlank(text)
	switch {
	case err != nil:
		return err
	case len(text) > 0:
		err = p.rows.SetCopy(place, text)
	case leaf && hasAttributes:
		p.rows.Mention(place)
	case leaf && isNull:
		p.rows.Set(place, nil, table.Untyped)
	case leaf:
		p.rows.Set(place, nil, table.TypeText)
	}
	if err == nil && isNull && (len(text) > 0 || !leaf) {
		// It says that it is null and yet has content, so both are kept.
		err = p.setAttribute(place, f, []byte("nil"), attributeSpace+instanceNamespace, []byte("xsi:nil"), []byte("true"))
	}
	return err
}

// attributes adds those of the element just started, and reports whether they call it null.
func (p *pass) attributes(place nested.Place, parent *nested.Field) (isNull bool, err error) {
	attrs := p.scanner.Attrs()
	for i := 0; i < len(attrs) && err == nil; i++ {
		switch name, space, value, meaning := p.namespaces.attribute(&attrs[i]); meaning {
		case data:
			err = p.setAttribute(place, parent, name, space, attrs[i].Name, value)
		case saysNull:
			isNull = true
		case forParsers:
		}
	}
	return isNull, err
}

func (p *pass) setAttribute(at nested.Place, of *nested.Field, name []byte, space string, written, value []byte) error {
	f, err := of.Child(name, space)
	if err != nil {
		return err
	}
	if f.Count == 0 {
		f.Alias = "@" + string(written)
	}
	if err := p.set(at, f, value); err != nil {
		return err
	}
	if f.Again() {
		return fmt.Errorf("the XML is malformed: an element has the attribute %.80s twice; remove one", written)
	}
	return nil
}

// set adds a field that has only a value.
func (p *pass) set(within nested.Place, f *nested.Field, text []byte) error {
	place, err := p.rows.Enter(within, f)
	if err != nil {
		return err
	}
	return p.rows.SetCopy(place, text)
}
