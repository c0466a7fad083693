package xmlfeed

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// mixedText is the text of an element that also has children. Each child that
// comes before a piece keeps its place, as in 1<br/>25, so that pieces never run together.
type mixedText struct {
	text []byte
	// next is the first place whose element is not yet marked in the text.
	next nested.Place
	// filled is set once a piece is more than spaces. Until then, they may be mere layout.
	filled bool
}

// add takes the text before a child or, if it is the last piece, before the element's end.
func (m *mixedText) add(rows *nested.Builder, parent nested.Place, piece []byte, last bool) error {
	if !blank(piece) {
		m.filled = true
	} else if last || !endsInWordSpace(piece) {
		return nil
	}
	m.markChildren(rows, parent)
	m.text = append(m.text, piece...)
	if len(m.text) > table.MaxCellBytes {
		return table.ErrCellTooLarge
	}
	return nil
}

func (m *mixedText) markChildren(rows *nested.Builder, parent nested.Place) {
	for child := range rows.Children(parent, m.next) {
		m.text = append(m.text, '<')
		m.text = append(m.text, child.Name...)
		m.text = append(m.text, "/>"...)
	}
	m.next = rows.Next()
}

// finish returns the text. A space before the last children is not one around the value, so they are marked too.
func (m *mixedText) finish(rows *nested.Builder, parent nested.Place) []byte {
	if !m.filled {
		return nil
	}
	if endsInWordSpace(m.text) {
		m.markChildren(rows, parent)
	}
	return m.text
}

// endsInWordSpace reports whether text ends in spaces that indent no line.
func endsInWordSpace(text []byte) bool {
	rest := bytes.TrimRight(text, " ")
	return len(rest) < len(text) && (len(rest) == 0 || !blank(rest[len(rest)-1:]))
}
