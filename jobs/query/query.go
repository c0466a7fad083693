// Package query answers SQL about the recorded runs of a job.
//
// A query never sees the history's own file. It runs in a temporary database, whose
// virtual tables hold just the tables and columns that it names.
package query

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"modernc.org/sqlite"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
)

var (
	missingTable = words.Pattern(`(?s)no such table: (.*) \(1\)$`)
	sqliteFrame  = words.Pattern(`^SQL logic error: | \(\d+\)$`)
)

// Check fails unless text is one statement that only selects.
func Check(text string) (statement string, err error) {
	if statement, err = sqldb.SQLite.Statement(text); err != nil {
		err = errors.New(strings.Replace(err.Error(), "sources are only read", "the history is only read", 1))
	}
	return statement, err
}

// Run answers a query. A source's name alone stands for its rows in the given run,
// and :date and :run for that run's date and number.
func Run(
	ctx context.Context,
	h *history.History,
	run *history.Run,
	text string,
) (result output.Table, notes []note.Note, err error) {
	statement, err := Check(text)
	if err != nil {
		return result, nil, err
	}
	s := newSession(h, run)
	s.mentions = mentionsOf(statement)
	disconnect, err := s.connect(ctx)
	if err != nil {
		return result, nil, err
	}
	defer disconnect()
	for {
		result, err = s.ask(ctx, statement)
		var failure *sqlite.Error
		if !errors.As(err, &failure) || ctx.Err() != nil {
			return result, s.notes, err
		}
		missing := missingTable().FindStringSubmatch(failure.Error())
		if missing == nil {
			return result, nil, fmt.Errorf("the query failed: %s; tieout query --tables lists the tables and their columns",
				sqliteFrame().ReplaceAllString(failure.Error(), ""))
		}
		if err := s.unpack(ctx, missing[1]); err != nil {
			return result, nil, err
		}
	}
}

// session is the temporary database of one query.
type session struct {
	history  *history.History
	run      *history.Run
	conn     *sql.Conn
	notes    []note.Note
	mentions mentions

	sources []string
	// many is set if some run compared many tables.
	many bool
	// last has the numbers of the runs that stand for their days.
	last     map[int]bool
	unpacked map[string]bool
	offered  []*virtualTable
}

func newSession(h *history.History, run *history.Run) *session {
	s := &session{
		history:  h,
		run:      run,
		sources:  h.SourceNames(),
		many:     h.HasTables(),
		last:     map[int]bool{},
		unpacked: map[string]bool{},
	}
	for _, day := range h.Days() {
		s.last[day.ID] = true
	}
	return s
}

// connect opens the database.
func (s *session) connect(ctx context.Context) (disconnect func(), _ error) {
	registerFunctions()
	// SQLite takes its cache once for tables, and again for each sort.
	const largestCache = 64 << 20
	cache := largestCache / scratch.Shares(8*largestCache)
	// A database without a name is private, spills to a temporary file, and goes when it is closed.
	// Without _dqs=0, a quoted name that no column has is taken for a string.
	const settings = "file:?_dqs=0&_pragma=journal_mode(OFF)&_pragma=cache_size(-%d)"
	connector, err := sqlite.NewConnector(fmt.Sprintf(settings, max(1, cache>>20)<<10))
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	if s.conn, err = db.Conn(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	stop := func() {}
	_ = s.conn.Raw(func(conn any) error { // it fails only once the connection is closed
		stop = sqldb.InterruptSQLite(ctx, conn)
		return nil
	})
	return func() {
		stop()
		_, _ = s.conn.Close(), db.Close() // nothing in it is kept
		for _, t := range s.offered {
			t.withdraw()
		}
	}, nil
}

func (s *session) ask(ctx context.Context, statement string) (output.Table, error) {
	if _, err := s.conn.ExecContext(ctx, "PRAGMA query_only = 1"); err != nil {
		return output.Table{}, err
	}
	rows, err := s.conn.QueryContext(ctx, statement, sql.Named("date", s.run.Day()), sql.Named("run", s.run.ID))
	if err != nil {
		return output.Table{}, err
	}
	defer rows.Close() //nolint:errcheck // Err reports what matters
	columns, err := rows.Columns()
	buffer := output.NewBuffer()
	values := make([]any, len(columns))
	cells := make([]output.Cell, len(columns))
	into := make([]any, len(columns))
	for i := range into {
		into[i] = &values[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(into...)
		if err == nil {
			for i, value := range values {
				cells[i] = cellOf(value)
			}
			err = buffer.Add(cells...)
		}
	}
	return buffer.Table("Query", columns), errors.Join(err, rows.Err())
}

func cellOf(value any) output.Cell {
	var digits []byte
	switch value := value.(type) {
	case nil:
		return output.Cell{}
	case string:
		return output.TextCell(strings.ToValidUTF8(value, "\ufffd"))
	case int64:
		digits = strconv.AppendInt(nil, value, 10)
	case float64:
		digits = strconv.AppendFloat(nil, value, 'e', floatDigits-1, 64)
	default:
		return output.TextCell(fmt.Sprintf("%x", value))
	}
	number := new(table.Parser).Value(&table.Reading{}, table.Cell{Bytes: digits, Type: table.TypeNumber})
	return output.Cell{Text: number.Text, Value: number}
}
