package feeds

import (
	"context"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// Glimpse is the start of a source, as it is read.
type Glimpse struct {
	Kinds sources.Kinds
	// Sheets are those to choose among, if none is chosen.
	Sheets []string
	// Found has, by the name of a setting, the value that the source was read with.
	Found map[string]string
	// Rows start with the names of the columns. Each has its line, or nothing, before its cells.
	Rows [][]string
}

// Glimpse returns some rows of a source, after its rules. With an error, they are the lines of its text.
func (f *Feeds) Glimpse(ctx context.Context, name string, rows int) (Glimpse, error) {
	g, err := f.firstRows(ctx, name, rows)
	if err != nil {
		g.Rows = f.firstLines(name, 1+rows)
	}
	return g, err
}

// firstLines returns those of a source's first file, from its header if that is given, unless the file is no text.
func (f *Feeds) firstLines(name string, n int) (rows [][]string) {
	definition, err := f.job.Source(name)
	if err != nil {
		return nil
	}
	paths, options, err := f.job.Resolve(definition, f.asOf)
	if err != nil || len(paths) == 0 {
		return nil
	}
	for i, line := range sources.FirstLines(paths[0]) {
		if len(rows) < n && i+1 >= options.Layout.HeaderRow && line != "" {
			rows = append(rows, []string{strconv.Itoa(i + 1), line})
		}
	}
	return rows
}

func (f *Feeds) firstRows(ctx context.Context, name string, rows int) (Glimpse, error) {
	source, err := f.Source(ctx, name)
	if err != nil {
		return Glimpse{}, err
	}
	g := Glimpse{Kinds: f.kinds[name], Sheets: source.sheets}
	g.Found = sources.FoundIn(source.Table.Parts[0], g.Kinds)
	g.Rows = [][]string{slices.Insert(source.Table.Names(), 0, "")}
	err = parallel.Guard(func() error {
		return source.Table.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
			row := []string{strconv.Itoa(place.Line)}
			for _, cell := range cells {
				row = append(row, string(cell.Bytes))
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
