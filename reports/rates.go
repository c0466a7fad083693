package reports

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// resultPlaces is the number of decimals in a rate for programs.
const resultPlaces = 5

// fractionCell is a rate from 0 to 1, or nothing if it has no divisor.
func fractionCell(rate compare.Rate, places int) output.Cell {
	if rate.Of == 0 {
		return output.Cell{}
	}
	return numberCell(rate.Fraction(places))
}

// rateCell holds no more digits than it shows, so a spreadsheet cannot round it up to 100%.
func rateCell(rate compare.Rate) output.Cell {
	cell := fractionCell(rate, 4)
	if rate.Of == 0 {
		cell.Mark = output.Remark
	}
	cell.Text = []byte(rate.String())
	cell.Format = table.FormatOf("0.00%")
	return cell
}
