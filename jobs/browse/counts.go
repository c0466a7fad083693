package browse

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/suppress"
)

// ColumnCount counts the differences in one column.
type ColumnCount struct {
	Open, Explained int
	// Outliers counts, by source, the cells in which it stood against a majority.
	Outliers []int
}

// ColumnCounts returns the counts of each of the result's columns.
func ColumnCounts(r *compare.Result, rulings *suppress.Rulings) []ColumnCount {
	counts := make([]ColumnCount, len(r.Columns))
	for c := range counts {
		counts[c].Outliers = make([]int, len(r.Sources))
	}
	for i := range r.Differences {
		d := &r.Differences[i]
		if d.Column < 0 {
			continue
		}
		if rulings.Open(i) {
			counts[d.Column].Open++
		} else {
			counts[d.Column].Explained++
		}
		for source := range d.Outliers.All() {
			counts[d.Column].Outliers[source]++
		}
	}
	return counts
}

// RowsOf returns the differences that are a source's rejected rows, or the rows that only it has.
func RowsOf(r *compare.Result, source int, kind compare.Kind) []int {
	var positions []int
	for i := range r.Differences {
		if d := &r.Differences[i]; d.Kind == kind && d.In == 1<<source && !d.Duplicate {
			positions = append(positions, i)
		}
	}
	return positions
}
