package feeds

import (
	"context"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// Export returns a source's rows in order and in the plain spelling, with the notes of
// reading it. Their keys stay apart; key may be unknown. A fault in its files shows here, but
// its rules run, and may abort, only as the rows are written. Cells have their values if typed is set.
func (f *Feeds) Export(
	ctx context.Context,
	source *Source,
	key []string,
	typed bool,
) (output.Table, []note.Note, error) {
	readings, notes, err := f.Readings(ctx, source)
	if err == nil {
		err = keepKeysApart(ctx, source.Table, readings, key, typed)
	}
	if err != nil {
		return output.Table{}, nil, err
	}
	for i := range readings {
		// Nothing else in what is written would tell dollars from euros.
		readings[i].Spelling = readings[i].Spelling.KeepingCurrency()
	}
	return plainRows(ctx, source, readings, typed), append(source.Table.AllNotes(), notes...), nil
}

func plainRows(ctx context.Context, source *Source, readings []table.Reading, typed bool) output.Table {
	t := source.Table
	respelled := make([]bool, len(readings))
	for i, reading := range readings {
		respelled[i] = reading.Spelling != table.Spelling{} || reading.Nulls != ""
	}
	rows := func(yield func([]output.Cell) error) error {
		var parser table.Parser
		row := make([]output.Cell, len(readings))
		return t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
			parser.Reset()
			for i := range cells {
				cell, reading, out := &cells[i], &readings[i], &row[i]
				out.Text = cell.Bytes
				out.Type = cell.Type
				out.Format = cell.Format
				if respelled[i] {
					plain := parser.Plain(reading, *cell)
					out.Text, out.Type = plain.Bytes, plain.Type
				}
				// A format without types needs a value only to tell null from empty
				// text, and a negative number from a formula.
				out.Value = table.Value{}
				if typed || len(out.Text) == 0 || out.Text[0] == '-' {
					out.Value = parser.Value(reading, *cell)
				}
			}
			return yield(row)
		})
	}
	return output.Table{Name: source.Name, Columns: t.Names(), EmptyLists: t.Tells&table.TellsItems != 0, Rows: rows}
}

// Readings returns how the cells of each column of a source become values, with
// notes on that. It reads all that the source's rules read, without running them.
func (f *Feeds) Readings(ctx context.Context, source *Source) ([]table.Reading, []note.Note, error) {
	read := source.Table
	if source.pipeline != nil {
		read = source.pipeline.Base
	}
	survey, err := f.survey(ctx, read, source.Name)
	if err != nil {
		return nil, nil, err
	}
	known := survey.Readings()
	readings := make([]table.Reading, len(source.Table.Columns))
	for i, column := range source.Table.Columns {
		if source.pipeline == nil {
			readings[i] = known[i]
		} else if from := source.pipeline.Columns[i].From; from >= 0 {
			readings[i] = known[from]
		}
		readings[i].Text = readings[i].Text || f.isText(column.Name)
		readings[i].EmptyText = source.Table.KeepsNull
	}
	return readings, survey.Notes(), nil
}
