package reports

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

func (w *whole) totals() []output.Total {
	return flatFigures(w.figures, []output.Total{
		countTotal("tables.listed", len(w.Tables)),
		countTotal("tables.missing", w.figures.Missing),
		countTotal("tables.failed", w.figures.Tables[suppress.Failed]),
		countTotal("tables.skipped", len(w.Skipped)),
	}, w.share())
}

// checks are the test cases of each table.
func (w *whole) checks() []Check {
	var checks []Check
	if w.figures.Status == suppress.Empty {
		checks = append(checks, Check{Name: "some table has rows", Failure: w.headline().Text})
	}
	for _, t := range w.Tables {
		if t.Err != nil {
			checks = append(checks, Check{Table: t.Name, Name: "the table can be compared", Error: t.Err.Error()})
			continue
		}
		for _, check := range w.comparisons[t].checks() {
			check.Table = t.Name
			checks = append(checks, check)
		}
	}
	return checks
}

// dataAndErrors is every listed difference, after a row of the kind error for each table that failed.
func (w *whole) dataAndErrors() output.Table {
	t := w.data()
	at := func(name string) int { return slices.Index(t.Columns, name) }
	return afterErrors(w.Set, t, func(row []output.Cell, failed *tableset.Table) {
		row[at("table")] = output.TextCell(failed.Name)
		row[at("kind")] = output.TextCell(string(suppress.Failed))
		row[at("open")] = output.TextCell("true")
		row[at("message")] = output.TextCell(failed.Err.Error())
	})
}

// withErrorColumn is dataAndErrors for a layout's own fields, which gain one for the message if a table failed.
func withErrorColumn(s *tableset.Set, fields []field, listing func([]field) output.Table) output.Table {
	if s.Err() == nil {
		return listing(fields)
	}
	name := max(0, table.FindName(fieldNames(fields), tableHeading))
	t := listing(append(slices.Clip(fields), textField("Error", func(*cursor) string { return "" })))
	return afterErrors(s, t, func(row []output.Cell, failed *tableset.Table) {
		row[name] = output.TextCell(failed.Name)
		row[len(fields)] = output.TextCell(failed.Err.Error())
	})
}

// afterErrors starts a table with a row for each failure, since one that had none would seem to match.
func afterErrors(s *tableset.Set, t output.Table, fill func([]output.Cell, *tableset.Table)) output.Table {
	rows := t.Rows
	t.Rows = func(yield func([]output.Cell) error) error {
		for _, failed := range s.Tables {
			if failed.Err == nil {
				continue
			}
			row := make([]output.Cell, len(t.Columns))
			fill(row, failed)
			if err := yield(row); err != nil {
				return err
			}
		}
		return rows(yield)
	}
	return t
}
