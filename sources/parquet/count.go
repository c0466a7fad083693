package parquet

import (
	"io"

	"github.com/tieout-dev/tieout/internal/table"
)

// Count returns the columns of a file, with a census of its rows in the place of the rows. It reads only the footer.
func Count(r io.ReaderAt, size int64, origin table.Origin) (*table.Table, error) {
	f, err := openFile(r, size, origin)
	if err != nil {
		return nil, err
	}
	t := f.table(new(table.Spool))
	t.Census = &table.Census{Rows: f.rows}
	return t, nil
}
