// Package totals accounts for the gaps between the control totals of sources.
package totals

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// Bridge accounts for the gap between two sources' totals of one column. Gap is
// the total of Source less that of Base, and is the sum of the other four.
type Bridge struct {
	Column, Base, Source int

	Gap table.Value
	// Open and Explained come from cell differences, Tolerated from cells within
	// tolerance, and Unpaired from rows that only one of the two has.
	Open, Explained, Tolerated, Unpaired table.Value
}

// Bridges returns, for each column that has totals, a bridge from the first
// source that has it to each of the others.
func Bridges(r *compare.Result, rulings []suppress.Ruling) []Bridge {
	type parts struct {
		Bridge
		open, explained, unpaired table.Sum
	}
	var all []*parts
	byColumn := make([][]*parts, len(r.Columns))
	for c, column := range r.Columns {
		for s := range column.In.All() {
			if base := column.In.First(); column.Totals != nil && s != base {
				p := &parts{Bridge: Bridge{Column: c, Base: base, Source: s}}
				all = append(all, p)
				byColumn[c] = append(byColumn[c], p)
			}
		}
	}
	if all == nil {
		return nil
	}
	in := r.Inspect()
	add := func(sum *table.Sum, p *parts, record *compare.Record) {
		sum.Add(in.Value(record, p.Source, p.Column))
		sum.Subtract(in.Value(record, p.Base, p.Column))
	}
	for i := range r.Differences {
		switch d := &r.Differences[i]; {
		case d.Kind == compare.KindRow:
			for _, p := range all {
				if d.In.Has(p.Base) != d.In.Has(p.Source) {
					add(&p.unpaired, p, d.Record)
				}
			}
		case d.Kind.OfCell():
			for _, p := range byColumn[d.Column] {
				switch {
				case !d.In.Has(p.Base) || !d.In.Has(p.Source):
				case rulings[i].Open():
					add(&p.open, p, d.Record)
				default:
					add(&p.explained, p, d.Record)
				}
			}
		}
	}
	bridges := make([]Bridge, len(all))
	for i, p := range all {
		var rest table.Sum
		totals := r.Columns[p.Column].Totals
		rest.Add(totals[p.Source])
		rest.Subtract(totals[p.Base])
		p.Gap = rest.Value()
		p.Open = p.open.Value()
		p.Explained = p.explained.Value()
		p.Unpaired = p.unpaired.Value()
		// Every other cell is equal or within tolerance, and the equal ones cancel.
		rest.Subtract(p.Open)
		rest.Subtract(p.Explained)
		rest.Subtract(p.Unpaired)
		p.Tolerated = rest.Value()
		bridges[i] = p.Bridge
	}
	return bridges
}
