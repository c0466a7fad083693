package reports

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// totals are the figures of the JSON result, flat.
func (c *comparison) totals() []output.Total {
	r := c.Result
	totals := []output.Total{{Name: "result", Value: output.TextCell(string(c.Status()))}}
	add := func(name string, n int) { totals = append(totals, output.Total{Name: name, Value: integerCell(n)}) }
	add("open", c.Outcome.Open)
	add("explained", c.Outcome.Explained)
	add("rows.paired", r.Rows.Paired)
	add("rows.different", r.Rows.Different)
	for _, source := range r.Sources {
		if hasRules(source) {
			add("sources."+source.Name+".filtered", source.Filtered())
			add("sources."+source.Name+".rejected", source.Rejected)
		}
	}
	add("cells.compared", r.Cells.Compared)
	add("cells.equal", r.Cells.Equal())
	add("cells.different", r.Cells.Different)
	add("cells.uncompared", r.Cells.Uncompared)
	add("cells.respelled", r.Cells.Respelled)
	add("cells.tolerated", r.Cells.Tolerated)
	totals = append(totals,
		output.Total{Name: "match_rate.paired", Value: fractionCell(r.Cells.Paired(), resultPlaces)},
		output.Total{Name: "match_rate.overall", Value: fractionCell(r.Cells.Overall(), resultPlaces)})
	if c.only != nil {
		add("filtered.listed", c.count())
		add("filtered.of", len(r.Differences))
	}
	return totals
}

// checks makes a test case of the rows, and one of each compared column.
func (c *comparison) checks() []Check {
	const unpaired, rejected, outside, failedCheck, duplicate = -1, -2, -3, -4, -5
	open := map[int][]int{}
	for i := range c.where(c.isOpen) {
		column := c.Result.Differences[i].Column
		switch c.Result.Differences[i].Kind {
		case compare.KindRow:
			if c.Result.Differences[i].Duplicate {
				column = duplicate
			}
		case compare.KindRejected:
			column = rejected
		case compare.KindOutside, compare.KindTable:
			column = outside
		case compare.KindCheck:
			column = failedCheck
		}
		open[column] = append(open[column], i)
	}
	check := func(name string, column int, counts tally) Check {
		if counts.open == 0 {
			return Check{Name: name}
		}
		failure := words.Count(counts.open, "open difference")
		if listed := len(open[column]); listed < counts.open {
			failure += fmt.Sprintf(", of which this filtered report lists %s", words.Number(listed))
		}
		fields := c.briefFields()
		if column == rejected {
			fields = c.rejectedFields()
		}
		return Check{Name: name, Failure: failure, Details: c.differences(name, slices.Values(open[column]), fields)}
	}
	checks := []Check{check("every row is in every source", unpaired, c.unpaired)}
	if c.Status() == suppress.Empty {
		checks[0].Failure = c.headline().Text
	}
	if c.duplicates.total() > 0 {
		checks = append(checks, check("no key has a duplicate", duplicate, c.duplicates))
	}
	if slices.ContainsFunc(c.Result.Sources, hasRules) {
		checks = append(checks, check("no row is rejected", rejected, c.rejected))
	}
	if c.outside.total() > 0 {
		checks = append(checks, check("what lies outside the table agrees", outside, c.outside))
	}
	if c.failedChecks.total() > 0 {
		checks = append(checks, check("every source has its usual rows", failedCheck, c.failedChecks))
	}
	for i, column := range c.Result.Columns {
		if column.Role == compare.Compared {
			checks = append(checks, check("column "+column.Name, i, c.columns[i]))
		}
	}
	return checks
}
