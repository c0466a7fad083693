package suppress

import (
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// Filter picks entries. One must be in one of the states, if any is set, and fit all the rest.
type Filter struct {
	States                  [Uncompared + 1]bool
	Verdict, Column, Author string
	// Table is a name or a glob. Wholly leaves out a pattern that is also for other tables.
	Table  string
	Wholly bool
}

// NeedsUses reports whether the sources must be compared to apply the filter.
func (f Filter) NeedsUses() bool { return f.States[Unused] || f.States[Changed] || f.States[Active] }

// Pick returns the positions of the entries that pass. uses may be nil, unless the filter needs them.
func (f Filter) Pick(entries []*Entry, uses []Use, asOf time.Time) []int {
	anyState := !slices.Contains(f.States[:], true)
	var picked []int
	for i, entry := range entries {
		inState := f.States[Expired] && entry.Expired(asOf) || uses != nil && f.States[uses[i].State] ||
			entry.Held() && f.States[entry.heldState()]
		if (anyState || inState) && f.fits(entry) {
			picked = append(picked, i)
		}
	}
	return picked
}

func (f Filter) fits(entry *Entry) bool {
	return (f.Verdict == "" || entry.Verdict == VerdictName(f.Verdict)) &&
		(f.Column == "" || table.SameName(entry.Column, f.Column)) &&
		(f.Author == "" || entry.Author == f.Author || slices.Contains(entry.Editors(), f.Author)) &&
		(f.Table == "" || f.fitsTables(entry))
}

func (f Filter) fitsTables(entry *Entry) bool {
	names, globs := entry.TableNames()
	within, overlap := 0, false
	for _, name := range names {
		if table.MatchName(f.Table, name) {
			within++
		}
	}
	for _, glob := range globs {
		// A ? would fit the * of a glob, which stands for more than it does.
		if glob == f.Table || !strings.Contains(f.Table, "?") && table.MatchName(f.Table, glob) {
			within++
		}
		overlap = overlap || table.MatchName(glob, f.Table)
	}
	if f.Wholly {
		return within > 0 && within == len(entry.Tables)
	}
	return within > 0 || overlap
}
