package compare

import "github.com/tieout-dev/tieout/internal/table"

// Vote is how the sources that have a value stand in a cell that differs.
type Vote struct {
	// Filled have a value. The others take no side.
	Filled SourceSet
	// Agreed are equal to all the others or in a strict majority, and Outliers outside one.
	Agreed, Outliers SourceSet
}

// Filled returns the sources that have a value in a cell.
func (in *Inspector) Filled(record *Record, column int) SourceSet {
	var filled SourceSet
	for s := range record.In.All() {
		if len(in.Value(record, s, column).Text) > 0 {
			filled |= 1 << s
		}
	}
	return filled
}

// Vote judges the cell of a difference again, without its blanks.
func (in *Inspector) Vote(d *Difference) Vote {
	vote := Vote{Filled: in.Filled(d.Record, d.Column), Outliers: d.Outliers}
	if vote.Filled.Len() < 2 {
		return Vote{Filled: vote.Filled}
	}
	if vote.Filled != d.In {
		var values []table.Value
		for s := range vote.Filled.All() {
			values = append(values, in.Compared(d.Record, s, d.Column))
		}
		tolerance := in.result.Columns[d.Column].Tolerance
		if in.parser.AllEqual(values) || tolerance.Allows(values) {
			return Vote{Filled: vote.Filled, Agreed: vote.Filled}
		}
		vote.Outliers = valueOutliers(values, vote.Filled, tolerance)
	}
	if vote.Outliers != 0 {
		vote.Agreed = vote.Filled &^ vote.Outliers
	}
	return vote
}
