package output

import (
	"bufio"
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// xmlNesting writes each row as nested elements.
type xmlNesting struct {
	*nesting
	line []byte
	// fault is set once a cell has more levels than elements can tell apart.
	fault error
}

// attributeMark starts the name of an attribute that an element beside it has too.
const attributeMark = "@"

func writeNestedXML(ctx context.Context, w *bufio.Writer, t Table) error {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = strings.Join(xmlSteps(column), ".")
	}
	nesting, err := newNesting(ctx, t, distinct(names), xmlSteps)
	if err != nil {
		return err
	}
	const instance = "http://www.w3.org/2001/XMLSchema-instance"
	fmt.Fprintf(w, "%s<rows schema=\"%d\" xmlns:xsi=%q>\n", xml.Header, Schema, instance)
	n := &xmlNesting{nesting: nesting}
	err = t.Each(ctx, func(row []Cell) error {
		n.load(row)
		n.line = append(n.line[:0], "  "...)
		n.element("row", n.root)
		if n.fault != nil {
			return n.fault
		}
		_, err := w.Write(append(n.line, '\n'))
		return err
	})
	w.WriteString("</rows>\n")
	return err
}

// xmlSteps returns the steps of a column as names that XML allows. It is one step if it would read back otherwise.
func xmlSteps(column string) []string {
	steps := stepsOf(column)
	for i, step := range steps {
		name, marked := strings.CutPrefix(step, attributeMark)
		if marked && i == len(steps)-1 && isXMLName(name) {
			break
		}
		steps[i] = xmlName(step)
		if steps[i][0] == '_' && !strings.HasPrefix(step, "_") {
			return []string{xmlName(column)}
		}
	}
	return steps
}

// element writes one occurrence of a branch. Beside a value of its own, its plain fields are attributes.
func (n *xmlNesting) element(name string, b *branch) {
	n.line = append(append(n.line, '<'), name...)
	var inside []*branch
	for _, child := range b.children {
		text, plain := n.attribute(b, child)
		if !plain {
			inside = append(inside, child)
			continue
		}
		n.line = fmt.Appendf(n.line, ` %s="%s"`, strings.TrimPrefix(child.name, attributeMark), AppendXML(nil, []byte(text)))
	}
	var value any
	if b.own >= 0 {
		value = n.values[b.own]
	}
	if b.own >= 0 && n.empty(b) && (b.children == nil || !b.idle) {
		n.line = append(n.line, ` xsi:nil="true"/>`...)
		return
	}
	n.line = append(n.line, '>')
	switch value := value.(type) {
	case string:
		n.line = AppendXML(n.line, []byte(value))
	case []any:
		n.refuse(b, len(value) > 0)
	}
	start := len(n.line)
	for _, child := range inside {
		n.member(child, false)
	}
	// An element with nothing in it would read as empty, where its fields are null.
	if len(n.line) == start && n.empty(b) && len(inside) > 0 {
		n.member(inside[0], true)
	}
	n.line = append(append(append(n.line, "</"...), name...), '>')
}

func (n *xmlNesting) attribute(parent, b *branch) (text string, ok bool) {
	besideValue := parent.own >= 0 && b.name != "xmlns" &&
		!slices.ContainsFunc(parent.children, func(other *branch) bool { return other.name == attributeMark+b.name })
	if b.children != nil || !besideValue && !strings.HasPrefix(b.name, attributeMark) {
		return "", false
	}
	text, ok = n.values[b.own].(string)
	return text, ok
}

// member writes every occurrence of a branch. One that is null is left out, unless it is wanted.
func (n *xmlNesting) member(b *branch, wanted bool) {
	name := strings.TrimPrefix(b.name, attributeMark)
	if n.empty(b) && !wanted && (!b.idle || name != b.name) {
		return
	}
	count := n.count(b)
	if count == 0 {
		n.element(name, b)
		return
	}
	n.eachItem(b, count, func(int) {
		n.refuse(b, n.listsAgain(b))
		n.element(name, b)
	})
}

func (n *xmlNesting) refuse(b *branch, unfit bool) {
	if unfit && n.fault == nil {
		n.fault = fmt.Errorf("column %s has lists that nested XML cannot tell apart; write JSON, or leave out nested",
			words.Quote(n.table.Columns[b.columns[0]]))
	}
}
