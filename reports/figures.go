package reports

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

func (c *comparison) totals() []output.Total {
	var ofSources []output.Total
	for _, source := range c.Result.Sources {
		if hasRules(source) {
			ofSources = append(ofSources,
				countTotal("sources."+source.Name+".filtered", source.Filtered()),
				countTotal("sources."+source.Name+".rejected", source.Rejected))
		}
	}
	return flatFigures(c.figures(), ofSources, c.alone().share())
}

func countTotal(name string, n int) output.Total {
	return output.Total{Name: name, Value: integerCell(n)}
}

// flatFigures are the figures of the JSON result, flat. more are those that only one table, or only many, have.
func flatFigures(f tableset.Figures, more []output.Total, s share) []output.Total {
	totals := []output.Total{{Name: "result", Value: output.TextCell(string(f.Status))}}
	add := func(name string, n int) { totals = append(totals, countTotal(name, n)) }
	add("open", f.Open)
	add("explained", f.Explained)
	add("rows.paired", f.Rows.Paired)
	add("rows.different", f.Rows.Different)
	totals = append(totals, more...)
	add("cells.compared", f.Cells.Compared)
	add("cells.equal", f.Cells.Equal())
	add("cells.different", f.Cells.Different)
	add("cells.uncompared", f.Cells.Uncompared)
	add("cells.respelled", f.Cells.Respelled)
	add("cells.tolerated", f.Cells.Tolerated)
	totals = append(totals,
		output.Total{Name: "match_rate.paired", Value: fractionCell(f.Cells.Paired(), resultPlaces)},
		output.Total{Name: "match_rate.overall", Value: fractionCell(f.Cells.Overall(), resultPlaces)})
	if s.filtered() {
		add("filtered.listed", s.listed)
		add("filtered.of", s.of)
	}
	return totals
}

// checks makes a test case of the rows, and one of each compared column.
func (c *comparison) checks() []Check {
	const unpaired, rejected, outside, failedCheck, duplicate, missingTable, layout = -1, -2, -3, -4, -5, -6, -7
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
		case compare.KindTable:
			column = missingTable
		case compare.KindOutside:
			column = outside
		case compare.KindLayout:
			column = layout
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
	var checks []Check
	if c.Result.LacksTable() {
		checks = append(checks, check("the table is in every source", missingTable, c.missingTable))
	}
	if c.Result.Lone() {
		return checks
	}
	checks = append(checks, check("every row is in every source", unpaired, c.unpaired))
	// One of many tables may well be empty.
	if c.Status() == suppress.Empty && c.tableName == "" {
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
	if c.layouts.total() > 0 {
		checks = append(checks, check("the layout agrees", layout, c.layouts))
	}
	if c.failedChecks.total() > 0 {
		checks = append(checks, check("every source has its usual rows, and passes its checks", failedCheck, c.failedChecks))
	}
	for i, column := range c.Result.Columns {
		if column.Role == compare.Compared || column.Cells.Different > 0 {
			checks = append(checks, check("column "+column.Name, i, c.columns[i]))
		}
	}
	return checks
}
