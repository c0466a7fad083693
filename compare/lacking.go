package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Lone returns the result for a table that too few of the named sources have for
// anything to be compared. Its one difference says which lack it.
func Lone(names []string, options Options) *Result {
	r := &Result{idScope: options.IDScope, readings: make([][]table.Reading, len(names))}
	for _, name := range names {
		r.Sources = append(r.Sources, SourceSummary{Name: name})
	}
	r.addMissingTable(options.Lacking)
	return r
}

// addMissingTable adds the difference of a table that some sources lack, if any do.
func (r *Result) addMissingTable(lacking []string) {
	if len(lacking) == 0 {
		return
	}
	aside := r.newAside(MissingTableName(lacking))
	for s, source := range r.Sources {
		aside.Texts[s] = "present"
		if slices.Contains(lacking, source.Name) {
			aside.Texts[s] = "missing"
		}
	}
	r.addAside(KindTable, allSources(len(r.Sources)), aside)
}

// MissingTableName names the difference of a table that some sources lack. Their order must not change its id.
func MissingTableName(lacking []string) string {
	return "missing from " + words.List(slices.Sorted(slices.Values(lacking)))
}

// LacksTable reports whether some source has no such table. That is then the first difference.
func (r *Result) LacksTable() bool {
	return len(r.Differences) > 0 && r.Differences[0].Kind == KindTable
}

// Lone reports whether too few sources have the table for anything to have been compared.
func (r *Result) Lone() bool { return r.LacksTable() && len(r.Columns) == 0 && r.Empty() }
