package parquet

import (
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
)

// Count returns the columns of a file, with a census of its rows in the place of the rows. It reads only the footer.
func Count(r io.ReaderAt, size int64, origin table.Origin) (*table.Table, error) {
	f := &file{r: r, size: size, origin: origin}
	f.budget.left.Store(table.MaxUnpacked(size))
	if err := guard(f.open); err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	t := f.table(new(table.Spool))
	t.Census = &table.Census{}
	for g := range f.groups {
		t.Census.Rows += int(f.groups[g].NumRows)
	}
	return t, nil
}
