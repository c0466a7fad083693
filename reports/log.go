package reports

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/audit"
)

// Log returns some rows of a job's log. detailed is set if they are those of items.
func Log(l *audit.Log, rows []audit.Row, detailed bool) *Document {
	brief := []string{"entry", "time", "author", "action", "what", "reason"}
	full := []string{"entry", "time", "author", "by_hand", "action", "what", "reason", "items", "runs", "hash"}
	if detailed {
		full = append(full, "id", "item_author", "item_reason", "before", "after")
	}
	d := OfTable(logTable(brief, rows, briefLogRow))
	d.Title = "Log: " + l.Job.Name()
	d.Data = logTable(full, rows, func(row audit.Row) []output.Cell { return fullLogRow(row, detailed) })
	d.Sections[0].Sheet = &d.Data
	d.Facts = filled([]Fact{{"Whole log", audit.DescribeLog(l.Entries)}, {"Names", "a name is only a claim"}})
	for _, fault := range l.Faults {
		d.Notes = append(d.Notes, note.Warn("damaged-log", "%v", fault))
	}
	if l.Unwritten != nil {
		d.Notes = append(d.Notes, note.Warn("unentered", "what has no number is not in the log yet: %v", l.Unwritten))
	}
	return d
}

func logTable(columns []string, rows []audit.Row, cells func(audit.Row) []output.Cell) output.Table {
	return output.Table{Name: "Log", Columns: columns, Rows: func(yield func([]output.Cell) error) error {
		for _, row := range rows {
			if err := yield(cells(row)); err != nil {
				return err
			}
		}
		return nil
	}}
}

func briefLogRow(row audit.Row) []output.Cell {
	text := output.TextCell
	author := row.Author
	if row.Outside {
		author = "(by hand)"
	}
	number, at := entryCells(row, "2006-01-02 15:04", time.Local)
	return []output.Cell{number, at, text(author), actionCell(row), text(whatOf(row)), text(row.OwnReason())}
}

func fullLogRow(row audit.Row, detailed bool) []output.Cell {
	text := output.TextCell
	runs := make([]string, len(row.Runs))
	for i, run := range row.Runs {
		runs[i] = strconv.Itoa(run)
	}
	number, at := entryCells(row, time.RFC3339, time.UTC)
	cells := []output.Cell{
		number, at, text(row.Author), boolCell(row.Outside), actionCell(row), text(whatOf(row)), text(row.OwnReason()),
		integerCell(row.Items), text(strings.Join(runs, ",")), text(row.Hash),
	}
	if !detailed {
		return cells
	}
	d := cmp.Or(row.Deed, &audit.Deed{})
	return append(cells, text(d.ID), text(d.Author), text(d.Reason), text(d.Before), text(d.After))
}

// entryCells are the number and the time of an entry, which one that is not entered yet lacks.
func entryCells(row audit.Row, layout string, zone *time.Location) (number, at output.Cell) {
	if row.Number == 0 {
		return number, at
	}
	return integerCell(row.Number), output.TextCell(row.At.In(zone).Format(layout))
}

func actionCell(row audit.Row) output.Cell {
	if row.Damage != nil {
		return output.Cell{Text: []byte("damaged"), Mark: output.Differs}
	}
	return output.TextCell(string(row.Did()))
}

func whatOf(row audit.Row) string {
	if row.Deed == nil {
		return row.What
	}
	return row.Deed.Told(row.OwnReason())
}
