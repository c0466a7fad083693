package sqldb

import (
	"context"
	"errors"
	"fmt"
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

type sqliteSession struct{ *driverSession }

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
	file := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&_query_only=1&_busy_timeout=10000",
	}
	if s.writable {
		file.RawQuery = "_txlock=immediate&_busy_timeout=10000"
	}
	connector, err := sqlite.NewConnector(file.String())
	if err != nil {
		return nil, err
	}
	inner, err := begin(ctx, connector, !s.writable)
	if err != nil {
		return nil, err
	}
	// A read-only connection could still attach another file, and so create it.
	return sqliteSession{inner}, inner.conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(
		func(action sqlite.AuthorizerActionCode, _, _, _, _ string) sqlite.AuthorizerReturnCode {
			if action == sqlite.AuthAttach {
				return sqlite.AuthorizerDeny
			}
			return sqlite.AuthorizerOK
		})
}

// query hides declared types from the driver, which would otherwise rewrite the
// text in a DATE, DATETIME or TIMESTAMP column. A unary plus does only that.
func (s sqliteSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	columns, err := s.conn.(interface {
		ColumnInfo(string) ([]sqlite.ColumnInfo, error)
	}).ColumnInfo(statement)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(columns, declaresTime) {
		var inner, outer []string
		for i, column := range columns {
			inner = append(inner, fmt.Sprintf("c%d", i))
			outer = append(outer, fmt.Sprintf(`+c%d AS "%s"`, i, strings.ReplaceAll(column.Name, `"`, `""`)))
		}
		statement = fmt.Sprintf("WITH tieout_rows(%s) AS (%s) SELECT %s FROM tieout_rows",
			strings.Join(inner, ","), statement, strings.Join(outer, ","))
	}
	defer s.interruptWhenDone(ctx)()
	return s.driverSession.query(ctx, statement, args, to)
}

// interruptWhenDone stops the running query when ctx ends. The driver does so
// only until the first row, and has no method for it, so we borrow its handle.
func (s sqliteSession) interruptWhenDone(ctx context.Context) (stop func()) {
	handle := uintptr(reflect.ValueOf(s.conn).Elem().FieldByName("db").Uint())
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
