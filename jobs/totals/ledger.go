package totals

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

// ledger adds up the differences of one column.
type ledger struct {
	name         string
	column, base int
	// These go by source.
	pairs       []pair
	rejected    []table.Sum
	hasRejected []bool
	notAdded    []int
}

// pair is the sums of one source against the base.
type pair struct {
	cells, rows       split
	onlyBase, onlyOwn table.Sum
	hasUnpaired       bool
}

// split is a part of a gap.
type split struct {
	open, explained table.Sum
}

func (s *split) add(own, base table.Value, open bool) {
	sum := &s.explained
	if open {
		sum = &s.open
	}
	sum.Add(own)
	sum.Subtract(base)
}

func newLedger(r *compare.Result, column int) *ledger {
	l := &ledger{
		name:        r.Columns[column].Name,
		column:      column,
		base:        r.Columns[column].In.First(),
		pairs:       make([]pair, len(r.Sources)),
		rejected:    make([]table.Sum, len(r.Sources)),
		hasRejected: make([]bool, len(r.Sources)),
		notAdded:    make([]int, len(r.Sources)),
	}
	copy(l.notAdded, r.Columns[column].NotAdded)
	return l
}

func (l *ledger) addRow(in *compare.Inspector, d *compare.Difference, open bool) {
	for s := range l.pairs {
		if d.In.Has(l.base) == d.In.Has(s) {
			continue
		}
		own := in.Value(d.Record, s, l.column)
		base := in.Value(d.Record, l.base, l.column)
		p := &l.pairs[s]
		p.hasUnpaired = true
		p.rows.add(own, base, open)
		p.onlyOwn.Add(own)
		p.onlyBase.Add(base)
	}
}

func (l *ledger) addCell(in *compare.Inspector, d *compare.Difference, open bool) {
	if !d.In.Has(l.base) {
		return
	}
	base := in.Value(d.Record, l.base, l.column)
	for s := range d.In.All() {
		if s != l.base {
			l.pairs[s].cells.add(in.Value(d.Record, s, l.column), base, open)
		}
	}
}

func (l *ledger) addRejected(in *compare.Inspector, d *compare.Difference) {
	s := d.In.First()
	value := in.Value(d.Record, s, l.column)
	added := l.rejected[s].Add(value)
	switch {
	case added:
		l.hasRejected[s] = true
	case len(value.Text) > 0, table.FindName(d.Record.Rejection.Columns, l.name) < 0:
		l.notAdded[s]++
	}
}

func (l *ledger) account(r *compare.Result) Account {
	column := &r.Columns[l.column]
	a := Account{Column: l.column, Rejected: make([]table.Value, len(r.Sources)), NotAdded: l.notAdded}
	for s := range column.In.All() {
		if l.hasRejected[s] {
			a.Rejected[s] = l.rejected[s].Value()
		}
		if s != l.base {
			a.Bridges = append(a.Bridges, l.bridge(s, column.Totals))
		}
	}
	return a
}

func (l *ledger) bridge(source int, totals []table.Value) Bridge {
	p := &l.pairs[source]
	b := Bridge{
		Base:      l.base,
		Source:    source,
		Open:      plus(p.cells.open, p.rows.open),
		Explained: plus(p.cells.explained, p.rows.explained),
	}
	var rest table.Sum
	rest.Add(totals[source])
	rest.Subtract(totals[l.base])
	b.Gap = rest.Value()
	// Every other cell is equal or within tolerance, and the equal ones cancel.
	rest.Subtract(b.Open)
	rest.Subtract(b.Explained)
	b.Tolerated = rest.Value()
	if p.hasUnpaired {
		b.Unpaired = &Unpaired{
			Base:      p.onlyBase.Value(),
			Source:    p.onlyOwn.Value(),
			Gap:       plus(p.rows.open, p.rows.explained),
			Open:      p.rows.open.Value(),
			Explained: p.rows.explained.Value(),
		}
	}
	return b
}

func plus(a, b table.Sum) table.Value {
	a.AddSum(&b)
	return a.Value()
}
