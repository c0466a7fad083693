package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// fixedTable is a table that every history has.
type fixedTable struct {
	name, columns string
	// each adds the rows of one run. A table without it has all, which adds those of every run.
	each func(*session, context.Context, *relation, *history.Run) error
	all  func(*session, context.Context, *relation) error
}

func fixedTables() []fixedTable {
	return []fixedTable{
		{
			name: "runs",
			each: (*session).addRun,
			columns: "run date last recorded author result partial open explained rows_paired rows_different " +
				"cells_compared cells_different cells_uncompared paired overall job",
		},
		{name: "sources", each: (*session).addSources, columns: "run date source rows only missing rejected"},
		{name: "inputs", each: (*session).addInputs, columns: "run date source path size modified sha256"},
		{
			name:    "differences",
			each:    (*session).addDifferences,
			columns: "run date last id kind key column state since outliers missing_from verdict open reason author",
		},
		{name: "changes", all: (*session).addChanges, columns: "run date source key column from to"},
		{name: "arrivals", all: (*session).addArrivals, columns: "run date source key event"},
	}
}

// Tables describes the tables that a query may name.
func Tables(ctx context.Context, h *history.History, run *history.Run) (output.Table, error) {
	var rows [][]output.Cell
	add := func(name string, columns []string) {
		rows = append(rows, []output.Cell{output.TextCell(name), output.TextCell(strings.Join(columns, ", "))})
	}
	for _, t := range fixedTables() {
		add(t.name, t.columnsIn(h))
	}
	for _, source := range run.Sources {
		columns, err := h.ColumnNames(ctx, run, source.Name)
		if err != nil {
			columns = []string{"(" + err.Error() + ")"}
		}
		add(source.Name, columns)
	}
	add(`"SOURCE@DATE", "SOURCE@RUN"`, []string{"those of the source then"})
	add(`"SOURCE@all"`, []string{"run_id", "run_date", "and those of the source on every day"})
	return output.TableOf("Tables", []string{"table", "columns"}, rows), ctx.Err()
}

func (t *fixedTable) columnsIn(h *history.History) []string {
	if t.name == "differences" {
		return append(strings.Fields(t.columns), h.SourceNames()...)
	}
	return strings.Fields(t.columns)
}

// unpack creates the table that a query named.
func (s *session) unpack(ctx context.Context, name string) error {
	r := &relation{}
	defer r.spool.Close() //nolint:errcheck // it cannot fail
	if err := s.fill(ctx, name, r); err != nil {
		return err
	}
	return s.create(ctx, name, r)
}

func (s *session) fill(ctx context.Context, name string, r *relation) error {
	base, when, _ := strings.Cut(name, "@")
	runs, err := s.runsAt(when)
	if err != nil {
		return err
	}
	known := s.history.SourceNames()
	for _, t := range fixedTables() {
		known = append(known, t.name)
		if !strings.EqualFold(t.name, base) || t.each == nil && when != "" {
			continue
		}
		r.columns = t.columnsIn(s.history)
		if t.each == nil {
			return t.all(s, ctx, r)
		}
		if when == "" {
			runs = s.history.Runs
		}
		for _, run := range runs {
			if run.Damage != nil {
				return run.Damage
			}
			if err := t.each(s, ctx, r, run); err != nil {
				return err
			}
		}
		return nil
	}
	at := table.FindName(s.history.SourceNames(), base)
	if at < 0 {
		return fmt.Errorf("there is no table %s; %s", words.Quote(name), words.Suggest(base, known))
	}
	if when == "all" {
		r.columns = []string{"run_id", "run_date"}
		runs = slices.DeleteFunc(runs, func(run *history.Run) bool {
			return run.Damage == nil && run.Source(known[at]) == nil
		})
	}
	for _, run := range runs {
		if err := s.addSnapshot(ctx, r, run, known[at], when == "all"); err != nil {
			return err
		}
	}
	return nil
}

// runsAt returns the runs that the end of a table's name stands for.
func (s *session) runsAt(when string) ([]*history.Run, error) {
	var which history.Selector
	var err error
	switch {
	case when == "":
		return []*history.Run{s.run}, nil
	case when == "all":
		return s.history.Days(), nil
	case strings.Contains(when, "-"):
		which.Date, err = words.ParseDate(when)
	default:
		which.Run, _ = strconv.Atoi(when)
		if which.Run < 1 {
			err = fmt.Errorf("%s follows the @ of a table; give a date, the number of a run, or all", words.Quote(when))
		}
	}
	if err != nil {
		return nil, err
	}
	run, err := s.history.Find(which)
	return []*history.Run{run}, err
}

