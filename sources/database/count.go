package database

import (
	"context"
	"strconv"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// Count returns the columns of a table or query, with a census of its rows in the place of the rows.
func Count(ctx context.Context, o Options) (*table.Table, error) {
	source, err := Connect(ctx, o)
	if err != nil {
		return nil, err
	}
	defer source.conn.Close()
	if source.from == "" {
		return Read(ctx, o)
	}
	count := "count(*)"
	if source.conn.Dialect == sqldb.SQLServer {
		count = "count_big(*)"
	}
	answer, err := texts(ctx, source.conn, "SELECT "+count+" FROM "+source.from)
	if err != nil {
		return nil, err
	}
	rows, err := strconv.Atoi(answer[0][0])
	if err != nil {
		return nil, err
	}
	if err := source.checkUnspoilt(ctx); err != nil {
		return nil, err
	}
	t := source.shaped().table()
	t.Census = &table.Census{Rows: rows}
	t.Notes = append(t.Notes, source.snapshotNotes()...)
	return t, nil
}

// shaped returns a collector that knows the source's columns already.
func (s *Source) shaped() *collector {
	rows := s.collector()
	rows.columns = s.columns
	rows.cells = make([]table.Cell, len(s.columns))
	return rows
}
