package xmlfeed

import (
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Flattener gives a feed's columns to the records of a reader that knows its kind
// of document, and so walks the elements around the records itself.
type Flattener struct{ pass pass }

// NewFlattener returns a flattener that reads from a scanner into rows.
func NewFlattener(scanner *xmlscan.Scanner, rows *nested.Builder) *Flattener {
	return &Flattener{pass{scanner: scanner, rows: rows}}
}

// Enter takes the element just started for one around the records. It gives each
// attribute that is data to a function, and returns what to call at the element's end.
func (f *Flattener) Enter(attribute func(name, value []byte)) (leave func()) {
	p := &f.pass
	mark := p.namespaces.declare(p.scanner.Attrs())
	for _, attr := range p.scanner.Attrs() {
		if name, _, value, meaning := p.namespaces.attribute(&attr); meaning == data {
			attribute(name, value)
		}
	}
	return func() { p.namespaces.restore(mark) }
}

// Record adds all of the element just started, which has the given name, to the row that was begun.
func (f *Flattener) Record(name string) error { return f.pass.flatten(name) }
