package review

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
)

// CountRows reads a source again, and counts its rows that have a value in a column.
// The result cannot tell, since it keeps only the rows that differ.
func (r *Review) CountRows(
	ctx context.Context,
	source, column int,
	value string,
	progress *table.Progress,
) (int, error) {
	if err := r.Job.Repeatable(); err != nil {
		return 0, err
	}
	f := feeds.Open(r.Job, r.AsOf, progress)
	defer f.Close()
	summary := &r.Result.Sources[source]
	opened, err := f.Source(ctx, summary.Name)
	if err != nil {
		return 0, err
	}
	changed := fmt.Errorf("source %s is no longer as it was compared", words.Quote(summary.Name))
	at := table.FindName(opened.Table.Names(), r.Result.Columns[column].Name)
	if at < 0 {
		return 0, changed
	}
	var parser table.Parser
	reading := r.Result.Reading(source, column)
	rows, having := 0, 0
	err = opened.Table.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		parser.Reset()
		rows++
		if string(parser.Value(&reading, cells[at]).Text) == value {
			having++
		}
		return nil
	})
	if err == nil && rows != summary.Rows {
		return 0, changed
	}
	return having, err
}
