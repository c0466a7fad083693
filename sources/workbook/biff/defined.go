package biff

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/a1"
)

// Define adds the next of the defined names. It belongs to a tab, from 0, or else to the whole workbook.
// That of a function stands for no formula.
func (n *Names) Define(name string, tab int, f Formula) {
	sheet := ""
	if tab >= 0 && tab < len(n.Tabs) {
		sheet = n.Tabs[tab]
	}
	n.Defined = append(n.Defined, Defined{Name: name, Sheet: sheet})
	if len(f.Tokens)+len(f.Extra) > 0 {
		f.Shared = true // Its references count from the cell that uses it.
		n.Definitions.Add(sheet, name, func() string { return n.formOf(f, place{}) })
	}
}

// formOf returns the form that a formula has in a cell.
func (n *Names) formOf(f Formula, at place) string {
	whole, ok := n.parse(f, at)
	if !ok {
		return a1.Unreadable(fmt.Sprintf("%x%x", f.Tokens, f.Extra))
	}
	return a1.Relative(string(whole.appendTo(nil)), at.row+1)
}

// Defined is the name of a range or a value, and the sheet that it belongs to, if any.
type Defined struct{ Name, Sheet string }

// definedAt returns one of the defined names, from 0.
func (p *parser) definedAt(n int) Defined {
	if n < 0 || n >= len(p.names.Defined) {
		p.failed = true
		return Defined{}
	}
	defined := p.names.Defined[n]
	defined.Name = p.checked(defined.Name)
	return defined
}
