package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"
)

const commit = "COMMIT"

// driverSession is a session through a database/sql driver. It calls the driver
// itself, because the pool above it would retry on a connection that lacks our
// settings, and would convert every value once more.
type driverSession struct {
	conn driver.Conn
	tx   driver.Tx
	// amend corrects what the driver says of a result's columns, or refuses them, if it is set.
	amend func(driver.Rows, []Column) error
	// interrupt, if it is set, ends a result early without ending the connection.
	interrupt func()
}

// begin connects, starts a transaction and runs statements in it.
func begin(
	ctx context.Context,
	connector driver.Connector,
	readOnly bool,
	statements ...string,
) (*driverSession, error) {
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &driverSession{conn: conn}
	s.tx, err = conn.(driver.ConnBeginTx).BeginTx(ctx, driver.TxOptions{ReadOnly: readOnly})
	if err == nil {
		err = s.exec(ctx, statements...)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return s, nil
}

func (s *driverSession) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.conn.(driver.ExecerContext).ExecContext(ctx, statement, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *driverSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	if statement == commit {
		// SQL Server's driver takes a transaction that ends behind its back for one that was rolled back.
		return s.tx.Commit()
	}
	// Closing a result reads it to its end, unless its context has ended.
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	prepared, err := s.conn.(driver.ConnPrepareContext).PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close() //nolint:errcheck // the result is already complete, or has failed
	bound := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		bound[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	rows, err := prepared.(driver.StmtQueryContext).QueryContext(ctx, bound)
	if err != nil {
		return err
	}
	if err := s.stream(ctx, rows, to); err != nil {
		if s.interrupt != nil {
			s.interrupt()
		} else {
			abandon()
		}
		_ = rows.Close()
		return err
	}
	if err := rows.Close(); err != nil {
		return err
	}
	// The end of the rows and the end of the connection can both be io.EOF.
	if pinger, ok := s.conn.(driver.Pinger); ok {
		return pinger.Ping(ctx)
	}
	return nil
}

func (s *driverSession) stream(ctx context.Context, rows driver.Rows, to Receiver) error {
	columns := describe(rows)
	if s.amend != nil {
		if err := s.amend(rows, columns); err != nil {
			return err
		}
	}
	err := to.Columns(columns)
	row := make([]driver.Value, len(columns))
	for err == nil {
		if err = rows.Next(row); err == nil {
			err = errors.Join(to.Values(row), ctx.Err())
		}
	}
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a lost connection
		return err
	}
	if sets, ok := rows.(driver.RowsNextResultSet); ok && sets.HasNextResultSet() && sets.NextResultSet() == nil {
		return ownError{error: errSeveralStatements}
	}
	return nil
}

var scaledTypes = []string{"DECIMAL", "FLOAT", "DOUBLE", "TIME", "TIMESTAMP", "DATETIME", "DATETIME2", "DATETIMEOFFSET"}

func describe(rows driver.Rows) []Column {
	names := rows.Columns()
	columns := make([]Column, len(names))
	for i, name := range names {
		kind := rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
		columns[i] = Column{Name: name, Type: strings.ToUpper(kind)}
		columns[i].Declared = declare(rows, i, columns[i].Type)
		if sized, ok := rows.(driver.RowsColumnTypePrecisionScale); ok && slices.Contains(scaledTypes, columns[i].Type) {
			precision, scale, _ := sized.ColumnTypePrecisionScale(i)
			columns[i].Precision, columns[i].Scale = int(precision), int(scale)
		}
	}
	return columns
}

func (s *driverSession) close() {
	_ = s.tx.Rollback()
	_ = s.conn.Close()
}

// asSession keeps a nil *driverSession from becoming a session that is not nil.
func asSession(s *driverSession, err error) (session, error) {
	if err != nil {
		return nil, err
	}
	return s, nil
}
