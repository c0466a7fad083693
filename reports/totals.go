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

// mostTotalRows keeps a summary to one page.
const mostTotalRows = 16

// controlTotal is one bridge as rows: its own, and those that say what is in it and what is not.
type controlTotal struct {
	rows    [][]output.Cell
	urgency int
}

func (c *comparison) allControlTotals() (all []controlTotal, rows [][]output.Cell) {
	for _, account := range totals.Accounts(c.Result, c.Outcome.Rulings) {
		for _, bridge := range account.Bridges {
			total := controlTotal{c.bridgeRows(account, bridge), c.urgency(account, bridge)}
			all = append(all, total)
			rows = append(rows, total.rows...)
		}
	}
	return all, rows
}

func (s *shape) controlTotalColumns() []string {
	columns := []string{"Column", "First", "Second", "Gap", "Open", "Explained", "Tolerated"}
	if len(s.sourceNames) == 2 {
		copy(columns[1:], s.sourceLabels)
	}
	return columns
}

// controlTotals returns the totals for the summary, those with the most to look
// into first, and a section of them all if the summary cannot hold that.
func (c *comparison) controlTotals() (summary []Breakdown, sections []Section) {
	all, rows := c.allControlTotals()
	if len(all) == 0 {
		return nil, nil
	}
	b := Breakdown{Name: "Control totals", Columns: c.controlTotalColumns()}
	legend := "The gap is the second source's total less the first's"
	if names := c.sourceLabels; len(names) == 2 {
		legend = fmt.Sprintf("The gap is %s less %s", names[1], names[0])
	}
	legend += ", and is the sum of the three amounts after it."
	slices.SortStableFunc(all, func(a, b controlTotal) int { return b.urgency - a.urgency })
	for shown, total := range all {
		if len(b.Rows)+len(total.rows) > mostTotalRows {
			sections = []Section{{Table: output.TableOf(b.Name, b.Columns, rows), Lead: 1}}
			const more = " These are %d of %s; the section Control totals has them all."
			legend += fmt.Sprintf(more, shown, words.Number(len(all)))
			break
		}
		b.Rows = append(b.Rows, total.rows...)
	}
	b.Footnotes = []string{legend}
	return []Breakdown{b}, sections
}

// urgency puts what is open before what is explained, and then money before counts.
func (c *comparison) urgency(a totals.Account, b totals.Bridge) (urgency int) {
	parts := []table.Value{b.Open, a.Rejected[b.Base], a.Rejected[b.Source], b.Explained, b.Tolerated}
	isSome := func(v table.Value) bool { return len(v.Text) > 0 && string(v.Text) != "0" }
	if at := slices.IndexFunc(parts, isSome); at >= 0 {
		urgency = 2 * (len(parts) - at)
	}
	hasDecimals := func(v table.Value) bool { return bytes.ContainsRune(v.Text, '.') }
	if slices.ContainsFunc(c.Result.Columns[a.Column].Totals, hasDecimals) {
		urgency++
	}
	return urgency
}

func (c *comparison) bridgeRows(a totals.Account, b totals.Bridge) [][]output.Cell {
	const width = 6
	column, sources := &c.Result.Columns[a.Column], c.Result.Sources
	name := column.Name
	if len(sources)+len(c.lacking()) > 2 {
		name += fmt.Sprintf(" (%s, %s)", sources[b.Base].Name, sources[b.Source].Name)
	}
	var labels []string
	var amounts []table.Value
	add := func(label string, row [width]table.Value) {
		labels = append(labels, label)
		amounts = append(amounts, row[:]...)
	}
	add(name, [...]table.Value{column.Totals[b.Base], column.Totals[b.Source], b.Gap, b.Open, b.Explained, b.Tolerated})
	if u := b.Unpaired; u != nil {
		add("· of which unpaired rows", [width]table.Value{u.Base, u.Source, u.Gap, u.Open, u.Explained})
	}
	if first, second := a.Rejected[b.Base], a.Rejected[b.Source]; len(first.Text)+len(second.Text) > 0 {
		add("· rejected rows, left out", [width]table.Value{first, second})
	}
	rows := slices.Collect(slices.Chunk(amountCells(amounts...), width))
	if first, second := a.NotAdded[b.Base], a.NotAdded[b.Source]; first+second > 0 {
		counts := [width]output.Cell{countCell(first), countCell(second)}
		labels = append(labels, "· cells not added")
		rows = append(rows, counts[:])
	}
	for i, label := range labels {
		rows[i] = append([]output.Cell{output.TextCell(label)}, rows[i]...)
	}
	return rows
}

// amountCells shows numbers in full, with thousands marks and the same decimals.
func amountCells(amounts ...table.Value) []output.Cell {
	places := totals.Places(amounts...)
	format := table.FormatOf(strings.TrimSuffix("#,##0."+strings.Repeat("0", places), "."))
	cells := make([]output.Cell, len(amounts))
	for i, amount := range amounts {
		if amount.Kind != table.Empty {
			cells[i] = output.Cell{Text: []byte(totals.Text(amount, places)), Value: amount, Format: format}
		}
	}
	return cells
}
