package reports

import (
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// Breakdown is a small table in a summary.
type Breakdown struct {
	Name    string
	Columns []string
	Rows    [][]output.Cell
	// Bars is how many of the columns after the first hold counts to chart, stacked: up to two.
	Bars int
	// Beside asks for it to stand next to the one before, where room is short.
	Beside bool
	// Wide asks for the whole width. Strong are the rows that hold totals.
	Wide   bool
	Strong []int
	// Footnotes go under it, in small type.
	Footnotes []string
}

// barColours are those of a chart's first and second series.
var barColours = []string{output.Red, output.Green}

func (b Breakdown) table() output.Table { return output.TableOf(b.Name, b.Columns, b.Rows) }

// numeric reports whether a column of a breakdown holds numbers.
func (b Breakdown) numeric(column int) bool {
	return slices.ContainsFunc(b.Rows, func(row []output.Cell) bool { return row[column].Kind() == table.Number })
}

// bar is a piece of a chart. Its start and length are shares of the longest row.
type bar struct {
	start, length float64
	colour        string
}

// bars returns the pieces of each row's bar.
func (b Breakdown) bars() [][]bar {
	// A count that is not zero stays visible beside a huge one.
	const thinnest = 0.008
	bars, longest := make([][]bar, len(b.Rows)), 0.0
	for i, row := range b.Rows {
		total := 0.0
		for series, cell := range row[1 : 1+b.Bars] {
			if count, _ := strconv.ParseFloat(string(cell.Value.Text), 64); count > 0 {
				bars[i] = append(bars[i], bar{length: count, colour: barColours[series]})
				total += count
			}
		}
		longest = max(longest, total)
	}
	for _, row := range bars {
		end := 0.0
		for i := range row {
			row[i].start = end
			row[i].length = max(row[i].length/longest*(1-thinnest), thinnest)
			end += row[i].length
		}
	}
	return bars
}
