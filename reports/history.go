package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// historyRoles are those of the columns that the reports on a history have.
var historyRoles = map[string]role{
	"id": referenceRole, "key": keyRole, "age": ageRole,
	"table": filterRole, "source": filterRole, "column": filterRole, "verdict": filterRole, "owner": filterRole,
}

// ofHistory returns a document of one table, about a job over a period.
func ofHistory(h *history.History, t output.Table, period history.Period, notes []note.Note) *Document {
	d := OfTable(t)
	d.Title = t.Name + ": " + h.Job.Name()
	d.Notes = notes
	for _, name := range t.Columns {
		d.Sections[0].roles = append(d.Sections[0].roles, historyRoles[name])
	}
	from := period.From.Format(time.DateOnly)
	to := period.To.Format(time.DateOnly)
	switch {
	case period.From.IsZero() && period.To.IsZero():
	case period.From.IsZero():
		d.Subtitle = "Up to " + to
	case period.To.IsZero():
		d.Subtitle = "From " + from
	case from == to:
		d.Subtitle = "As of " + to
	default:
		d.Subtitle = "From " + from + " to " + to
	}
	return d
}

func (d *Document) count(name string, n int) {
	d.Totals = append(d.Totals, output.Total{Name: name, Value: integerCell(n)})
}

func boolCell(b bool) output.Cell { return output.TextCell(strconv.FormatBool(b)) }

// tableColumn is the place of the column that says which of many tables a row is about. A
// report on one table has none, and so -1.
type tableColumn int

func tableColumnAt(at int, many bool) tableColumn {
	if !many {
		return -1
	}
	return tableColumn(at)
}

func (at tableColumn) names(name string, others ...string) []string {
	if at < 0 {
		return others
	}
	return slices.Insert(others, int(at), name)
}

func (at tableColumn) row(table string, others ...output.Cell) []output.Cell {
	if at < 0 {
		return others
	}
	return slices.Insert(others, int(at), output.TextCell(table))
}

// Changes returns the fields that sources gave new values.
func Changes(ctx context.Context, h *history.History, filter history.Filter) (*Document, error) {
	rows := output.NewBuffer()
	text := output.TextCell
	tables := tableColumnAt(1, h.HasTables())
	counts := map[[3]string]int{}
	notes, err := h.Changes(ctx, filter, func(c history.Change) error {
		counts[[...]string{c.Source, c.Run.Table, c.Column}]++
		key := compare.KeyText(c.Key)
		row := []output.Cell{dateCell(c.Run.Date), text(c.Source), text(key), text(c.Column), text(c.From), text(c.To)}
		return rows.Add(tables.row(c.Run.Table, row...)...)
	})
	columns := tables.names("table", "date", "source", "key", "column", "from", "to")
	d := ofHistory(h, rows.Table("Changes", columns), filter.Period, notes)
	d.count("changes", rows.Len())
	d.forSigning = func(d *Document) []string {
		d.Facts = []Fact{{"In all", words.Count(rows.Len(), "change")}}
		if len(counts) > 0 {
			d.Breakdowns = []Breakdown{changesByColumn(counts, tables)}
		}
		return nil
	}
	return d, err
}

// changesByColumn has the counts by source, table and column, the largest first.
func changesByColumn(counts map[[3]string]int, tables tableColumn) Breakdown {
	const most = 30
	b := Breakdown{Name: "Changes by column", Columns: tables.names(tableHeading, "Source", "Column", "Changes")}
	places := slices.SortedFunc(maps.Keys(counts), func(a, b [3]string) int {
		return cmp.Or(counts[b]-counts[a], slices.Compare(a[:], b[:]))
	})
	for _, place := range places[:min(most, len(places))] {
		source, table, column := output.TextCell(place[0]), place[1], output.TextCell(place[2])
		b.Rows = append(b.Rows, tables.row(table, source, column, countCell(counts[place])))
	}
	if len(places) > most {
		b.Footnotes = []string{"These have the most changes, of " + words.Count(len(places), "column") + "."}
	}
	return b
}

