package reports

import (
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
)

var roleNames = [...]string{
	compare.Compared: "compared",
	compare.KeyPart:  "key",
	compare.Ignored:  "ignored",
	compare.Matched:  "not compared",
}

var columnHeadings = []string{
	"Column",
	"Role",
	"Missing from",
	"Tolerance",
	"Compared",
	"Different",
	"Within tolerance",
	"Respelled",
	"Never compared",
	"Paired rate",
	"Overall rate",
}

// everyColumn accounts for each column, whether or not it differs.
func (c *comparison) everyColumn() output.Table {
	return output.Table{Name: "Columns", Columns: columnHeadings, Rows: func(yield func([]output.Cell) error) error {
		for _, column := range c.Result.Columns {
			row := make([]output.Cell, len(columnHeadings))
			missing := c.Result.Labels(c.Result.Missing(&compare.Difference{In: column.In}))
			row[0] = output.TextCell(column.Name)
			row[1] = output.TextCell(roleNames[column.Role])
			if c.isBalance(&column) {
				row[1] = output.TextCell("balance")
			}
			row[2] = output.TextCell(strings.Join(missing, ", "))
			cells := column.Cells
			if column.Role == compare.Compared || cells.Different > 0 {
				copy(row[3:], []output.Cell{
					output.TextCell(column.Tolerance.String()),
					countCell(cells.Compared),
					countCell(cells.Different),
					countCell(cells.Tolerated),
					countCell(cells.Respelled),
					countCell(cells.Uncompared),
					rateCell(cells.Paired()),
					rateCell(cells.Overall()),
				})
			}
			if err := yield(row); err != nil {
				return err
			}
		}
		return nil
	}}
}
