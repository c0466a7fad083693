// Package totals accounts for the gaps between the control totals of sources.
package totals

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// Account is what stands behind the totals of one column.
type Account struct {
	Column int
	// Rejected has, by source, the sum of its rejected rows, which no total
	// includes. It is empty if they hold no number.
	Rejected []table.Value
	// NotAdded counts, by source, the filled cells that are not numbers, and the rows
	// that were rejected before the rules made the column.
	NotAdded []int
	// Bridges lead from the first source that has the column to each of the others.
	Bridges []Bridge
}

// Bridge accounts for the gap between two sources' totals of one column. Gap is
// the total of Source less that of Base, and is the sum of Open, Explained and Tolerated.
type Bridge struct {
	Base, Source int

	Gap table.Value
	// Open and Explained come from differences, of cells and of whole rows alike,
	// and Tolerated from cells within tolerance.
	Open, Explained, Tolerated table.Value
	// Unpaired is the share of the rows that only one of the two has, if there are any.
	Unpaired *Unpaired
}

// Unpaired is the part of a Bridge that is in rows that only one of its sources has.
type Unpaired struct {
	// Base and Source are the sums of each one's own rows, which may cancel in the rest.
	Base, Source         table.Value
	Gap, Open, Explained table.Value
}

// Accounts returns an account of each column that has totals.
func Accounts(r *compare.Result, rulings *suppress.Rulings) []Account {
	var all []*ledger
	byColumn := make([]*ledger, len(r.Columns))
	for c, column := range r.Columns {
		if column.Totals != nil {
			byColumn[c] = newLedger(r, c)
			all = append(all, byColumn[c])
		}
	}
	if all == nil {
		return nil
	}
	in := r.Inspect()
	for i := range r.Differences {
		switch d := &r.Differences[i]; {
		case d.Kind == compare.KindRow:
			for _, l := range all {
				l.addRow(in, d, rulings.Open(i))
			}
		case d.Kind == compare.KindRejected:
			for _, l := range all {
				if r.Columns[l.column].In&d.In != 0 {
					l.addRejected(in, d)
				}
			}
		case d.Kind.OfCell() && byColumn[d.Column] != nil && !r.SharesCell(i):
			byColumn[d.Column].addCell(in, d, rulings.Open(i))
		}
	}
	accounts := make([]Account, len(all))
	for i, l := range all {
		accounts[i] = l.account(r)
	}
	return accounts
}
