package rules

import (
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Literal reads rows that are written out in a file, each a mapping of columns
// to cells or lists, such as those of a scenario. They keep their lines.
func Literal(file string, rows *yamlfile.Node) (*table.Table, error) {
	var spool table.Spool
	var columns []string
	err := yamlfile.Each(func(row *yamlfile.Node) error {
		cells := make([]table.Cell, len(columns))
		err := yamlfile.Pairs(row, func(name, value *yamlfile.Node) error {
			at := table.FindName(columns, name.Value)
			if at < 0 {
				at = len(columns)
				columns = append(columns, name.Value)
				cells = append(cells, table.Cell{})
			}
			var items []table.Cell
			err := yamlfile.Each(yamlfile.Text(func(text string) error {
				items = append(items, table.Cell{Bytes: []byte(text)})
				return nil
			}))(value)
			cells[at] = formula.List(items)
			return err
		})
		if err != nil {
			return err
		}
		return spool.Add(row.Line, cells)
	})(rows)
	if err != nil {
		return nil, yamlfile.In(file, err)
	}
	return spool.Table(table.Origin{File: file}, columns), nil
}
