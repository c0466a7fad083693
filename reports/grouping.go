package reports

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

// order puts the listed differences in the order of their groups and then of the
// sort, and returns where in it each group starts.
func (l *arranger) order(ctx context.Context) (starts []int, err error) {
	type ordered struct {
		spot
		rank  []byte
		group int
	}
	ranks := make([]ordered, 0, l.share().listed)
	for spot := range l.spots() {
		ranks = append(ranks, ordered{spot: spot})
	}
	for n, term := range slices.Concat(l.Group, l.Sort) {
		value, err := l.sortValue(term)
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range ranks {
			r := &ranks[i]
			r.rank = appendRank(r.rank, value(l.tables[r.table], r.position), term.Descending)
			if n < len(l.Group) {
				r.group = len(r.rank)
			}
		}
	}
	slices.SortFunc(ranks, func(a, b ordered) int {
		return cmp.Or(bytes.Compare(a.rank, b.rank), a.table-b.table, a.position-b.position)
	})
	l.sequence = make([]spot, len(ranks))
	for n, r := range ranks {
		l.sequence[n] = r.spot
		c := l.tables[r.table]
		c.sequence = append(c.sequence, r.position)
		if n == 0 || !bytes.Equal(r.rank[:r.group], ranks[n-1].rank[:ranks[n-1].group]) {
			starts = append(starts, n)
		}
	}
	return starts, nil
}

// sortValue prefers the formula, in which a gap has no sign, so that the widest come together.
func (l *arranger) sortValue(term job.Term) (func(c *comparison, i int) table.Value, error) {
	measure, err := l.measure(term)
	if err == nil {
		return func(c *comparison, i int) table.Value {
			cell, _ := measure(c, i) // a failure sorts as a blank
			return cell.Value
		}, nil
	}
	f, ok := l.ordinary(term.Formula)
	if !ok {
		return nil, err
	}
	at := new(cursor)
	return func(c *comparison, i int) table.Value {
		c.move(at, i)
		cell := f.cell(at)
		if cell.Kind() == table.Text {
			return table.Value{Kind: table.Text, Text: cell.Text}
		}
		return cell.Value
	}, nil
}

// appendRank appends bytes that sort as the value should, with blanks last either way.
func appendRank(rank []byte, value table.Value, descending bool) []byte {
	if len(value.Text) == 0 {
		return append(rank, 1)
	}
	start := len(rank) + 1
	rank = value.AppendOrdered(append(rank, 0))
	if descending {
		for i := start; i < len(rank); i++ {
			rank[i] = ^rank[i]
		}
	}
	return rank
}

// subtotals has a row for each group, and one for them all.
func (l *arranger) subtotals(groups, sums []field, starts []int) output.Table {
	counted := []string{"Open", "Explained"}
	if l.outside() {
		counted = []string{"Items"}
	}
	t := output.Table{Name: "Totals", Columns: slices.Concat(fieldNames(groups), counted, fieldNames(sums))}
	t.Rows = func(yield func([]output.Cell) error) error {
		at := new(cursor)
		line := func(from, to int, label func(f field) output.Cell) error {
			var counts tally
			totals := make([]table.Sum, len(sums))
			for _, spot := range l.sequence[from:to] {
				l.tables[spot.table].move(at, spot.position)
				counts.add(at.Open())
				for n, f := range sums {
					totals[n].Add(f.cell(at).Value)
				}
			}
			var row []output.Cell
			for _, f := range groups {
				row = append(row, label(f))
			}
			if l.outside() {
				row = append(row, countCell(counts.total()))
			} else {
				row = append(row, countCell(counts.open), countCell(counts.explained))
			}
			for n := range totals {
				row = append(row, amountCells(totals[n].Value())...)
			}
			return yield(row)
		}
		for n := 0; n < len(starts) && len(groups) > 0; n++ {
			to := len(l.sequence)
			if n+1 < len(starts) {
				to = starts[n+1]
			}
			if err := line(starts[n], to, func(f field) output.Cell { return f.cell(at) }); err != nil {
				return err
			}
		}
		return line(0, len(l.sequence), func(field) output.Cell { return at.remark("(all)") })
	}
	return t
}
