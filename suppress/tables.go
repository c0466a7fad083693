package suppress

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// ByTable finds the entries of a list that are about one table.
type ByTable struct {
	entries []*Entry
	// named has positions by the folded name of a table, and wide those of entries that have a glob.
	named map[string][]int
	wide  []int
}

// IndexTables prepares a list for a job that compares many tables.
func IndexTables(entries []*Entry) *ByTable {
	b := &ByTable{entries: entries, named: map[string][]int{}}
	for i, entry := range entries {
		if entry.Scope == Pattern && slices.ContainsFunc(entry.Tables, table.IsGlob) {
			b.wide = append(b.wide, i)
			continue
		}
		for _, name := range entry.Tables {
			folded := table.FoldName(name)
			b.named[folded] = append(b.named[folded], i)
		}
	}
	return b
}

// All returns the whole list.
func (b *ByTable) All() []*Entry { return b.entries }

// Of returns the entries about a table, in their order. The one table of a job that has
// no more has no name, and all the entries that name none are about it.
func (b *ByTable) Of(name string) []*Entry {
	if name == "" {
		return slices.DeleteFunc(slices.Clone(b.entries), func(e *Entry) bool { return len(e.Tables) > 0 })
	}
	positions := slices.Clone(b.named[table.FoldName(name)])
	for _, i := range b.wide {
		if slices.ContainsFunc(b.entries[i].Tables, func(glob string) bool { return table.MatchName(glob, name) }) {
			positions = append(positions, i)
		}
	}
	slices.Sort(positions)
	var own []*Entry
	for _, i := range slices.Compact(positions) {
		own = append(own, b.entries[i])
	}
	return own
}