// Arrivals returns the rows that came, went or expired.
func Arrivals(ctx context.Context, h *history.History, filter history.Filter) (*Document, error) {
	rows := output.NewBuffer()
	text := output.TextCell
	counts := map[history.Event]int{}
	tables := tableColumnAt(1, h.HasTables())
	columns := tables.names("table", "date", "source", "key", "event")
	if h.Job.Expires != "" {
		columns = append(columns, "expires", "present")
	}
	notes, err := h.Arrivals(ctx, filter, func(a history.Arrival) error {
		counts[a.Event]++
		row := tables.row(
			a.Run.Table,
			dateCell(a.Run.Date),
			text(a.Source),
			text(compare.KeyText(a.Key)),
			text(string(a.Event)),
			text(a.Expires),
			boolCell(a.Present),
		)
		return rows.Add(row[:len(columns)]...)
	})
	d := ofHistory(h, rows.Table("Arrivals", columns), filter.Period, notes)
	for _, event := range []history.Event{history.Arrived, history.Terminated, history.Expired} {
		d.count(string(event), counts[event])
	}
	return d, err
}

// Scorecard returns how each source did, as a whole and in each column.
func Scorecard(h *history.History, card *history.Scorecard, period history.Period) *Document {
	var data, columns [][]output.Cell
	text := output.TextCell
	tables := tableColumnAt(1, h.HasTables())
	for _, s := range card.Columns {
		columns = append(columns, tables.row(
			s.Table,
			text(s.Source),
			text(s.Column),
			rateCell(s.Coverage()),
			rateCell(s.Agreement()),
			countCell(s.Outlier),
			countCell(s.Compared),
		))
		data = append(data, tables.row(
			s.Table,
			text(s.Source),
			text(s.Column),
			fractionCell(s.Coverage(), resultPlaces),
			fractionCell(s.Agreement(), resultPlaces),
			integerCell(s.Outlier),
			integerCell(s.Rows),
			integerCell(s.Filled),
			integerCell(s.Compared),
			integerCell(s.Agreed),
		))
	}
	names := []string{"source", "column", "coverage", "agreement", "outlier", "rows", "filled", "compared", "agreed"}
	names = tables.names("table", names...)
	d := ofHistory(h, output.TableOf("Scorecard", names, data), period, card.Notes)
	headings := tables.names("Table", "Source", "Column", "Coverage", "Agreement", "Outlier", "Compared")
	d.Sections = []Section{
		{Table: output.TableOf("By column", headings, columns), Lead: slices.Index(headings, "Coverage")},
	}
	sources := Breakdown{Name: "By source", Columns: []string{"Source", "Coverage", "Agreement", "Outlier", "Compared"}}
	for _, s := range card.Sources {
		sources.Rows = append(sources.Rows, []output.Cell{
			text(s.Source),
			rateCell(s.Coverage()),
			rateCell(s.Agreement()),
			countCell(s.Outlier),
			countCell(s.Compared),
		})
	}
	d.Breakdowns = []Breakdown{sources}
	if n := len(card.Days); n > 0 {
		d.Facts = []Fact{{"Days", words.Number(n) + ", from " + card.Days[0].Day() + " to " + card.Days[n-1].Day()}}
	}
	d.count("days", len(card.Days))
	return d
}

// Runs returns the list of a job's recorded runs.
func Runs(h *history.History) *Document {
	var data, rows [][]output.Cell
	text := output.TextCell
	for _, run := range h.Runs {
		status := text(run.Status)
		recorded := run.Recorded
		if run.Damage != nil {
			status = text(string(history.Damaged))
		}
		rows = append(rows, []output.Cell{
			integerCell(run.ID),
			dateCell(run.Date),
			status,
			countCell(run.Open),
			countCell(run.Explained),
			rateCell(run.Cells.Paired()),
			rateCell(run.Cells.Overall()),
			text(recorded.Local().Format("2006-01-02 15:04")),
			text(run.Author),
			text(run.Partial),
		})
		data = append(data, []output.Cell{
			integerCell(run.ID),
			dateCell(run.Date),
			status,
			integerCell(run.Open),
			integerCell(run.Explained),
			fractionCell(run.Cells.Paired(), resultPlaces),
			fractionCell(run.Cells.Overall(), resultPlaces),
			text(recorded.Format(time.RFC3339)),
			text(run.Author),
			text(run.Partial),
		})
	}
	names := []string{"run", "date", "result", "open", "explained", "paired", "overall", "recorded", "author", "partial"}
	if h.HasTables() {
		names = append(names, "tables", "open_in")
		for i, run := range h.Runs {
			count := 1
			if run.Tables != nil {
				count = run.Tables.Count
			}
			rows[i] = append(rows[i], countCell(count), text(history.OpenIn(run)))
			data[i] = append(data[i], integerCell(count), text(history.OpenIn(run)))
		}
	}
	d := ofHistory(h, output.TableOf("Runs", names, rows), history.Period{}, nil)
	d.Data = output.TableOf("Runs", names, data)
	d.count("bytes", int(h.Size()))
	return d
}
