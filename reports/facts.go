package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// facts are the lines of the summary, in every format and on the terminal.
func (c *comparison) facts() []Fact {
	r := c.Result
	first := []Fact{
		{"Filtered", filterFact(c.alone().share(), c.picked)},
		{"Missing from", words.List(c.lacking())},
	}
	if r.Lone() {
		return filled(first)
	}
	return filled(slices.Concat(first, []Fact{
		{"Match rate", rateFact(r.Cells)},
		{"Key", c.keyFact()},
	}, c.matchFacts(), []Fact{
		{"Rows", rowsFact(r.Rows, c)},
		{"Cells", cellsFact(r.Cells)},
		{"Never compared", c.uncomparedFact()},
		{"Pushdown", c.pushdownFact()},
		{"To investigate", doubtsFact(c.Outcome.Verdicts, c.Job.Allowed)},
		approvalFact(c.Approvals),
	}, c.settingFacts()))
}

// settingFacts say what the settings let pass. They are always the same ones, and any may be empty.
func (c *comparison) settingFacts() []Fact {
	ignored := c.columnsWhere(
		func(column *compare.Column) bool { return column.Role == compare.Ignored && !c.isBalance(column) },
	)
	return []Fact{
		{"Tolerance", c.toleranceFact()},
		{"Compared as", c.typesFact()},
		{"Time zone", c.zonesFact()},
		{"Ignored", strings.Join(ignored, ", ")},
	}
}

func filled(facts []Fact) []Fact {
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Text == "" })
}

func rateFact(cells compare.CellCounts) string {
	return fmt.Sprintf("%s paired, %s overall", cells.Paired(), cells.Overall())
}

func (c *comparison) columnsWhere(keep func(*compare.Column) bool) []string {
	var names []string
	for i := range c.Result.Columns {
		if column := &c.Result.Columns[i]; keep(column) {
			names = append(names, column.Name)
		}
	}
	return names
}

func filterFact(s share, picked string) string {
	if !s.filtered() {
		return ""
	}
	text := s.String()
	if picked != "" {
		text += ": those " + picked
	}
	return "This report lists " + text + ". The summary is that of the whole comparison."
}

func (c *comparison) keyFact() string {
	key := strings.Join(c.Result.KeyNames(), ", ")
	switch {
	case c.Result.Itemised():
		return ""
	case c.Result.WholeRows:
		return "none was found, so whole rows were compared"
	case c.Result.KeyDeclared:
		return key + " (the declared primary key)"
	case c.Result.KeyFound:
		return key + " (found automatically)"
	}
	return key
}

// andCount adds a count to a sentence, unless it is zero.
func andCount(text string, n int, what string) string {
	if n == 0 {
		return text
	}
	return text + ", " + words.Number(n) + " " + what
}

func andDuplicates(text string, n int) string {
	return andCount(text, n, words.Pick(n, "duplicate", "duplicates"))
}

func rowsFact(rows compare.RowCounts, tables ...*comparison) string {
	var unpaired, duplicates, rejected, filtered int
	for _, c := range tables {
		unpaired += c.unpaired.total()
		duplicates += c.duplicates.total()
		rejected += c.rejected.total()
		filtered += c.filteredOut()
	}
	text := words.Number(rows.Paired) + " paired"
	if n := rows.Different; n > 0 {
		text += " (" + words.Number(n) + words.Pick(n, " differs)", " differ)")
	}
	text = andCount(text, unpaired, "missing from a source")
	text = andDuplicates(text, duplicates)
	text = andCount(text, rejected, "rejected")
	return andCount(text, filtered, "filtered out by rules")
}

func (c *comparison) filteredOut() int {
	filtered := 0
	for _, source := range c.Result.Sources {
		filtered += source.FilteredOut()
	}
	return filtered
}

func doubtsFact(verdicts map[string]int, allowed *suppress.Allowed) string {
	var parts []string
	if n := verdicts[suppress.NoProof]; n > 0 {
		parts = append(parts, words.Number(n)+" for which a rule found no evidence")
	}
	if n := verdicts[suppress.Investigating]; n > 0 && allowed.LeavesOpen(suppress.Investigating) {
		parts = append(parts, words.Number(n)+" being investigated")
	}
	told := []string{suppress.Divergent, suppress.NoProof, suppress.Investigating}
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		if allowed.LeavesOpen(verdict) && !slices.Contains(told, verdict) {
			parts = append(parts, words.Number(verdicts[verdict])+" still open as "+verdict)
		}
	}
	return strings.Join(parts, ", ")
}

func cellsFact(cells compare.CellCounts) string {
	text := andCount(words.Number(cells.Compared)+" compared", cells.Different, "different")
	text = andCount(text, cells.Tolerated, "within tolerance")
	return andCount(text, cells.Respelled, "equal but written differently")
}

func (c *comparison) uncomparedFact() string {
	var places []string
	if n := c.unpaired.total() + c.duplicates.total(); n > 0 {
		places = append(places, words.Count(n, "row"))
	}
	unshared := c.columnsWhere(func(column *compare.Column) bool {
		return column.Role == compare.Compared && column.In.Len() < len(c.Result.Sources)
	})
	if len(unshared) > 0 {
		places = append(places, words.Count(len(unshared), "column")+" ("+words.List(unshared)+")")
	}
	if len(places) == 0 || c.Result.Itemised() {
		return ""
	}
	return words.Count(c.Result.Cells.Uncompared, "cell") + ", in " + words.List(places) + " that a source lacks"
}

func (c *comparison) toleranceFact() string {
	var parts []string
	general := c.Job.Compare.Tolerance.String()
	for _, column := range c.Result.Columns {
		if own := column.Tolerance.String(); column.Role == compare.Compared && own != "" && own != general {
			parts = append(parts, own+" on "+column.Name)
		}
	}
	if general == "" {
		return strings.Join(parts, ", ")
	}
	general += words.Pick(len(parts)+1, " on every ", " on every other ")
	if c.Job.Compare.Tolerance.OfTime() {
		general += "date and time"
	} else {
		general += "number"
	}
	if c.Job.Compare.Tolerance.Relative() {
		general += ", except in columns of whole numbers"
	}
	parts = append(parts, general)
	return strings.Join(parts, ", ")
}

func (c *comparison) typesFact() string {
	var parts []string
	for i, column := range c.Result.Columns {
		if settings := c.Result.Settings(i); settings != nil && column.Role != compare.Ignored {
			parts = append(parts, column.Name+" ("+strings.Join(settings, ", ")+")")
		}
	}
	return strings.Join(parts, ", ")
}

func (c *comparison) zonesFact() string {
	var parts []string
	for _, source := range c.Result.Sources {
		if source.Zone != "" {
			parts = append(parts, string(source.Zone)+" in "+source.Label())
		}
	}
	return strings.Join(parts, ", ")
}
