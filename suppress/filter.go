package suppress

import (
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// Filter picks entries. One must be in one of the states, if any is set, and fit all the rest.
type Filter struct {
	States                  [Faulty + 1]bool
	Verdict, Column, Author string
}

// NeedsUses reports whether the sources must be compared to apply the filter.
func (f Filter) NeedsUses() bool { return f.States[Unused] || f.States[Changed] || f.States[Active] }

// Pick returns the positions of the entries that pass. uses may be nil, unless the filter needs them.
func (f Filter) Pick(entries []*Entry, uses []Use, asOf time.Time) []int {
	anyState := !slices.Contains(f.States[:], true)
	var picked []int
	for i, entry := range entries {
		inState := f.States[Expired] && entry.Expired(asOf) || uses != nil && f.States[uses[i].State]
		if (anyState || inState) && f.fits(entry) {
			picked = append(picked, i)
		}
	}
	return picked
}

func (f Filter) fits(entry *Entry) bool {
	return (f.Verdict == "" || entry.Verdict == VerdictName(f.Verdict)) &&
		(f.Column == "" || table.FoldName(entry.Column) == table.FoldName(f.Column)) &&
		(f.Author == "" || entry.Author == f.Author)
}
