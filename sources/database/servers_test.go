package database

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout-dev/tieout/internal/table"
)

// server is a database that only one test uses.
type server struct {
	kind, url string
	// exec runs statements on a connection that may write.
	exec func(statements string)
}

func serverURL(t *testing.T, variable string) *url.URL {
	t.Helper()
	text := os.Getenv(variable)
	if text == "" && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not set; run: eval \"$(.ci/databases start)\"", variable)
	} else if text == "" {
		t.Skipf("%s is not set", variable)
	}
	u, err := url.Parse(text)
	must(t, err)
	return u
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scratchName(t *testing.T) string {
	return fmt.Sprintf("t%d_%.40s", os.Getpid(), strings.ToLower(strings.ReplaceAll(t.Name()[len("Test"):], "/", "_")))
}

func postgres(t *testing.T) server {
	u := serverURL(t, "TIEOUT_TEST_POSTGRES")
	schema := scratchName(t)
	conn, err := pgconn.Connect(t.Context(), u.String())
	must(t, err)
	exec := func(statements string) { must(t, conn.Exec(context.Background(), statements).Close()) }
	exec("CREATE SCHEMA " + schema + "; SET search_path = " + schema)
	t.Cleanup(func() {
		exec("DROP SCHEMA " + schema + " CASCADE")
		must(t, conn.Close(context.Background()))
	})
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return server{"postgres", u.String(), exec}
}

func mariadb(t *testing.T) server {
	u := serverURL(t, "TIEOUT_TEST_MYSQL")
	name := scratchName(t)
	password, _ := u.User.Password()
	exec := executor(t, "mysql", fmt.Sprintf("%s:%s@tcp(%s)/?multiStatements=true", u.User.Username(), password, u.Host))
	exec("CREATE DATABASE " + name + "; USE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name) })
	u.Path = "/" + name
	return server{"mariadb", u.String(), exec}
}

func sqlite(t *testing.T) server {
	path := filepath.Join(t.TempDir(), "test.db")
	exec := executor(t, "sqlite", path)
	exec("PRAGMA synchronous = OFF; PRAGMA user_version = 1")
	return server{"sqlite", "sqlite:" + path, exec}
}

func executor(t *testing.T, driver, dsn string) func(string) {
	db, err := sql.Open(driver, dsn)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { must(t, db.Close()) })
	return func(statements string) {
		_, err := db.Exec(statements)
		must(t, err)
	}
}

// onEach runs a test against each of the named kinds of server.
func onEach(t *testing.T, kinds string, test func(*testing.T, server)) {
	t.Parallel()
	for kind := range strings.FieldsSeq(kinds) {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, map[string]func(*testing.T) server{"postgres": postgres, "mariadb": mariadb, "sqlite": sqlite}[kind](t))
		})
	}
}

const everyKind = "postgres mariadb sqlite"

// cellsOf returns each row's cells as "type:text".
func cellsOf(t *testing.T, read *table.Table) (rows [][]string) {
	t.Helper()
	var splitter table.Splitter
	all := read.Parts[0].ProjectAll()
	must(t, read.Scan(t.Context(), 1, func(_, _ int, block *table.Block) error {
		for _, span := range block.Rows {
			var row []string
			for _, cell := range splitter.Split(all, block.Row(span)) {
				row = append(row, fmt.Sprintf("%s:%s", cell.Type, cell.Bytes))
			}
			rows = append(rows, row)
		}
		return nil
	}))
	return rows
}

func (s server) rows(t *testing.T, query string) [][]string {
	t.Helper()
	read, err := Read(t.Context(), Options{URL: s.url, Query: query})
	must(t, err)
	return cellsOf(t, read)
}

func wantError(t *testing.T, o Options, phrase string) {
	t.Helper()
	_, err := Read(t.Context(), o)
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("reading %q%q: got %v, want an error with %q", o.Table, o.Query, err, phrase)
	}
	t.Log(err)
}
