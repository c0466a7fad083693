package reports

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/suppress"
)

// Suppressions returns a job's suppression list. uses says how each entry fared
// against a result, and is nil if the sources were not compared.
func Suppressions(entries []*suppress.Entry, uses []suppress.Use) *Document {
	text := output.TextCell
	brief := []string{"id", "covers", "scope", "verdict", "reason", "author", "date", "expires"}
	tabled := suppress.NameTables(entries)
	if tabled {
		brief = slices.Insert(brief, 1, "table")
	}
	followUps := slices.ContainsFunc(entries, func(e *suppress.Entry) bool { return e.FollowsUp() })
	if followUps {
		brief = append(brief, "owner", "comment")
	}
	if uses != nil {
		brief = append(brief, "state", "hits")
	}
	var rows, briefRows [][]output.Cell
	for i, e := range entries {
		row := []output.Cell{
			text(e.ID), text(e.DescribeInTable()), text(e.Scope.String()), text(e.Verdict),
			text(e.Reason), text(e.Hands()), dateCell(e.Date), dateCell(e.Expires),
		}
		if tabled {
			row = slices.Insert(row, 1, text(e.TablesText()))
		}
		if followUps {
			row = append(row, text(e.Owner), text(e.Comment))
		}
		if uses != nil {
			row = append(row, text(uses[i].State.String()), integerCell(uses[i].Hits))
		}
		limit := output.Cell{}
		if e.Cap > 0 {
			limit = integerCell(e.Cap)
		}
		briefRows = append(briefRows, row)
		details := []output.Cell{
			text(joinFields(e.Key)), text(e.Column), text(e.Kind), text(e.When),
			text(joinFields(e.Values)), text(strings.Join(e.MissingFrom, ", ")), limit,
		}
		rows = append(rows, slices.Concat(row, details))
	}
	d := OfTable(output.TableOf("Suppressions", brief, briefRows))
	d.Sections[0].roles = []role{referenceRole}
	detailed := []string{"key", "column", "kind", "when", "values", "missing_from", "cap"}
	d.Data = output.TableOf(d.Title, slices.Concat(brief, detailed), rows)
	return d
}
