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

// causes counts the differences of all the tables by their detected cause, if that is in so many tables.
func (w *whole) causes(ctx context.Context, fewestTables int) ([]group, error) {
	found, err := patterns.Across(ctx, w.Set)
	var groups []group
	for i := range found {
		if cause := &found[i]; len(cause.Tables()) >= fewestTables {
			open := cause.OpenCount(w.Set)
			groups = append(groups, group{cause.Title(), tally{open, cause.Count() - open}})
		}
	}
	return largestFirst(groups), err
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
