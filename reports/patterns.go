package reports

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
)

// patternsHeading names the section that has every cause.
const patternsHeading = "Patterns"

// cause is the differences of a pattern, and the money that they involve, if any.
type cause struct {
	group
	money table.Value
}

func (c *comparison) causeOf(p *patterns.Pattern) cause {
	open := p.OpenCount(c.Review)
	return cause{group{p.Title(), tally{open, len(p.Positions) - open}}, p.Money}
}

func mostOpenFirst(causes []cause) []cause {
	slices.SortStableFunc(causes, func(a, b cause) int { return a.before(b.tally) })
	return causes
}

// addPatterns counts the differences by their detected cause.
func (c *comparison) addPatterns(ctx context.Context, d *Document) error {
	found, err := patterns.Find(ctx, c.Result)
	causes := make([]cause, len(found))
	for i := range found {
		causes[i] = c.causeOf(&found[i])
	}
	d.Appendices = append(d.Appendices, d.setCauses(causes)...)
	return err
}

// addPatterns gives the whole the causes across its tables, and each part those of its own table.
func (w *whole) addPatterns(ctx context.Context, d *Document) error {
	found, err := patterns.Across(ctx, w.Set)
	d.Appendices = append(d.Appendices, d.setCauses(w.causes(found, 1))...)
	for _, part := range d.Parts {
		c := w.comparisons[w.Named(part.Title)]
		var own []cause
		for i := range found {
			for _, p := range found[i].Parts {
				if p.Table == part.Title {
					own = append(own, c.causeOf(p.Pattern))
				}
			}
		}
		part.Sections = append(part.Sections, part.setCauses(own)...)
	}
	return err
}

// causes counts the differences of the causes that are in so many tables.
func (w *whole) causes(found []patterns.Spanning, fewestTables int) []cause {
	var causes []cause
	for i := range found {
		if s := &found[i]; len(s.Tables()) >= fewestTables {
			open := s.OpenCount(w.Set)
			causes = append(causes, cause{group{s.Title(), tally{open, s.Count() - open}}, s.Money})
		}
	}
	return mostOpenFirst(causes)
}

// setCauses puts causes at the head of the summary. It returns a section of them all if that cannot hold them.
func (d *Document) setCauses(causes []cause) []Section {
	if len(causes) == 0 {
		return nil
	}
	causes = mostOpenFirst(causes)
	d.Causes = causesBreakdown("Differences by pattern", causes, mostGroups)
	if len(causes) <= mostGroups {
		return nil
	}
	d.Causes.Footnotes = append(d.Causes.Footnotes, "The section Patterns has all "+words.Number(len(causes))+".")
	return []Section{{Table: causesBreakdown(patternsHeading, causes, len(causes)).table(), Lead: 1}}
}

func causesBreakdown(name string, causes []cause, most int) *Breakdown {
	groups := make([]group, len(causes))
	sums := make([]table.Sum, min(most, len(causes)))
	money := make([]table.Value, len(sums))
	involved := false
	for i, c := range causes {
		groups[i] = c.group
		if row := min(i, most-1); sums[row].Add(c.money) {
			money[row] = sums[row].Value()
			involved = true
		}
	}
	b := breakdown(name, "Cause", groups, most)
	if !involved {
		return &b
	}
	b.Columns = append(b.Columns, stakeHeading)
	for i, cell := range amountCells(money...) {
		b.Rows[i] = append(b.Rows[i], cell)
	}
	b.Footnotes = []string{"At stake are the gaps in amounts and the amounts of unpaired rows, without their signs."}
	return &b
}
