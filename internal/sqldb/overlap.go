package sqldb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// Selection is a table of the database at a URL, or a query on it.
type Selection struct {
	URL, Table, Query string
}

// Overlap reports whether writing to a table would change what a selection reads.
// The servers say who they are and what a name means, so no spelling hides it.
func Overlap(ctx context.Context, written, read Selection) (bool, error) {
	writer, err := New(written.URL, 0)
	if err != nil {
		return false, err
	}
	defer writer.Close()
	reader, err := New(read.URL, 0)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	if reader.Dialect != writer.Dialect || !writer.Dialect.writable() {
		return false, nil
	}
	if same, err := writer.feeds(ctx, reader); !same {
		return false, err
	}
	_, folded := writer.Dialect.splitName(written.Table)
	changed, err := writer.tablesOf(ctx, "SELECT * FROM "+writer.Dialect.Quote(folded...), reader)
	if err != nil {
		return false, err
	}
	statement, err := reader.selecting(ctx, read)
	if err != nil {
		return false, err
	}
	used, err := reader.tablesOf(ctx, statement, writer)
	return slices.ContainsFunc(used, func(id string) bool { return slices.Contains(changed, id) }), err
}

// selecting returns the statement that reads a selection.
func (c *Conn) selecting(ctx context.Context, s Selection) (string, error) {
	if s.Query != "" {
		return c.Dialect.Statement(s.Query)
	}
	quoted, err := c.Table(ctx, s.Table)
	if err != nil { // it may be missing so far, and any other fault shows again
		_, folded := c.Dialect.splitName(s.Table)
		quoted = c.Dialect.Quote(folded...)
	}
	return "SELECT * FROM " + quoted, nil
}

// feeds reports whether what is written to c's server can be read from the other's.
func (c *Conn) feeds(ctx context.Context, other *Conn) (bool, error) {
	var identity string
	switch c.Dialect {
	case SQLite:
		return atomicfile.Same(c.settings.path, other.settings.path), nil
	case MySQL:
		identity = `SHOW GLOBAL VARIABLES
			WHERE variable_name IN ('hostname', 'port', 'datadir', 'server_id', 'server_uid', 'server_uuid')`
	case SQLServer:
		identity = "SELECT @@SERVERNAME, CAST(SERVERPROPERTY('ServerName') AS nvarchar(256))"
	default:
		// A standby's tables have the ids of its primary's, and those then decide.
		standby, err := other.list(ctx, "SELECT 1 WHERE pg_is_in_recovery()")
		if err != nil || len(standby) > 0 {
			return err == nil, err
		}
		// Unlike the system identifier, this tells a server from one that was restored from its backup.
		identity = "SELECT extract(epoch FROM pg_postmaster_start_time())"
	}
	own, err := c.list(ctx, identity)
	if err != nil {
		return false, err
	}
	theirs, err := other.list(ctx, identity)
	return err == nil && slices.EqualFunc(own, theirs, slices.Equal), err
}

// list returns the whole of a small result.
func (c *Conn) list(ctx context.Context, statement string, args ...any) (listing, error) {
	var rows listing
	err := c.Query(ctx, statement, args, &rows)
	return rows, err
}

// hasFault reports whether a query failed in one of some ways.
func hasFault(err error, faults ...fault) bool {
	var f *failure
	return errors.As(err, &f) && slices.Contains(faults, f.fault)
}

// tablesOf returns the ids, on c's server, of the tables that a statement reads.
// Another login to that server may see into views that c's cannot.
func (c *Conn) tablesOf(ctx context.Context, statement string, another *Conn) ([]string, error) {
	if c.Dialect != Postgres {
		found, err := c.namedTables(ctx, statement, another)
		return slices.Collect(maps.Keys(found)), err
	}
	const query = `SELECT concat_ws('/', oid, relname, (SELECT oid FROM pg_database WHERE datname = current_database()))
		FROM pg_class WHERE relkind IN ('r', 'f') AND oid >= 16384 AND oid IN (%s)`
	rows, err := c.afterPlanning(ctx, statement, fmt.Sprintf(query, postgresLocked))
	if hasFault(err, noTable, badQuery) {
		return nil, nil // what cannot be planned reads nothing
	}
	return slices.Concat(rows...), err
}

// postgresLocked selects the tables on which the session has a lock.
const postgresLocked = "SELECT relation FROM pg_locks WHERE pid = pg_backend_pid()"

// afterPlanning runs a query while PostgreSQL holds the locks of a statement that it has only
// planned. They name every table behind its views, partitions and inlined functions.
func (c *Conn) afterPlanning(ctx context.Context, statement, query string) (listing, error) {
	c.Close() // a new session has no other locks
	defer c.Close()
	if _, err := c.list(ctx, "EXPLAIN "+statement); err != nil {
		return nil, err
	}
	return c.list(ctx, query)
}
