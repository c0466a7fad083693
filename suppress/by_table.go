package suppress

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// ByTable finds the entries of a list that are about one table.
type ByTable struct {
	entries []*Entry
	// named has positions by the folded name of a table, and globbed by a glob.
	named, globbed map[string][]int
	// placed counts the entries that name a table.
	placed int
}

// IndexTables prepares a list for a job that compares many tables.
func IndexTables(entries []*Entry) *ByTable {
	b := &ByTable{entries: entries, named: map[string][]int{}, globbed: map[string][]int{}}
	for i, entry := range entries {
		if len(entry.Tables) > 0 {
			b.placed++
		}
		names, globs := entry.TableNames()
		for _, name := range names {
			folded := table.FoldName(name)
			b.named[folded] = append(b.named[folded], i)
		}
		for _, glob := range globs {
			b.globbed[glob] = append(b.globbed[glob], i)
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
	for glob, having := range b.globbed {
		if table.MatchName(glob, name) {
			positions = append(positions, having...)
		}
	}
	slices.Sort(positions)
	var own []*Entry
	for _, i := range slices.Compact(positions) {
		own = append(own, b.entries[i])
	}
	return own
}

// Misplaced tells of the entries for which CheckPlace fails, if there are any.
func (b *ByTable) Misplaced(many bool) []note.Note {
	n, has, job, remedy := b.placed, "a table", "only one", "remove it"
	if many {
		n, has, job, remedy = len(b.entries)-b.placed, "no table", "many", "give one"
	}
	if n == 0 {
		return nil
	}
	return []note.Note{note.Warn("misplaced-suppressions",
		"%s nothing: %s %s, and the job compares %s; tieout suppress edit --set-table can %s",
		words.Count(n, "suppression")+words.Pick(n, " covers", " cover"),
		words.Pick(n, "it names", "each names"), has, job, remedy)}
}
