package compare

import (
	"context"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// adder sums the columns of one source.
type adder struct {
	splitter table.Splitter
	parser   table.Parser
	sums     []table.Sum
	looks    []looks
}

// addUp sets the totals of the compared columns that hold amounts. It reads each
// source afresh, so they are a check on the comparison, not a product of it.
func (p *plan) addUp(ctx context.Context, progress *table.Progress) error {
	var columns []int
	for c, column := range p.columns {
		if column.Role == Compared && p.mayHoldAmounts(c) {
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	bySource := make([]adder, len(p.sources))
	for s := range p.sources {
		var err error
		if bySource[s], err = p.addSource(ctx, s, columns, progress); err != nil {
			return err
		}
	}
	for i, c := range columns {
		column := &p.columns[c]
		var all looks
		for s := range bySource {
			all.add(bySource[s].looks[i])
		}
		if p.options.Column(column.Name).Total == nil && !all.areAmounts(meaningOfName(column.Name)) {
			continue
		}
		column.Totals = make([]table.Value, len(p.sources))
		if all.others > 0 {
			column.NotAdded = make([]int, len(p.sources))
		}
		for s := range column.In.All() {
			column.Totals[s] = bySource[s].sums[i].Value()
			if all.others > 0 {
				column.NotAdded[s] = bySource[s].looks[i].others
			}
		}
	}
	return nil
}

// addSource sums some columns of one source.
func (p *plan) addSource(ctx context.Context, source int, columns []int, progress *table.Progress) (adder, error) {
	adders := make([]adder, parallel.Workers())
	for i := range adders {
		adders[i] = adder{sums: table.Apart[table.Sum](len(columns)), looks: table.Apart[looks](len(columns))}
	}
	all := &adders[0]
	if census := p.sources[source].Table.Census; census != nil {
		all.addCensus(census, columns, p.at[source], p.readings[source])
	} else if err := p.addRows(ctx, source, columns, adders, progress); err != nil {
		return adder{}, err
	}
	for _, other := range adders[1:] {
		for i := range columns {
			all.sums[i].AddSum(&other.sums[i])
			all.looks[i].add(other.looks[i])
		}
	}
	return *all, nil
}

func (p *plan) addRows(ctx context.Context, source int, columns []int, adders []adder, progress *table.Progress) error {
	t := p.sources[source].Table
	return t.ScanColumns(ctx, p.placesOf(source, columns), progress, func(worker, part int, block *table.Block) {
		adders[worker].add(p.project(source, t.Parts[part], columns), columns, p.readings[source], block)
	})
}

// mayHoldAmounts goes by the options, or else by the name, or else rules out the
// columns that the first rows show to be text or dates.
func (p *plan) mayHoldAmounts(c int) bool {
	column := &p.columns[c]
	if wanted := p.options.Column(column.Name).Total; wanted != nil {
		return *wanted
	}
	switch meaningOfName(column.Name) {
	case anAmount:
		return true
	case noAmount:
		return false
	}
	may := false
	for s := range p.columns[c].In.All() {
		survey, at := p.surveys[s], p.at[s][c]
		if survey.HasDates(at) || p.readings[s][c].Text {
			return false
		}
		may = may || !survey.HasOnlyWords(at)
	}
	return may
}

func (a *adder) add(projection *table.Projection, columns []int, readings []table.Reading, block *table.Block) {
	for _, span := range block.Rows {
		a.parser.Reset()
		for i, cell := range a.splitter.Split(projection, block.Row(span)) {
			value := a.parser.Value(&readings[columns[i]], cell)
			added := a.sums[i].Add(value)
			a.looks[i].see(cell, value, added, 1)
		}
	}
}
