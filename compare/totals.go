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
	// numbers and others count the filled cells of each kind.
	numbers, others []int
}

// addUp sets the totals of the compared columns that hold mostly numbers. It
// reads each source afresh, so they are a check on the comparison, not a product of it.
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
	totals := make([][]table.Value, len(columns))
	surplus := make([]int, len(columns)) // of numbers over other values
	for s, source := range p.sources {
		adders := make([]adder, parallel.Workers())
		for i := range adders {
			adders[i] = adder{
				sums:    table.Apart[table.Sum](len(columns)),
				numbers: table.Apart[int](len(columns)),
				others:  table.Apart[int](len(columns)),
			}
		}
		if census := source.Table.Census; census != nil {
			adders[0].addCensus(census, columns, p.at[s], p.readings[s])
		} else if err := p.addRows(ctx, s, columns, adders, progress); err != nil {
			return err
		}
		for i, c := range columns {
			var sum table.Sum
			for a := range adders {
				sum.AddSum(&adders[a].sums[i])
				surplus[i] += adders[a].numbers[i] - adders[a].others[i]
			}
			totals[i] = append(totals[i], table.Value{})
			if p.columns[c].In.Has(s) {
				totals[i][s] = sum.Value()
			}
		}
	}
	for i, c := range columns {
		if surplus[i] > 0 {
			p.columns[c].Totals = totals[i]
		}
	}
	return nil
}

func (p *plan) addRows(ctx context.Context, source int, columns []int, adders []adder, progress *table.Progress) error {
	t := p.sources[source].Table
	progress.Expect(t.Size())
	return t.Scan(ctx, len(adders), func(worker, part int, block *table.Block) error {
		adders[worker].add(p.project(source, t.Parts[part], columns), columns, p.readings[source], block)
		progress.Advance(int64(len(block.Data)))
		t.Parts[part].Rows.Release(block)
		return nil
	})
}

// mayHoldAmounts rules out the columns that the first rows show to be text or dates.
func (p *plan) mayHoldAmounts(c int) bool {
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
			if added {
				a.numbers[i]++
			} else if value.Kind != table.Empty {
				a.others[i]++
			}
		}
	}
}
