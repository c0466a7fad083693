package screen

import (
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// TagSign stands before a row of several entries.
const TagSign = "▸ "

// CoverOf says what an entry covers, with its tables if this is not the only one. Of several, it says how many in what.
func CoverOf(entries []*suppress.Entry) string {
	switch first := entries[0]; {
	case len(entries) > 1:
		return words.Number(len(entries)) + " in " + words.List(columnsOf(entries))
	case first.ForSeveral():
		return first.Describe()
	default:
		return first.DescribeInTable()
	}
}

// columnsOf names the columns of some entries, the commonest first. What has no column goes by its kind.
func columnsOf(entries []*suppress.Entry) []string {
	counts := map[string]int{}
	for _, e := range entries {
		if e.Column == "" {
			counts["("+e.Kind+")"]++
		} else {
			counts[e.Column]++
		}
	}
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return names
}
