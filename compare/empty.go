package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// keepEmptyApart makes empty text a value of its own wherever every source can tell it from null.
func (p *plan) keepEmptyApart() {
	tables := make([]*table.Table, len(p.sources))
	for s, source := range p.sources {
		tables[s] = source.Table
	}
	if !table.KeepEmptyApart(tables) {
		return
	}
	for c := range p.columns {
		apart := !p.computedInFeed(c)
		for s := range p.sources {
			p.readings[s][c].EmptyText = apart
		}
	}
}

// computedInFeed reports whether a feed's rules make a column.
// Their blank may stand for an empty element as well as for an absent one.
func (p *plan) computedInFeed(c int) bool {
	for s := range p.columns[c].In.All() {
		if source := &p.sources[s]; !source.Table.KeepsNull && slices.Contains(source.Computed, p.at[s][c]) {
			return true
		}
	}
	return false
}
