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
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// fixedTable is a table that every history has.
type fixedTable struct {
	name, columns string
	// each adds the rows of one run. A table without it has all, which adds those of every run.
	each addRows
	all  func(*session, context.Context, *relation) error
}

type addRows func(*session, context.Context, *relation, *history.Run) error

const figureColumns = "partial open explained rows_paired rows_different " +
	"cells_compared cells_different cells_uncompared paired overall"

func fixedTables(h *history.History) []fixedTable {
	runs := fixedTable{
		name:    "runs",
		each:    (*session).addRun,
		columns: "run date last recorded author result " + figureColumns + " job",
	}
	tables := []fixedTable{runs}
	about := "run date "
	if h.HasTables() {
		about += tableColumn + " "
		columns := about + "last result error missing_from key " + figureColumns
		tables = append(tables, fixedTable{name: "tables", each: (*session).addTables, columns: columns})
	}
	differences := "last id kind key column state since outliers missing_from verdict open reason author "
	differences += strings.Join(h.SourceNames(), " ") + " " + ownerColumn(h.SourceNames())
	tables = append(tables, []fixedTable{
		{name: "sources", each: inEachTable((*session).addSources), columns: about + "source rows only missing rejected"},
		{name: "inputs", each: inEachTable((*session).addInputs), columns: about + "source path size modified sha256"},
		{name: "differences", each: inEachTable((*session).addDifferences), columns: about + differences},
		{name: "changes", all: (*session).addChanges, columns: about + "source key column from to"},
		{name: "arrivals", all: (*session).addArrivals, columns: about + "source key event"},
	}...)
	// A source may have had the name first.
	if table.FindName(h.SourceNames(), "matches") < 0 {
		tables = append(
			tables,
			fixedTable{name: "matches", each: inEachTable((*session).addMatches), columns: about + matchColumns},
		)
	}
	return tables
}

// Tables describes the tables that a query may name.
func Tables(ctx context.Context, h *history.History, run *history.Run) (output.Table, error) {
	var rows [][]output.Cell
	add := func(name string, columns []string) {
		rows = append(rows, []output.Cell{output.TextCell(name), output.TextCell(strings.Join(columns, ", "))})
	}
	for _, t := range fixedTables(h) {
		add(t.name, strings.Fields(t.columns))
	}
	tables, err := h.TablesOf(ctx, run)
	if err != nil && run.Damage == nil {
		return output.Table{}, err
	}
	for _, own := range tables {
		for _, source := range own.Sources {
			columns, err := h.ColumnNames(ctx, own, source.Name)
			if err != nil {
				columns = []string{"(" + err.Error() + ")"}
			}
			name := source.Name
			if own.Table != "" {
				name = sqldb.SQLite.Quote(name + "." + own.Table)
			}
			add(name, columns)
		}
	}
	form := "SOURCE"
	if run.Tables != nil {
		form = "SOURCE.TABLE"
	}
	add(fmt.Sprintf(`"%s@DATE", "%[1]s@RUN"`, form), []string{"those of the source then"})
	add(fmt.Sprintf(`"%s@all"`, form), []string{"run_id", "run_date", "and those of the source on every day"})
	return output.TableOf("Tables", []string{"table", "columns"}, rows), ctx.Err()
}

// unpack creates the table that a query named.
func (s *session) unpack(ctx context.Context, name string) error {
	// Without quotes, SQL takes what is before a dot for a database, and never finds the table.
	if s.unpacked[name] {
		return fmt.Errorf("the name of the table needs double quotes: %s", sqldb.SQLite.Quote(name))
	}
	s.unpacked[name] = true
	r := &relation{}
	defer r.disk.Close() // what is on disk is copied into the database
	if err := s.fill(ctx, name, r); err != nil {
		return err
	}
	if err := r.flush(); err != nil {
		return err
	}
	return s.create(ctx, name, r)
}

