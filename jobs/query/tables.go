package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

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
