package reports

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/totals"
)

// mostTotals keeps a summary to one page.
const mostTotals = 6

// controlTotals returns the totals for the summary, those with the most to look
// into first, and a section of them all if the summary cannot hold that.
func (c *comparison) controlTotals() (summary []Breakdown, sections []Section) {
	bridges := totals.Bridges(c.Result, c.Outcome.Rulings)
	if len(bridges) == 0 {
		return nil, nil
	}
	b := Breakdown{
		Name:    "Control totals",
		Columns: []string{"Column", "First", "Second", "Gap", "Open", "Explained", "Tolerated", "Unpaired"},
	}
	legend := "The gap is the second source's total less the first's"
	if sources := c.Result.Sources; len(sources) == 2 {
		b.Columns[1], b.Columns[2] = sources[0].Name, sources[1].Name
		legend = fmt.Sprintf("The gap is %s less %s", sources[1].Name, sources[0].Name)
	}
	legend += ", and is the sum of the four amounts after it."
	if len(bridges) > mostTotals {
		sections = []Section{{Table: output.TableOf(b.Name, b.Columns, c.bridgeRows(bridges)), Lead: 1}}
		all := words.Number(len(bridges))
		legend += fmt.Sprintf(" These are %d of %s; the section Control totals has them all.", mostTotals, all)
	}
	slices.SortStableFunc(bridges, func(a, b totals.Bridge) int { return c.urgency(b) - c.urgency(a) })
	b.Rows = c.bridgeRows(bridges[:min(mostTotals, len(bridges))])
	b.Footnotes = []string{legend}
	return []Breakdown{b}, sections
}

// urgency puts amounts before whole numbers, which may be codes, and then what is open before what is explained.
func (c *comparison) urgency(b totals.Bridge) (urgency int) {
	parts := []table.Value{b.Open, b.Unpaired, b.Explained, b.Tolerated}
	if at := slices.IndexFunc(parts, func(v table.Value) bool { return string(v.Text) != "0" }); at >= 0 {
		urgency = len(parts) - at
	}
	hasDecimals := func(v table.Value) bool { return bytes.ContainsRune(v.Text, '.') }
	if slices.ContainsFunc(c.Result.Columns[b.Column].Totals, hasDecimals) {
		urgency += len(parts) + 1
	}
	return urgency
}

func (c *comparison) bridgeRows(bridges []totals.Bridge) [][]output.Cell {
	rows := make([][]output.Cell, len(bridges))
	for i, b := range bridges {
		column, sources := &c.Result.Columns[b.Column], c.Result.Sources
		name := column.Name
		if len(sources) > 2 {
			name += fmt.Sprintf(" (%s, %s)", sources[b.Base].Name, sources[b.Source].Name)
		}
		first, second := column.Totals[b.Base], column.Totals[b.Source]
		amounts := amountCells(first, second, b.Gap, b.Open, b.Explained, b.Tolerated, b.Unpaired)
		rows[i] = append([]output.Cell{output.TextCell(name)}, amounts...)
	}
	return rows
}

// amountCells shows numbers in full, with thousands marks and the same decimals.
func amountCells(amounts ...table.Value) []output.Cell {
	places := 0
	for _, amount := range amounts {
		if _, fraction, _ := bytes.Cut(amount.Text, []byte(".")); len(fraction) > 0 {
			places = max(places, len(fraction), 2) // 12.5 is usually money
		}
	}
	format := table.FormatOf(strings.TrimSuffix("#,##0."+strings.Repeat("0", places), "."))
	cells := make([]output.Cell, len(amounts))
	for i, amount := range amounts {
		whole, fraction, _ := strings.Cut(string(amount.Text), ".")
		for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
			whole = whole[:at] + "," + whole[at:]
		}
		if places > 0 {
			whole += "." + fraction + strings.Repeat("0", places-len(fraction))
		}
		cells[i] = output.Cell{Text: []byte(whole), Value: amount, Format: format}
	}
	return cells
}
