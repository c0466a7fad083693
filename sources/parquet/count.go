package parquet

import (
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// Count returns the columns of a file, with a census of its rows in the place of the rows. It reads only the footer.
func Count(source *input.File) (*table.Table, error) {
	f, err := openFile(source)
	if err != nil {
		return nil, err
	}
	t := f.table(new(table.Spool))
	t.Census = &table.Census{Rows: f.rows}
	return t, nil
}
