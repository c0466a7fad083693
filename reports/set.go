package reports

import (
	"context"
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// OfSet returns the report of all the tables of a set, under a layout.
func OfSet(ctx context.Context, s *tableset.Set, layout job.Layout) (*Document, error) {
	if r := s.One(); r != nil {
		return LaidOut(ctx, r, layout)
	}
	var rows [][]output.Cell
	for _, t := range s.WorstFirst() {
		rows = append(rows, []output.Cell{output.TextCell(t.Name), output.TextCell(string(t.Status()))})
	}
	return OfTable(output.TableOf("Tables", []string{"table", "result"}, rows)), nil
}

// SetSummary is Summary for a set.
func SetSummary(w io.Writer, s *tableset.Set, width int, colour bool) error {
	if r := s.One(); r != nil {
		return Summary(w, r, width, colour)
	}
	for _, t := range s.WorstFirst() {
		if _, err := fmt.Fprintln(w, t.Name, t.Status(), t.Err); err != nil {
			return err
		}
	}
	return nil
}

// ExportSet is Export for all the differences of a set.
func ExportSet(ctx context.Context, s *tableset.Set, path string) error {
	format, err := FormatOfPath(path)
	if err != nil {
		return err
	}
	if err := guard.File(ctx, s.Job, path); err != nil {
		return err
	}
	d, err := OfSet(ctx, s, job.Layout{})
	if err != nil {
		return err
	}
	return writeFile(ctx, path, format, d)
}
