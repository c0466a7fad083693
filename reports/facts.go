package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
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

// group is the differences that share a column or a verdict.
type group struct {
	name string
	tally
}

// largestFirst puts what is open before what is explained.
func largestFirst(groups []group) []group {
	slices.SortStableFunc(groups, func(a, b group) int { return a.before(b.tally) })
	return groups
}

func (t tally) before(other tally) int { return cmp.Or(other.open-t.open, other.explained-t.explained) }

const wholeRow, duplicateRow, rejectedRow = "(whole row)", "(duplicate row)", "(rejected row)"

func (c *comparison) columnGroups() []group {
	groups := []group{
		{"(whole table)", c.missingTable},
		{wholeRow, c.unpaired},
		{duplicateRow, c.duplicates},
		{rejectedRow, c.rejected},
		{"(outside the table)", c.outside},
		{"(check)", c.failedChecks},
		{"(layout)", c.layouts},
	}
	for i, counts := range c.columns {
		groups = append(groups, group{c.Result.Columns[i].Name, counts})
	}
	return largestFirst(slices.DeleteFunc(groups, func(g group) bool { return g.total() == 0 }))
}

func verdictGroups(verdicts map[string]int, allowed *suppress.Allowed) []group {
	var groups []group
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		counts := tally{explained: verdicts[verdict]}
		if allowed.LeavesOpen(verdict) {
			counts = tally{open: counts.explained}
		}
		groups = append(groups, group{verdict, counts})
	}
	return largestFirst(groups)
}

// mostGroups keeps a summary to one page.
const mostGroups = 8

// capped adds up the smallest groups, when there are too many.
func capped(groups []group, most int) []group {
	if len(groups) <= most {
		return groups
	}
	others := group{name: "(" + words.Count(len(groups)-most+1, "other") + ")"}
	for _, g := range groups[most-1:] {
		others.open += g.open
		others.explained += g.explained
	}
	return append(slices.Clip(groups[:most-1]), others)
}

func (c *comparison) byColumn() Breakdown {
	b := breakdown("Differences by column", "Column", c.columnGroups(), mostGroups)
	b.Bars = 2
	b.Beside = true
	return b
}

func byVerdict(verdicts map[string]int, allowed *suppress.Allowed) Breakdown {
	return breakdown("Differences by verdict", "Verdict", verdictGroups(verdicts, allowed), mostGroups)
}

func breakdown(name, by string, groups []group, most int) Breakdown {
	b := Breakdown{Name: name, Columns: []string{by, "Open", "Explained", "Total"}}
	for _, g := range capped(groups, most) {
		row := []output.Cell{output.TextCell(g.name), countCell(g.open), countCell(g.explained), countCell(g.total())}
		b.Rows = append(b.Rows, row)
	}
	return b
}

var roleNames = [...]string{
	compare.Compared: "compared",
	compare.KeyPart:  "key",
	compare.Ignored:  "ignored",
	compare.Matched:  "not compared",
}

var columnHeadings = []string{
	"Column",
	"Role",
	"Missing from",
	"Tolerance",
	"Compared",
	"Different",
	"Within tolerance",
	"Respelled",
	"Never compared",
	"Paired rate",
	"Overall rate",
}

// everyColumn accounts for each column, whether or not it differs.
func (c *comparison) everyColumn() output.Table {
	return output.Table{Name: "Columns", Columns: columnHeadings, Rows: func(yield func([]output.Cell) error) error {
		for _, column := range c.Result.Columns {
			row := make([]output.Cell, len(columnHeadings))
			missing := c.Result.Labels(c.Result.Missing(&compare.Difference{In: column.In}))
			row[0] = output.TextCell(column.Name)
			row[1] = output.TextCell(roleNames[column.Role])
			if c.isBalance(&column) {
				row[1] = output.TextCell("balance")
			}
			row[2] = output.TextCell(strings.Join(missing, ", "))
			cells := column.Cells
			if column.Role == compare.Compared || cells.Different > 0 {
				copy(row[3:], []output.Cell{
					output.TextCell(column.Tolerance.String()),
					countCell(cells.Compared),
					countCell(cells.Different),
					countCell(cells.Tolerated),
					countCell(cells.Respelled),
					countCell(cells.Uncompared),
					rateCell(cells.Paired()),
					rateCell(cells.Overall()),
				})
			}
			if err := yield(row); err != nil {
				return err
			}
		}
		return nil
	}}
}

// resultPlaces is the number of decimals in a rate for programs.
const resultPlaces = 5

// fractionCell is a rate from 0 to 1, or nothing if it has no divisor.
func fractionCell(rate compare.Rate, places int) output.Cell {
	if rate.Of == 0 {
		return output.Cell{}
	}
	return numberCell(rate.Fraction(places))
}

// rateCell holds no more digits than it shows, so a spreadsheet cannot round it up to 100%.
func rateCell(rate compare.Rate) output.Cell {
	cell := fractionCell(rate, 4)
	if rate.Of == 0 {
		cell.Mark = output.Remark
	}
	cell.Text = []byte(rate.String())
	cell.Format = table.FormatOf("0.00%")
	return cell
}
