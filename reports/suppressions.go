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
	briefRow := func(i int) []output.Cell {
		e := entries[i]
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
		return row
	}
	d := OfTable(output.TableBy("Suppressions", brief, len(entries), briefRow))
	d.Sections[0].roles = []role{referenceRole}
	detailed := []string{"key", "column", "kind", "when", "values", "missing_from", "cap"}
	d.Data = output.TableBy(d.Title, slices.Concat(brief, detailed), len(entries), func(i int) []output.Cell {
		return append(briefRow(i), targetCells(&entries[i].Target)...)
	})
	return d
}

func targetCells(t *suppress.Target) []output.Cell {
	text := output.TextCell
	limit := output.Cell{}
	if t.Cap > 0 {
		limit = integerCell(t.Cap)
	}
	return []output.Cell{
		text(joinFields(t.Key)), text(t.Column), text(t.Kind), text(t.When),
		text(joinFields(t.Values)), text(strings.Join(t.MissingFrom, ", ")), limit,
	}
}
