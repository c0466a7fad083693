package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

// tableColumn says which of many tables a row is about. It follows the run and the date.
const tableColumn = "table_name"

// about starts a row about a run, or one of its tables, and goes on with the rest.
func (s *session) about(run *history.Run, rest ...any) []any {
	row := []any{run.ID, run.Day()}
	if s.many {
		row = append(row, run.Table)
	}
	return append(row, rest...)
}

// inEachTable has the rows of a run added table by table.
func inEachTable(add addRows) addRows {
	return func(s *session, ctx context.Context, r *relation, run *history.Run) error {
		tables, err := s.history.TablesOf(ctx, run)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = add(s, ctx, r, tables[i])
		}
		return err
	}
}

// addTables adds the tables of a run, and then those that it skipped.
func (s *session) addTables(ctx context.Context, r *relation, run *history.Run) error {
	if err := inEachTable((*session).addTable)(s, ctx, r, run); err != nil || run.Tables == nil {
		return err
	}
	skipped, _, err := s.history.AnnexOf(ctx, run)
	for i := 0; i < len(skipped) && err == nil; i++ {
		err = r.add(run.ID, run.Day(), skipped[i], s.isLast(run), "skipped")
	}
	return err
}

func (s *session) addTable(_ context.Context, r *relation, own *history.Run) error {
	row := s.about(own, s.isLast(own), own.Status, own.Error, strings.Join(own.MissingFrom, ", "))
	if own.HasResult() {
		row = append(row, strings.Join(own.Key, ", "))
		row = append(row, figuresOf(own)...)
	}
	return r.add(row...)
}

// rowsName is what the name of a source's rows says: SOURCE or SOURCE.TABLE, and perhaps @WHEN.
type rowsName struct {
	source, table, when string
}

// parseRowsName finds the source and the table that a name stands for. A table's own name may hold an @.
func (s *session) parseRowsName(ctx context.Context, name string) (rowsName, error) {
	var n rowsName
	base, when, _ := strings.Cut(name, "@")
	source, _, dotted := strings.Cut(base, ".")
	at := table.FindName(s.sources, source)
	if at < 0 || dotted && !s.many {
		known := slices.Clone(s.sources)
		for _, t := range fixedTables(s.history) {
			known = append(known, t.name)
		}
		return n, fmt.Errorf("there is no table %s; %s", words.Quote(name), words.Suggest(base, known))
	}
	n.source, n.when = s.sources[at], when
	if !dotted {
		return n, nil
	}
	names, err := s.history.TableNames(ctx)
	if err != nil {
		return n, err
	}
	n.table, n.when = name[len(source)+1:], ""
	if last := strings.LastIndexByte(n.table, '@'); last >= 0 && table.FindName(names, n.table) < 0 {
		n.table, n.when = n.table[:last], n.table[last+1:]
	}
	if table.FindName(names, n.table) < 0 {
		return n, fmt.Errorf("no table %s is recorded; %s", words.Quote(n.table), words.Suggest(n.table, names))
	}
	return n, nil
}

// summaryFor returns the summary that has the named rows of a run. With @all, it is nil if the run has none.
func (s *session) summaryFor(ctx context.Context, run *history.Run, n rowsName) (own *history.Run, err error) {
	switch {
	case n.table != "":
		if own, err = s.history.TableOf(ctx, run, n.table); err != nil {
			return nil, err
		}
	case run.Tables == nil:
		own = run
	}
	switch {
	case n.when == "all" && own != nil && own.Damage == nil && own.Source(n.source) == nil:
		return nil, nil
	case n.when == "all" || own != nil:
		return own, nil
	case n.table != "":
		return nil, fmt.Errorf("%s had no table %s; choose another run", run, words.Quote(n.table))
	}
	return nil, manyTables(run, n.source)
}

func manyTables(run *history.Run, source string) error {
	return fmt.Errorf(`%s compared many tables; name one as "%s.TABLE", which tieout query --tables lists`, run, source)
}