func (s *session) addSnapshot(ctx context.Context, r *relation, run *history.Run, source string, dated bool) error {
	t, readings, err := s.history.Rows(ctx, run, source)
	if err != nil {
		return err
	}
	defer t.Close() //nolint:errcheck // nothing was written
	places := table.MatchNames(r.columns, t.Names())
	for c, place := range places {
		if place < 0 || dated && place < 2 {
			places[c] = len(r.columns)
			r.columns = append(r.columns, t.Columns[c].Name)
		}
	}
	values := make([]table.Value, len(r.columns))
	if dated {
		values[0] = table.Value{Kind: table.Number, Text: []byte(strconv.Itoa(run.ID))}
		values[1] = table.Value{Kind: table.Date, Text: []byte(run.Day())}
	}
	for c := range readings {
		readings[c].FoldCase = false
		readings[c].Conversion = table.Conversion{}
	}
	return t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		r.parser.Reset()
		for c, cell := range cells {
			values[places[c]] = r.parser.Value(&readings[c], cell)
		}
		return r.addValues(values)
	})
}

func fraction(rate compare.Rate) number {
	const scale = 100_000
	if rate.Of == 0 {
		return ""
	}
	return number(strconv.FormatFloat(float64(rate.Scaled(scale))/scale, 'f', -1, 64))
}

func (s *session) isLast(run *history.Run) bool { return s.history.On(run.Date) == run }

func (s *session) addRun(ctx context.Context, r *relation, run *history.Run) error {
	job, err := s.history.JobText(ctx, run)
	if err != nil {
		return err
	}
	return r.add(
		run.ID,
		run.Day(),
		s.isLast(run),
		run.Recorded.Format(time.RFC3339),
		run.Author,
		run.Status,
		run.Partial,
		run.Open,
		run.Explained,
		run.Rows.Paired,
		run.Rows.Different,
		run.Cells.Compared,
		run.Cells.Different,
		run.Cells.Uncompared,
		fraction(run.Cells.Paired()),
		fraction(run.Cells.Overall()),
		string(job),
	)
}

func (*session) addSources(_ context.Context, r *relation, run *history.Run) error {
	for _, source := range run.Sources {
		err := r.add(run.ID, run.Day(), source.Name, source.Rows, source.Only, source.Missing, source.Rejected)
		if err != nil {
			return err
		}
	}
	return nil
}

func (*session) addInputs(_ context.Context, r *relation, run *history.Run) error {
	for _, input := range run.Inputs {
		row := []any{run.ID, run.Day(), input.Source, input.Path}
		if input.SHA256 != "" {
			row = append(row, input.Size, input.Modified.Format(time.RFC3339), input.SHA256)
		}
		if err := r.add(row...); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addDifferences(ctx context.Context, r *relation, run *history.Run) error {
	ages, err := s.history.AgesOf(ctx, run)
	if err != nil {
		return err
	}
	loaded, err := s.history.Load(ctx, run)
	if err != nil {
		return err
	}
	defer loaded.Close()
	result, rulings := loaded.Result, loaded.Rulings
	in := result.Inspect()
	sources := s.history.SourceNames()
	last := s.isLast(run)
	for i := range result.Differences {
		d := &result.Differences[i]
		ruling := rulings[i]
		age := ages.Of(i)
		var key string
		reason := ruling.Reason
		if d.Record != nil {
			key = in.KeyText(d.Record)
		}
		switch {
		case reason != "":
		case ruling.Finding != nil:
			reason = ruling.Finding.Reason
		case d.Kind == compare.KindRejected:
			reason = d.Record.Rejection.Message
		}
		row := []any{
			run.ID,
			run.Day(),
			last,
			in.ID(d),
			d.Kind.String(),
			key,
			result.ColumnOf(d),
			age.State.String(),
			age.Since.Format(time.DateOnly),
			strings.Join(result.Names(d.Outliers), ", "),
			strings.Join(result.Names(result.Missing(d)), ", "),
			ruling.Verdict,
			ruling.Open,
			reason,
			ruling.Author,
		}
		for _, name := range sources {
			var value table.Value
			at := slices.IndexFunc(result.Sources, func(s compare.SourceSummary) bool { return s.Name == name })
			if at >= 0 && d.Kind.OfCell() {
				kind := in.Unconverted(d.Record, at, d.Column).Kind
				value = table.Value{Kind: kind, Text: []byte(in.Plain(d.Record, at, d.Column))}
			}
			if at >= 0 && d.Kind.OfAside() && d.In.Has(at) {
				value = table.Value{Kind: table.Text, Text: []byte(result.Aside(d).Texts[at])}
			}
			row = append(row, value)
		}
		if err := r.add(row...); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addChanges(ctx context.Context, r *relation) error {
	written := func(text string) table.Value {
		return table.Value{Kind: valueOf([]byte(text)).Kind, Text: []byte(text)}
	}
	notes, err := s.history.Changes(ctx, history.Filter{}, func(c history.Change) error {
		return r.add(c.Run.ID, c.Run.Day(), c.Source, compare.KeyText(c.Key), c.Column, written(c.From), written(c.To))
	})
	s.notes = append(s.notes, notes...)
	return err
}

func (s *session) addArrivals(ctx context.Context, r *relation) error {
	notes, err := s.history.Arrivals(ctx, history.Filter{}, func(a history.Arrival) error {
		return r.add(a.Run.ID, a.Run.Day(), a.Source, compare.KeyText(a.Key), string(a.Event))
	})
	s.notes = append(s.notes, notes...)
	return err
}
