package feeds

import (
	"context"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// Glimpse is the start of a source, as it is read.
type Glimpse struct {
	Kinds sources.Kinds
	// Sheets are those to choose among, if none is chosen.
	Sheets []string
	// Rows start with the names of the columns.
	Rows [][]string
}

// Glimpse returns some rows of a source, after its rules.
func (f *Feeds) Glimpse(ctx context.Context, name string, rows int) (Glimpse, error) {
	source, err := f.Source(ctx, name)
	if err != nil {
		return Glimpse{}, err
	}
	g := Glimpse{Kinds: f.kinds[name], Sheets: source.sheets, Rows: [][]string{source.Table.Names()}}
	err = parallel.Guard(func() error {
		return source.Table.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
			row := make([]string, len(cells))
			for i, cell := range cells {
				row[i] = string(cell.Bytes)
			}
			g.Rows = append(g.Rows, row)
			if len(g.Rows) > rows {
				return table.ErrStop
			}
			return nil
		})
	})
	return g, err
}
