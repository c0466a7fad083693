package xmlfeed

import (
	"bytes"
	"fmt"

	"github.com/tieout-dev/tieout/sources/xmlscan"
)

const instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"

// namespaces knows what each prefix stands for at the current element. Fields
// are told apart by namespace, since a feed may change prefixes as it goes.
type namespaces struct {
	unprefixed binding
	prefixes   map[string]*binding
	hidden     []hidden
}

// binding holds a namespace as the Space of an element and of an attribute.
type binding struct{ element, attribute string }

// hidden is what a prefix stood for before an open element declared it anew.
type hidden struct {
	current *binding
	was     binding
}

// declare applies an element's declarations, and returns a mark for restore.
func (n *namespaces) declare(attrs []xmlscan.Attr) (mark int) {
	mark = len(n.hidden)
	for i := range attrs {
		n.declareOne(&attrs[i])
	}
	return mark
}

func (n *namespaces) declareOne(attr *xmlscan.Attr) {
	if attr.Name[0] != 'x' {
		return
	}
	b := &n.unprefixed
	if prefix, local := xmlscan.SplitName(attr.Name); string(prefix) == "xmlns" {
		b = n.lookup(local)
	} else if string(attr.Name) != "xmlns" {
		return
	}
	if b.element != string(attr.Value) {
		n.hidden = append(n.hidden, hidden{b, *b})
		*b = bind(string(attr.Value))
	}
}

func bind(namespace string) binding {
	space := attributeSpace + namespace
	return binding{element: space[len(attributeSpace):], attribute: space}
}

// restore undoes the declarations made since a mark.
func (n *namespaces) restore(mark int) {
	for last := len(n.hidden) - 1; last >= mark; last-- {
		*n.hidden[last].current = n.hidden[last].was
		n.hidden = n.hidden[:last]
	}
}

// lookup returns the binding of a prefix. An undeclared one stands for itself.
func (n *namespaces) lookup(prefix []byte) *binding {
	b := n.prefixes[string(prefix)]
	if b == nil {
		if n.prefixes == nil {
			n.prefixes = map[string]*binding{}
		}
		b = new(bind(string(prefix)))
		n.prefixes[string(prefix)] = b
	}
	return b
}

// element returns the Space of an element, given its name with and without a prefix.
func (n *namespaces) element(full, local []byte) string {
	if len(full) == len(local) {
		return n.unprefixed.element
	}
	return n.lookup(full[:len(full)-len(local)-1]).element
}

// meaning is what an attribute is for.
type meaning uint8

const (
	forParsers meaning = iota // a declaration, or where the schema is
	data
	saysNull // xsi:nil="true"
)

// attribute returns an attribute's local name, Space and value, and what it is for.
func (n *namespaces) attribute(attr *xmlscan.Attr) (local []byte, space string, value []byte, m meaning) {
	prefix, local := xmlscan.SplitName(attr.Name)
	switch {
	case string(attr.Name) == "xmlns" || string(prefix) == "xmlns":
		return nil, "", nil, forParsers
	case prefix == nil:
		return local, attributeSpace, attr.Value, data
	}
	b := n.lookup(prefix)
	if b.element != instanceNamespace && b.element != "xsi" {
		return local, b.attribute, attr.Value, data
	}
	switch value = bytes.TrimSpace(attr.Value); string(local) {
	case "type":
		return local, b.attribute, n.expand(value), data
	case "nil":
		if string(value) == "true" || string(value) == "1" {
			return local, b.attribute, value, saysNull
		}
		return nil, "", nil, forParsers
	case "schemaLocation", "noNamespaceSchemaLocation":
		return nil, "", nil, forParsers
	}
	return local, b.attribute, attr.Value, data
}

// expand spells the name of a type with its namespace, as in {urn:bonds}Callable, whatever its prefix.
func (n *namespaces) expand(name []byte) []byte {
	prefix, local := xmlscan.SplitName(name)
	space := n.element(name, local)
	if space == string(prefix) {
		return name // it has no namespace, or an undeclared prefix
	}
	return fmt.Appendf(nil, "{%s}%s", space, local)
}
