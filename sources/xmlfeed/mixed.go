package xmlfeed

import (
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// mixedText is the text of an element that also has children. Each child that
// comes before a piece keeps its place, as in 1<br/>25, so that pieces never run together.
type mixedText struct {
	text []byte
	// next is the first place whose element is not yet marked in the text.
	next nested.Place
}

func (m *mixedText) add(rows *nested.Builder, parent nested.Place, piece []byte) error {
	for child := range rows.Children(parent, m.next) {
		m.text = append(m.text, '<')
		m.text = append(m.text, child.Name...)
		m.text = append(m.text, "/>"...)
	}
	m.next = rows.Next()
	m.text = append(m.text, piece...)
	if len(m.text) > table.MaxCellBytes {
		return table.ErrCellTooLarge
	}
	return nil
}