func (s *session) fill(ctx context.Context, name string, r *relation) error {
	base, when, _ := strings.Cut(name, "@")
	for _, t := range fixedTables(s.history) {
		if strings.EqualFold(t.name, base) && (t.each != nil || when == "") {
			return s.fillFixed(ctx, &t, when, r)
		}
	}
	n, err := s.parseRowsName(ctx, name)
	if err != nil {
		return err
	}
	runs, err := s.runsAt(n.when)
	if err != nil {
		return err
	}
	if n.when == "all" {
		if n.table == "" && !slices.ContainsFunc(runs, (*history.Run).HasResult) {
			return manyTables(s.run, n.source)
		}
		r.columns = []string{"run_id", "run_date"}
	}
	for _, run := range runs {
		own, err := s.summaryFor(ctx, run, n)
		if err == nil && own != nil {
			err = s.addSnapshot(ctx, r, own, n.source, n.when == "all")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) fillFixed(ctx context.Context, t *fixedTable, when string, r *relation) error {
	r.columns = strings.Fields(t.columns)
	if t.each == nil {
		return t.all(s, ctx, r)
	}
	runs, err := s.runsAt(when)
	if err != nil {
		return err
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

func fraction(rate compare.Rate) number {
	const places = 5
	return number(rate.Fraction(places))
}

func (s *session) isLast(run *history.Run) bool { return s.last[run.ID] }

func (s *session) addRun(ctx context.Context, r *relation, run *history.Run) error {
	job, err := s.history.JobText(ctx, run)
	if err != nil {
		return err
	}
	row := []any{run.ID, run.Day(), s.isLast(run), run.Recorded.Format(time.RFC3339), run.Author, run.Status}
	row = append(row, figuresOf(run)...)
	return r.add(append(row, string(job))...)
}

// figuresOf goes with figureColumns.
func figuresOf(run *history.Run) []any {
	return []any{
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
	}
}

func (s *session) addSources(_ context.Context, r *relation, run *history.Run) error {
	for _, source := range run.Sources {
		err := r.add(s.about(run, source.Name, source.Rows, source.Only, source.Missing, source.Rejected)...)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addInputs(_ context.Context, r *relation, run *history.Run) error {
	for _, input := range run.Inputs {
		row := s.about(run, input.Source, input.Path)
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
	if run.Open+run.Explained == 0 {
		return nil
	}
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
			reason = d.Record.Rejection.Message()
		}
		missingFrom := result.Names(result.Missing(d))
		if d.Kind == compare.KindTable {
			missingFrom = run.MissingFrom
		}
		row := s.about(
			run,
			last,
			in.ID(d),
			d.Kind.String(),
			key,
			result.ColumnOf(d),
			age.State.String(),
			age.Since.Format(time.DateOnly),
			strings.Join(result.Names(d.Outliers), ", "),
			strings.Join(missingFrom, ", "),
			ruling.Verdict,
			ruling.Open,
			reason,
			ruling.Author,
		)
		for _, name := range s.sources {
			var value table.Value
			at := slices.IndexFunc(result.Sources, func(s compare.SourceSummary) bool { return s.Name == name })
			if at >= 0 && d.Kind.OfCell() {
				kind := in.Unconverted(d.Record, at, d.Column).Kind
				value = table.Value{Kind: kind, Text: []byte(in.Plain(d.Record, at, d.Column))}
			}
			if at >= 0 && d.Kind == compare.KindFormula {
				value = table.Value{Kind: table.Text, Text: []byte(in.Stored(d, at))}
			}
			if at >= 0 && d.Kind.OfAside() && d.In.Has(at) {
				value = table.Value{Kind: table.Text, Text: []byte(result.Aside(d).Texts[at])}
			}
			row = append(row, value)
		}
		if err := r.add(append(row, ruling.Owner)...); err != nil {
			return err
		}
	}
	return nil
}

// ownerColumn gives way to a source of that name.
func ownerColumn(sources []string) string {
	if table.FindName(sources, "owner") >= 0 {
		return "difference_owner"
	}
	return "owner"
}

func (s *session) addChanges(ctx context.Context, r *relation) error {
	written := func(text string) table.Value {
		return table.Value{Kind: valueOf([]byte(text)).Kind, Text: []byte(text)}
	}
	notes, err := s.history.Changes(ctx, history.Filter{}, func(c history.Change) error {
		return r.add(s.about(c.Run, c.Source, compare.KeyText(c.Key), c.Column, written(c.From), written(c.To))...)
	})
	s.notes = append(s.notes, notes...)
	return err
}

func (s *session) addArrivals(ctx context.Context, r *relation) error {
	notes, err := s.history.Arrivals(ctx, history.Filter{}, func(a history.Arrival) error {
		return r.add(s.about(a.Run, a.Source, compare.KeyText(a.Key), string(a.Event))...)
	})
	s.notes = append(s.notes, notes...)
	return err
}
