package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/statement"
)

// matchFacts say how the rows that no key pairs were matched.
func (c *comparison) matchFacts() []Fact {
	m := c.Result.Matching
	if m == nil {
		return nil
	}
	var roles, suggested string
	// A note tells of roles that were found.
	if !m.Inferred && len(m.Rules.Passes) > 0 {
		roles = strings.TrimPrefix(m.Rules.Describe(c.sourceNames), "matched by ")
	}
	if _, all := c.matchCounts(); all.Suggested > 0 {
		where := "the workbench or a report"
		if c.Job.Path != "" {
			where = "tieout match list " + c.Job.Name()
		}
		suggested = fmt.Sprintf("%s, whose rows stay open; %s gives the reasons", words.Number(all.Suggested), where)
	}
	return []Fact{
		{"Matches", c.matchesFact()},
		{"Suggested", suggested},
		{"Carried", c.carriedFact()},
		{"Matched by", roles},
	}
}

func (c *comparison) matchesFact() string {
	byKind, all := c.matchCounts()
	kinds := make([]match.Kind, 0, len(byKind))
	for kind := range match.Balance {
		if byKind[kind].Confirmed > 0 {
			kinds = append(kinds, kind)
		}
	}
	slices.SortStableFunc(kinds, func(a, b match.Kind) int { return byKind[b].Confirmed - byKind[a].Confirmed })
	var parts []string
	for _, kind := range kinds {
		name := kind.String()
		if kind == match.Hand {
			name = "by hand"
		}
		parts = append(parts, name+" "+words.Number(byKind[kind].Confirmed))
	}
	balances, earlier := byKind[match.Balance].Confirmed, byKind[match.Earlier].Confirmed
	text := words.Number(all.Confirmed-balances-earlier) + " confirmed"
	if parts != nil {
		text += ": " + strings.Join(parts, ", ")
	}
	if earlier > 0 {
		text += "; " + words.Count(earlier, "row") + " cleared in an earlier run"
	}
	if balances > 0 {
		text += "; " + words.Count(balances, "row") + words.Pick(balances, " states", " state") + " a balance"
	}
	return text
}

func (c *comparison) carriedFact() string {
	r := c.Result
	if r.Matching.Follows == "" {
		return ""
	}
	return words.Count(r.Sources[0].Carried+r.Sources[1].Carried, "row") + " from the run of " + r.Matching.Follows
}

// isBalance reports whether a column is some source's running balance.
func (c *comparison) isBalance(column *compare.Column) bool {
	m := c.Result.Matching
	return m != nil && slices.ContainsFunc(c.sourceNames, func(source string) bool {
		name := m.Rules.Of(source).Balance
		return name != "" && table.SameName(name, column.Name)
	})
}

// inItemColumns reports whether those say all that a column does.
func (c *comparison) inItemColumns(column *compare.Column) bool {
	if !statement.Applies(c.Result) {
		return false
	}
	for source := range column.In.All() {
		roles := c.Result.Matching.Rules.Of(c.sourceNames[source])
		if table.FindName(
			slices.Concat(roles.In, roles.Out, roles.Text, roles.Within, []string{roles.Date}),
			column.Name,
		) < 0 {
			return false
		}
	}
	return true
}

// placeOf names the file and line of a source's row, and the day of a carried one.
func placeOf(record *compare.Record, source int) string {
	origin, line := record.Where(source)
	return rowPlace(origin, line, record.CarriedFrom(source))
}

func rowPlace(origin table.Origin, line int, carriedFrom string) string {
	origin.File = filepath.Base(origin.File)
	if carriedFrom != "" && !strings.Contains(origin.File, carriedFrom) {
		return origin.At(line) + " of " + carriedFrom
	}
	return origin.At(line)
}

// matchSections are the suggestions, and for a workbook the statement and the confirmed matches.
func (c *comparison) matchSections() (sections []Section) {
	m := c.Result.Matching
	if m == nil {
		return nil
	}
	_, all := c.matchCounts()
	if all.Suggested > 0 {
		sections = append(sections, c.suggestions())
	}
	if statement.Applies(c.Result) {
		sections = append(sections, c.statementSheet())
	}
	if all.Confirmed > 0 && m.KeptRows() {
		sections = append(sections, Section{Table: c.matchTable("Confirmed matches", true), Lead: 1, SheetOnly: true})
	}
	return sections
}

func (c *comparison) suggestions() Section {
	roles := []role{referenceRole, filterRole, filterRole, referenceRole}
	roles = append(roles, slices.Repeat([]role{keyRole}, len(c.keyColumns))...)
	return Section{Table: c.matchTable("Suggested matches", false), Lead: 1, roles: roles}
}

// statementSheet draws the statement up only if it is written.
func (c *comparison) statementSheet() Section {
	sheet := (&drawnUp{Statement: &statement.Statement{}, of: c}).section()
	sheet.SheetOnly = true
	sheet.Rows = func(yield func([]output.Cell) error) error {
		d, err := drawUp(c)
		if err != nil {
			return err
		}
		return d.section().Rows(yield)
	}
	return sheet
}

// matchTable has a line for each row of the confirmed matches, or of the suggestions and their rivals.
func (c *comparison) matchTable(name string, confirmed bool) output.Table {
	r, m := c.Result, c.Result.Matching
	columns := slices.Concat([]string{"Match id", "Pass", "Source", "Found at"}, c.keyColumns)
	if !confirmed {
		columns = append(columns, "Why")
	}
	return output.Table{Name: name, Columns: columns, Rows: func(yield func([]output.Cell) error) error {
		at := &cursor{}
		at.enter(c)
		var cells []output.Cell
		emit := func(id, pass string, row match.Row, why string) error {
			source := int(row.Source)
			at.Difference, at.buf = &compare.Difference{Record: m.Record(row)}, at.buf[:0]
			cells = append(cells[:0], at.text(id), at.text(pass), at.text(c.sourceLabels[source]),
				at.text(rowPlace(m.Origin(row), int(row.Line), m.CarriedFrom(row))))
			for _, column := range r.Key {
				var cell output.Cell
				if at.Record != nil {
					cell = at.cell(source, column)
				}
				cells = append(cells, cell)
			}
			return yield(append(cells, at.text(why))[:len(columns)])
		}
		for i := range m.Matches {
			one := &m.Matches[i]
			if one.Confirmed != confirmed {
				continue
			}
			id, why := m.ID(one), m.Detail(one).Why
			for _, row := range m.Rows(one) {
				if err := emit(id, one.Pass.String(), row, why); err != nil {
					return err
				}
				why = ""
			}
			for _, rival := range m.Detail(one).Rivals {
				if err := emit(id, "(rival)", rival.Row, cmp.Or(rival.Why, "fits as well")); err != nil {
					return err
				}
			}
		}
		return nil
	}}
}
