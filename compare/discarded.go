package compare

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Discarded accounts for rows that a database left out of the tables. Each is in
// every source, under a key that no other row has. Columns go as Correspond gives them.
type Discarded struct {
	Engine string
	Rows   int
	// Respelled counts, by column, the typed cells that are equal and written
	// differently. All other cells have the same bytes in every source.
	Respelled map[int]int
	// Examples has, by column, one of every kind of cell that the rows may hold,
	// as each source with the column stores it.
	Examples map[int][][]table.Cell
}

// Pushdown says that a comparison ran partly inside a database.
type Pushdown struct {
	Engine string
	// RowsFetched counts the rows that were read, over all sources.
	RowsFetched int
}

// Unproven says why a database cannot be trusted to discard identical rows. The
// sources can still be compared by reading them whole.
type Unproven string

func (u Unproven) Error() string { return string(u) }

// Correspondence is one column of a comparison that has not begun.
type Correspondence struct {
	Column
	// At is its place in each source's table, or -1.
	At             []int
	Text, FoldCase bool
	Conversion     table.Conversion
}

// Correspond matches the sources' columns as Run would, without reading a row.
func Correspond(sources []Source, options Options) ([]Correspondence, error) {
	options, _ = options.fitted(sources)
	p, err := newPlan(sources, options)
	if err != nil {
		return nil, err
	}
	if len(p.key) == 0 && !p.takeDeclaredKey() {
		return nil, Unproven("no key was given or declared")
	}
	columns := make([]Correspondence, len(p.columns))
	for c, column := range p.columns {
		columns[c] = Correspondence{Column: column, Text: p.readings[0][c].Text, FoldCase: p.readings[0][c].FoldCase}
		columns[c].Conversion = p.readings[0][c].Conversion
		for s := range sources {
			columns[c].At = append(columns[c].At, p.at[s][c])
		}
	}
	return columns, nil
}

// countDiscarded adds the discarded rows to what a pass found.
func (p *plan) countDiscarded(t *tally) {
	if d := p.options.Discarded; d != nil {
		t.everywhere += d.Rows
		for c, n := range d.Respelled {
			t.columns[c].Respelled += n
		}
	}
}

// checkDiscarded makes sure that the same bytes were the same value, which only
// the final readings show.
func (p *plan) checkDiscarded() error {
	d := p.options.Discarded
	if d == nil || d.Rows == 0 {
		return nil
	}
	var parser table.Parser
	for _, c := range slices.Sorted(maps.Keys(d.Examples)) {
		for _, cells := range d.Examples[c] {
			parser.Reset()
			var values []table.Value
			for s := range p.columns[c].In.All() {
				values = append(values, parser.Value(&p.readings[s][c], cells[len(values)]))
			}
			if !parser.AllEqual(values) {
				column := words.Quote(p.columns[c].Name)
				example := words.Quote(string(cells[0].Bytes))
				return Unproven(fmt.Sprintf("in column %s, %s does not mean the same in every source", column, example))
			}
		}
	}
	return nil
}

// describeDiscarded completes a result whose tables lacked the discarded rows.
func (p *plan) describeDiscarded(r *Result) {
	d := p.options.Discarded
	if d == nil {
		return
	}
	r.Pushdown = &Pushdown{Engine: d.Engine}
	for s, source := range r.Sources {
		r.Filled = append(r.Filled, p.countFilled(s))
		r.Pushdown.RowsFetched += source.Rows - d.Rows
		for i := range source.Steps {
			source.Steps[i].In += d.Rows
			source.Steps[i].Out += d.Rows
		}
	}
}

// addCensus is add for all of a source's rows. at gives each column's place in the census.
func (a *adder) addCensus(census *table.Census, columns, at []int, readings []table.Reading) {
	for i, c := range columns {
		if at[c] < 0 {
			continue
		}
		for _, figure := range census.Columns[at[c]] {
			a.parser.Reset()
			value := a.parser.Value(&readings[c], figure.Cell)
			if figure.InList {
				continue
			}
			total := figure.Total(value)
			added := a.sums[i].Add(total)
			a.looks[i].see(figure.Cell, value, added, figure.Count)
			// The example of typed numbers is made up, and only their sum shows a fraction.
			if added && bytes.ContainsAny(total.Text, "-.") {
				a.looks[i].seeWidth(total.Text)
			}
		}
	}
}

// countFilled counts the cells of a source that hold a value, by column.
func (p *plan) countFilled(source int) []int {
	var parser table.Parser
	filled := make([]int, len(p.columns))
	for c, at := range p.at[source] {
		if at < 0 {
			continue
		}
		for _, figure := range p.sources[source].Table.Census.Columns[at] {
			parser.Reset()
			if !figure.InList && len(parser.Value(&p.readings[source][c], figure.Cell).Text) > 0 {
				filled[c] += figure.Count
			}
		}
	}
	return filled
}
