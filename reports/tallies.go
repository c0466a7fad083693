package reports

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// group is the differences that share a column or a verdict.
type group struct {
	name string
	tally
}

// largestFirst puts what is open before what is explained.
func largestFirst(groups []group) []group {
	slices.SortStableFunc(groups, func(a, b group) int { return a.before(b.tally) })
	return groups
}

func (t tally) before(other tally) int { return cmp.Or(other.open-t.open, other.explained-t.explained) }

const wholeRow, duplicateRow, rejectedRow = "(whole row)", "(duplicate row)", "(rejected row)"

func (c *comparison) columnGroups() []group {
	groups := []group{
		{"(whole table)", c.missingTable},
		{wholeRow, c.unpaired},
		{duplicateRow, c.duplicates},
		{rejectedRow, c.rejected},
		{"(outside the table)", c.outside},
		{"(check)", c.failedChecks},
		{"(layout)", c.layouts},
	}
	for i, counts := range c.columns {
		groups = append(groups, group{c.Result.Columns[i].Name, counts})
	}
	return largestFirst(slices.DeleteFunc(groups, func(g group) bool { return g.total() == 0 }))
}

func verdictGroups(verdicts map[string]int, allowed *suppress.Allowed) []group {
	var groups []group
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		counts := tally{explained: verdicts[verdict]}
		if allowed.LeavesOpen(verdict) {
			counts = tally{open: counts.explained}
		}
		groups = append(groups, group{verdict, counts})
	}
	return largestFirst(groups)
}

// mostGroups keeps a summary to one page.
const mostGroups = 8

// capped adds up the smallest groups, when there are too many.
func capped(groups []group, most int) []group {
	if len(groups) <= most {
		return groups
	}
	others := group{name: "(" + words.Count(len(groups)-most+1, "other") + ")"}
	for _, g := range groups[most-1:] {
		others.open += g.open
		others.explained += g.explained
	}
	return append(slices.Clip(groups[:most-1]), others)
}

func (c *comparison) byColumn() Breakdown {
	b := breakdown("Differences by column", "Column", c.columnGroups(), mostGroups)
	b.Bars = 2
	b.Beside = true
	return b
}

func byVerdict(verdicts map[string]int, allowed *suppress.Allowed) Breakdown {
	return breakdown("Differences by verdict", "Verdict", verdictGroups(verdicts, allowed), mostGroups)
}

func breakdown(name, by string, groups []group, most int) Breakdown {
	b := Breakdown{Name: name, Columns: []string{by, "Open", "Explained", "Total"}}
	for _, g := range capped(groups, most) {
		row := []output.Cell{output.TextCell(g.name), countCell(g.open), countCell(g.explained), countCell(g.total())}
		b.Rows = append(b.Rows, row)
	}
	return b
}
