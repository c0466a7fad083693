package reports

import (
	"context"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
)

// mostPatterns keeps a summary to one page.
const mostPatterns = 6

// addPatterns counts the differences by their detected cause, those with most open first.
func (c *comparison) addPatterns(ctx context.Context, d *Document) error {
	found, err := patterns.Find(ctx, c.Result)
	if err != nil {
		return err
	}
	groups := make([]group, len(found))
	for i := range found {
		open := len(found[i].Open(c.Review))
		groups[i] = group{found[i].Title(), tally{open, len(found[i].Positions) - open}}
	}
	d.addPatterns(groups)
	return nil
}

func (d *Document) addPatterns(groups []group) {
	if len(groups) == 0 {
		return
	}
	b := breakdown("Differences by pattern", "Pattern", largestFirst(groups), mostPatterns)
	if len(groups) > mostPatterns {
		all := breakdown("Patterns", "Pattern", groups, len(groups))
		d.Appendices = append(d.Appendices, Section{Table: all.table(), Lead: 1})
		b.Footnotes = []string{"The section Patterns has all " + words.Number(len(groups)) + "."}
	}
	d.Breakdowns = append(d.Breakdowns, b)
}
