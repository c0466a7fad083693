package sqldb

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var sqliteDialect = Dialect{
	MaxParameters: 32766,
	connect:       connectSQLite,
	quotes:        `""`,
	tables:        `SELECT 'main', name, 1 FROM sqlite_master WHERE type IN ('table', 'view')`,
	userTables:    sqliteUserTables,
	quoted:        "`[^`]*`" + `|\[[^\]]*\]`,
	comments:      flatComments,
	faults: map[string]fault{
		"no such table":      noTable,
		"not a database":     noDatabase,
		"malformed (11)":     noDatabase,
		"unable to open":     noDatabase,
		"readonly database":  writes,
		"not authorized":     writes,
		"database is locked": locked,
	},
}

// SQLitePath returns the file that a sqlite: URL names. Every character of it
// stands for itself, and sqlite://PATH is the same as sqlite:PATH.
func SQLitePath(url string) (path string, ok bool) {
	if !isSQLite(url) {
		return "", false
	}
	path = strings.TrimPrefix(url[len(sqlitePrefix):], "//")
	if drive := strings.TrimPrefix(path, "/"); strings.HasSuffix(filepath.VolumeName(drive), ":") {
		path = drive
	}
	return path, true
}

type sqliteSession struct {
	*driverSession
	unlocked unlockedRead
}

func sqliteURI(path, parameters string) string {
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters}
	return file.String()
}

func connectSQLite(ctx context.Context, s settings) (session, error) {
	switch info, err := os.Stat(s.path); {
	case errors.Is(err, fs.ErrNotExist) && s.writable:
	case errors.Is(err, fs.ErrNotExist):
		return nil, ownError{error: errors.New("there is no such file; check the name and the folder")}
	case err != nil:
		return nil, ownError{error: err}
	case info.IsDir():
		return nil, ownError{error: errors.New("this is a folder; give a database file in it")}
	}
	path, err := filepath.Abs(s.path)
	if err != nil {
		return nil, err
	}
	parameters := "_txlock=immediate"
	var unlocked unlockedRead
	if !s.writable {
		// The side files are beside the real file.
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		if unlocked, err = planUnlocked(ctx, path); err != nil {
			return nil, err
		}
		// Without _dqs=0, a quoted name that no column has is taken for a string.
		parameters = "mode=ro&_query_only=1&_dqs=0" + unlocked.parameters
	}
	connector, err := sqlite.NewConnector(sqliteURI(path, parameters+"&_busy_timeout=10000"))
	if err != nil {
		return nil, err
	}
	inner, err := begin(ctx, connector, !s.writable)
	if err != nil {
		return nil, err
	}
	opened := sqliteSession{inner, unlocked}
	if unlocked.before != nil {
		// Holding no lock, SQLite would think itself the last user of the log, and delete it.
		if _, err := inner.conn.(sqlite.FileControl).FileControlPersistWAL("main", 1); err != nil {
			return opened, err
		}
	}
	if s.pooled {
		if opened.unlocked, err = opened.holdSnapshot(ctx, path); err != nil {
			return opened, err
		}
	}
	// A read-only connection could still attach another file, and so create it.
	return opened, inner.conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(
		func(action sqlite.AuthorizerActionCode, _, _, _, _ string) sqlite.AuthorizerReturnCode {
			if action == sqlite.AuthAttach {
				return sqlite.AuthorizerDeny
			}
			return sqlite.AuthorizerOK
		})
}

// holdSnapshot reads, which is when a transaction takes its snapshot. Without a log that is a lock, which
// the process loses by closing the file anywhere, as after a look at its start. So the file is watched too.
func (s sqliteSession) holdSnapshot(ctx context.Context, path string) (unlockedRead, error) {
	var mode listing
	const read = "SELECT journal_mode, (SELECT count(*) FROM sqlite_master) FROM pragma_journal_mode"
	if err := s.query(ctx, read, nil, &mode); err != nil || mode[0][0] == "wal" || s.unlocked.before != nil {
		return s.unlocked, err
	}
	info, err := os.Stat(path)
	return unlockedRead{before: map[string]os.FileInfo{path: info}}, err
}

func (s sqliteSession) settle(ctx context.Context) error {
	tls := libc.NewTLS()
	defer tls.Close()
	if sqlite3.Xsqlite3_get_autocommit(tls, handleOf(s.conn)) != 0 {
		return errSnapshotGone
	}
	return s.query(ctx, "SELECT 1", nil, new(listing))
}

// handleOf returns the driver's own handle of a connection, for what it has no method for.
func handleOf(conn any) uintptr {
	return uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
}

func (s sqliteSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	err := s.queryAsStored(ctx, statement, args, to)
	if changed := s.unlocked.verify(); changed != nil {
		return changed // which also explains any other error
	}
	return err
}

// queryAsStored hides declared types from the driver, which would otherwise rewrite the
// text in a DATE, DATETIME or TIMESTAMP column. A unary plus does only that.
func (s sqliteSession) queryAsStored(ctx context.Context, statement string, args []any, to Receiver) error {
	columns, err := s.conn.(interface {
		ColumnInfo(string) ([]sqlite.ColumnInfo, error)
	}).ColumnInfo(statement)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(columns, declaresTime) {
		names, types := make([]string, len(columns)), make([]string, len(columns))
		for i, column := range columns {
			names[i], types[i] = column.Name, column.DeclType
		}
		to = declaring{to, types}
		statement = reselect(statement, names, func(_ int, column string) string { return "+" + column })
	}
	defer InterruptSQLite(ctx, s.conn)()
	return s.driverSession.query(ctx, statement, args, to)
}

// InterruptSQLite stops the query on one of the driver's connections when ctx ends.
// The driver does so only until the first row.
func InterruptSQLite(ctx context.Context, conn any) (stop func()) {
	handle := handleOf(conn)
	interrupted := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !prevent() {
			<-interrupted // the handle must outlive the call
		}
	}
}

func declaresTime(column sqlite.ColumnInfo) bool {
	return slices.Contains([]string{"DATE", "DATETIME", "TIMESTAMP"}, strings.ToUpper(column.DeclType))
}
