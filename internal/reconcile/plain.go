package reconcile

import (
	"context"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// Plain returns a source's rows for writing, in order and in the plain spelling,
// with the notes of reading it. It reads the source through once, so a fault in
// it shows before anything is written.
func (f *Feeds) Plain(ctx context.Context, source *Source) (output.Table, []string, error) {
	t := source.Table
	readings, notes, err := f.Readings(ctx, source)
	if err != nil {
		return output.Table{}, nil, err
	}
	rows := func(yield func([]output.Cell) error) error {
		var parser table.Parser
		row := make([]output.Cell, len(readings))
		return t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
			parser.Reset()
			for i, cell := range cells {
				plain := parser.Plain(&readings[i], cell)
				row[i] = output.Cell{Text: plain.Bytes, Value: parser.Value(&readings[i], cell), Type: plain.Type, Format: cell.Format}
			}
			return yield(row)
		})
	}
	return output.Table{Name: source.Name, Columns: t.Names(), Rows: rows}, append(t.AllNotes(), notes...), nil
}

// Readings returns how the cells of each column of a source become values, with notes on that.
func (f *Feeds) Readings(ctx context.Context, source *Source) ([]table.Reading, []string, error) {
	readings, notes, err := spelling.Readings(ctx, source.Table, f.progress)
	if err != nil {
		return nil, nil, err
	}
	for i, column := range source.Table.Columns {
		readings[i].Text = f.isText(column.Name)
	}
	return readings, notes, nil
}
