package feeds

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Failure is one way in which a scenario's rows are not as expected.
type Failure struct {
	// Row counts the expected rows from 1. It is 0 for a failure that is about none of them.
	Row                      int
	Column, Expected, Actual string
}

// Test runs a scenario, without reading its source's files. It passes if there are no failures.
func Test(ctx context.Context, j *job.Job, s *job.Scenario, asOf time.Time) ([]Failure, error) {
	if s.Table != "" {
		var err error
		if j, err = j.ForTable(&job.Pair{Name: s.Table}, job.Overrides{}); err != nil {
			return nil, err
		}
	}
	f := Open(j, asOf, nil)
	defer f.Close()
	f.scenario = s
	var actual []literalRow
	source, err := f.Source(ctx, s.Source)
	if err == nil {
		actual, err = f.literalRows(ctx, source)
	}
	switch aborted := rules.Aborted(err); {
	case aborted && (s.Aborts == "" || !strings.Contains(err.Error(), s.Aborts)):
		return []Failure{{Column: "(abort)", Expected: s.Aborts, Actual: err.Error()}}, nil
	case aborted:
		return nil, nil
	case err != nil:
		return nil, err
	case s.Aborts != "":
		return []Failure{{Column: "(abort)", Expected: s.Aborts}}, nil
	}

	var expected []literalRow
	for _, row := range s.Expect {
		rows, err := f.literalRows(ctx, &Source{Source: compare.Source{Table: row}})
		if err != nil {
			return nil, err
		}
		expected = append(expected, rows...)
	}
	return checkRejected(s.Rejected, source, checkRows(expected, actual)), nil
}

// standIn returns the rows that a scenario puts in the place of a table after its rules, or nil.
func (f *Feeds) standIn(name string) *table.Table {
	if f.scenario == nil {
		return nil
	}
	return f.scenario.Tables[name]
}

// isGiven reports whether a scenario has the rows of a source, as they would be read.
func (f *Feeds) isGiven(name string) bool { return f.scenario != nil && f.scenario.Given[name] != nil }

// takeGiven makes a source of a scenario's rows. Its rules may mention columns that those lack.
func (f *Feeds) takeGiven(ctx context.Context, source *Source, rows *table.Table) error {
	given := *rows
	given.Columns = slices.Clone(given.Columns)
	source.definition.Options.Declare(&given)
	source.Table = &given
	if source.definition.Rules == nil {
		return nil
	}
	return f.applyRules(ctx, source, rules.Source{Table: &given, Partial: true})
}

// mergeGiven merges the parts that a scenario has rows for. The others have none, and no file is read.
func (f *Feeds) mergeGiven(ctx context.Context, source *Source, key []string) error {
	policy := source.definition.Merge.Policy
	var parts []compare.Source
	var columns []string
	for _, name := range policy.Prefer {
		definition, err := f.job.Source(name)
		if err != nil {
			return err
		}
		part := compare.Source{Name: name, Table: f.standIn(name)}
		switch {
		case part.Table != nil:
		case f.isGiven(name) || definition.Merge != nil:
			opened, err := f.needs(ctx, source.Name, []string{name})
			if err != nil {
				return err
			}
			part = opened[0].Source
		default:
			part.Table = new(table.Spool).Table(table.Origin{File: f.job.Path}, key)
		}
		parts = append(parts, part)
		columns = append(columns, part.Table.Names()...)
	}
	// A scenario gives only the columns that it is about.
	policy.Columns = slices.DeleteFunc(slices.Clone(policy.Columns), func(rule golden.ColumnPolicy) bool {
		return !slices.ContainsFunc(columns, func(column string) bool { return compare.InGroup(column, rule.Name) })
	})
	_, err := f.combine(ctx, source, parts, key, policy)
	return err
}

// literalRow is a row of a scenario, in the plain spelling.
type literalRow struct {
	columns []string
	cells   []table.Cell
	values  []table.Value
}

func (f *Feeds) literalRows(ctx context.Context, source *Source) ([]literalRow, error) {
	readings, _, err := f.Readings(ctx, source)
	if err != nil {
		return nil, err
	}
	plain := plainRows(ctx, source, readings, true)
	var rows []literalRow
	err = plain.Rows(func(cells []output.Cell) error {
		row := literalRow{columns: plain.Columns}
		for _, cell := range cells {
			row.cells = append(row.cells, table.Cell{Bytes: bytes.Clone(cell.Text)})
			row.values = append(row.values, table.Value{Kind: cell.Value.Kind, Text: bytes.Clone(cell.Value.Text)})
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

func (r literalRow) String() string {
	var fields []string
	for i, cell := range r.cells {
		if !cell.Blank() {
			fields = append(fields, fmt.Sprintf("%s: %s", r.columns[i], cell.Bytes))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// against returns the expected cells that an actual row does not have.
func (r literalRow) against(actual literalRow) []Failure {
	var failures []Failure
	var parser table.Parser
	for i, column := range r.columns {
		failure := Failure{Column: column, Expected: string(r.cells[i].Bytes)}
		switch at := table.FindName(actual.columns, column); {
		case at < 0:
			failure.Actual = "(no such column; " + words.Suggest(column, actual.columns) + ")"
		case parser.AllEqual([]table.Value{r.values[i], actual.values[at]}):
			continue
		default:
			failure.Actual = string(actual.cells[at].Bytes)
		}
		failures = append(failures, failure)
	}
	return failures
}

// checkRows pairs each expected row with an actual one, in any order.
func checkRows(expected, actual []literalRow) []Failure {
	// A row that expects few columns fits several, so it gives way when another needs its partner.
	partner := slices.Repeat([]int{-1}, len(actual))
	var claim func(e int, tried []bool) bool
	claim = func(e int, tried []bool) bool {
		for a := range actual {
			if !tried[a] && expected[e].against(actual[a]) == nil {
				tried[a] = true
				if partner[a] < 0 || claim(partner[a], tried) {
					partner[a] = e
					return true
				}
			}
		}
		return false
	}
	var unmet []int
	for e := range expected {
		met := claim(e, make([]bool, len(actual)))
		if !met {
			unmet = append(unmet, e)
		}
	}
	var failures []Failure
	for _, e := range unmet {
		nearest := -1
		differences := []Failure{{Column: "(row)", Expected: expected[e].String()}}
		for a := range actual {
			if found := expected[e].against(actual[a]); partner[a] < 0 && (nearest < 0 || len(found) < len(differences)) {
				nearest, differences = a, found
			}
		}
		if nearest >= 0 {
			partner[nearest] = e
		}
		for _, failure := range differences {
			failure.Row = e + 1
			failures = append(failures, failure)
		}
	}
	for a, e := range partner {
		if e < 0 {
			failures = append(failures, Failure{Column: "(row)", Actual: actual[a].String()})
		}
	}
	return failures
}

// checkRejected adds the failures about rejected rows. If the scenario says
// nothing of them, they are shown only to explain another failure.
func checkRejected(expected []string, source *Source, failures []Failure) []Failure {
	var messages []string
	if source.Rejected != nil && (expected != nil || failures != nil) {
		for row := range source.Rejected {
			messages = append(messages, row.Message())
		}
	}
	for _, piece := range expected {
		at := slices.IndexFunc(messages, func(message string) bool { return strings.Contains(message, piece) })
		if at >= 0 {
			messages = slices.Delete(messages, at, at+1)
		} else {
			failures = append(failures, Failure{Column: "(rejected)", Expected: piece})
		}
	}
	for _, message := range messages {
		failures = append(failures, Failure{Column: "(rejected)", Actual: message})
	}
	return failures
}
