package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

var quickMeanings = map[suppress.Status]string{
	tableset.Unverified: "the row counts and the columns agree",
	suppress.Differ:     "the row counts or the columns do not agree",
	suppress.Empty:      "no source has a row",
	suppress.Failed:     "not every table could be counted",
}

// Quick returns the report of a quick look. It has no headline, whose tick would say more than is known.
func Quick(q *tableset.QuickLook) *Document {
	status := q.Status()
	d := &Document{Title: "Quick look", Notes: q.AllNotes()}
	d.Facts = []Fact{
		{"Result", string(status) + ": " + quickMeanings[status]},
		{"Left out", "every cell, by --quick"},
	}
	d.Totals = []output.Total{
		{Name: "result", Value: output.TextCell(string(status))},
		{Name: "compared", Value: output.TextCell("counts and columns")},
		{Name: "tables", Value: integerCell(len(q.Tables))},
		{Name: "skipped", Value: integerCell(len(q.Skipped))},
	}
	var worstFirst []tableset.Counted
	var tallies []string
	for _, status := range tableset.QuickStatuses {
		tables := q.With(status)
		worstFirst = append(worstFirst, tables...)
		d.Totals = append(d.Totals, output.Total{Name: string(status), Value: integerCell(len(tables))})
		if len(tables) > 0 {
			tallies = append(tallies, words.Number(len(tables))+" "+string(status))
		}
	}
	if len(q.Tables) > 1 {
		d.Facts = append(d.Facts, Fact{"Tables", strings.Join(tallies, ", ")})
	}
	if len(q.Skipped) > 0 {
		d.Facts = append(d.Facts, Fact{"Skipped", words.QuoteAll(q.Skipped)})
	}
	if ignored := q.Ignored(); len(ignored) > 0 {
		d.Facts = append(d.Facts, Fact{"Ignored", words.QuoteAll(ignored)})
	}
	sources := q.Job.SourceNames()
	d.Sections = []Section{{Table: countsByTable(worstFirst, sources), Lead: 1}}
	d.Data = countsBySource(worstFirst, sources)
	d.Checks = func() []Check { return quickChecks(worstFirst, sources, status) }
	return d
}

// countsByTable is for people. It has a row for each table.
func countsByTable(tables []tableset.Counted, sources []string) output.Table {
	columns := []string{"Table", "Result"}
	for _, source := range sources {
		columns = append(columns, "Rows in "+source)
	}
	columns = append(columns, "Why")
	first := 0
	if len(tables) == 1 && tables[0].Name == "" {
		first = 1
	}
	var rows [][]output.Cell
	for _, t := range tables {
		row := []output.Cell{output.TextCell(t.Name), output.TextCell(string(t.Status()))}
		for _, source := range sources {
			var cell output.Cell
			if counts := countsOf(&t, source); counts != nil {
				cell = countCell(counts.Rows)
			}
			row = append(row, cell)
		}
		row = append(row, output.TextCell(whyCountsDiffer(&t, sources)))
		rows = append(rows, row[first:])
	}
	return output.TableOf("Counts", columns[first:], rows)
}

// countsBySource is for programs. It has a row for each source of each table.
func countsBySource(tables []tableset.Counted, sources []string) output.Table {
	var rows [][]output.Cell
	for _, t := range tables {
		for _, source := range sources {
			var height, width output.Cell
			if counts := countsOf(&t, source); counts != nil {
				height, width = integerCell(counts.Rows), integerCell(counts.Columns)
			}
			message := strings.Join(faultsOf(&t, source), "; ")
			if t.Err != nil {
				message = t.Err.Error()
			}
			rows = append(rows, []output.Cell{
				output.TextCell(t.Name),
				output.TextCell(string(t.Status())),
				output.TextCell(source),
				height,
				width,
				output.TextCell(message),
			})
		}
	}
	return output.TableOf("Counts", []string{"table", "result", "source", "rows", "columns", "message"}, rows)
}

func quickChecks(tables []tableset.Counted, sources []string, whole suppress.Status) []Check {
	var checks []Check
	for _, t := range tables {
		check := Check{Name: cmp.Or(t.Name, "table") + ": counts and columns only", Failure: whyCountsDiffer(&t, sources)}
		if whole == suppress.Empty {
			check.Failure = quickMeanings[whole]
		}
		checks = append(checks, check)
	}
	return checks
}

func countsOf(t *tableset.Counted, source string) *compare.Counts {
	at := slices.IndexFunc(t.Counts, func(c compare.Counts) bool { return c.Source == source })
	if at < 0 {
		return nil
	}
	return &t.Counts[at]
}

// whyCountsDiffer is empty if they do not.
func whyCountsDiffer(t *tableset.Counted, sources []string) string {
	if t.Err != nil {
		return t.Err.Error()
	}
	var reasons []string
	for _, source := range sources {
		for _, fault := range faultsOf(t, source) {
			reasons = append(reasons, source+" "+fault)
		}
	}
	return strings.Join(reasons, "; ")
}

// faultsOf says what sets a source apart, each in words that can follow its name.
func faultsOf(t *tableset.Counted, source string) (faults []string) {
	if slices.Contains(t.MissingFrom, source) {
		return []string{"has no such table"}
	}
	c := countsOf(t, source)
	if c == nil {
		return nil
	}
	most := slices.MaxFunc(t.Counts, func(a, b compare.Counts) int { return a.Rows - b.Rows }).Rows
	if c.Rows < most {
		faults = append(faults, "has "+words.Count(most-c.Rows, "row")+" fewer")
	}
	if len(c.Lacks) > 0 {
		faults = append(faults, "lacks the "+words.Pick(len(c.Lacks), "column ", "columns ")+words.QuoteAll(c.Lacks))
	}
	if c.Rejected > 0 {
		faults = append(faults, "rejected "+words.Count(c.Rejected, "row"))
	}
	if len(c.Unread) > 0 {
		faults = append(faults, "also has "+words.QuoteAll(c.Unread))
	}
	return faults
}
