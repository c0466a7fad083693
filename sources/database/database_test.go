package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTableNames(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		quote, schema := `"`, scratchName(t)
		switch s.kind {
		case "mariadb":
			quote = "`"
		case "sqlite":
			schema = "main"
		}
		for i, name := range []string{"bond", "Issuer", "order", "a.b", "x; drop table bond --"} {
			s.exec(fmt.Sprintf("CREATE TABLE %s AS SELECT %d AS n", quote+name+quote, i))
		}
		for name, want := range map[string]int{
			"BOND": 0, schema + ".Bond": 0, "Issuer": 1, "issuer": 1, `"Issuer"`: 1, "order": 2, "[order]": 2, "a.b": 3,
			"x; drop table bond --": 4,
		} {
			read, err := Read(t.Context(), Options{URL: s.url, Table: name})
			must(t, err)
			got := cellsOf(t, read)[0][0]
			if got != fmt.Sprint("number:", want) || read.Parts[0].Origin.Sheet != name || !read.KeepsNull {
				t.Errorf("%s: read %s from %s, want table %d", name, got, read.Parts[0].Origin, want)
			}
		}
		wantError(t, Options{URL: s.url, Table: "bnod"}, `"bond"`)
		wantError(t, Options{URL: s.url, Table: "bond where 1=0"}, "there is no table")
		wantError(t, Options{URL: s.url, Query: "select * from bnod"}, "a table is missing")
		wantError(t, Options{URL: s.url, Query: "select from where"}, "the query failed")
		wantError(t, Options{URL: s.url}, "--table")
	})
}

func TestQueriesAsTyped(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec("CREATE TABLE bond (id int, due date); INSERT INTO bond VALUES (1, '2024-01-01'), (2, '2024-01-02')")
		const query = "-- it's; into\nWITH b AS (SELECT * FROM bond) SELECT id, due, ';?' AS id, 1 AS \" \" FROM b " +
			"ORDER BY due DESC; -- done"
		read, err := Read(t.Context(), Options{URL: s.url, Query: query})
		must(t, err)
		names, rows := read.Names(), cellsOf(t, read)
		if !slices.Equal(names, []string{"id", "due", "id", "column 4"}) || rows[0][0] != "number:2" ||
			rows[0][2] != "text:;?" {
			t.Errorf("got %q and %q", names, rows)
		}
		read, err = Read(t.Context(), Options{URL: s.url, Query: "SELECT * FROM bond WHERE id = 0"})
		must(t, err)
		if len(read.Columns) != 2 {
			t.Errorf("a result with no rows has the columns %q", read.Names())
		}
	})
}

func TestNothingIsWritten(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec("CREATE TABLE bond (id int); INSERT INTO bond VALUES (1)")
		file := filepath.Join(t.TempDir(), "copy")
		queries := []string{
			"DELETE FROM bond",
			"DROP TABLE bond",
			"SELECT 1; COMMIT; DELETE FROM bond",
			"SELECT * INTO other FROM bond",
		}
		switch s.kind {
		case "postgres":
			queries = append(
				queries,
				"WITH gone AS (DELETE FROM bond RETURNING id) SELECT * FROM gone",
				"COPY bond TO '"+file+"'",
			)
		case "mariadb":
			s.exec("CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM bond; RETURN 1; END")
			queries = append(queries, "SELECT wipe()", "SELECT 1 /*! INTO OUTFILE '"+file+"' */")
		case "sqlite":
			queries = append(
				queries,
				"WITH a AS (SELECT 1) DELETE FROM bond RETURNING id",
				"VACUUM INTO '"+file+"'",
				"ATTACH '"+file+"' AS a",
			)
		}
		for _, query := range queries {
			phrase := "only read"
			if strings.Contains(query, ";") {
				phrase = "several statements"
			}
			wantError(t, Options{URL: s.url, Query: query}, phrase)
		}
		if _, err := os.Stat(file); err == nil || len(s.rows(t, "SELECT * FROM bond")) != 1 {
			t.Error("a query wrote something")
		}
	})
}

func TestStopping(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		mark := scratchName(t)
		endless := map[string]string{
			"postgres": "SELECT pg_sleep(600) AS " + mark,
			"mariadb":  "SELECT BENCHMARK(1e11, MD5('a')) AS " + mark,
			// The first row comes at once, so it is the wait for the second that has to stop.
			"sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 1",
		}[s.kind]
		slowConnect := map[string]string{"postgres": "&connect_timeout=60", "mariadb": "?connect_timeout=60"}[s.kind]
		options := Options{URL: s.url + slowConnect, Query: endless, Timeout: 300 * time.Millisecond}
		wantError(t, options, "did not finish within 300ms")
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(200*time.Millisecond, cancel)
		if _, err := Read(ctx, Options{URL: s.url, Query: endless}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: got %v", err)
		}
		running := map[string]string{
			"postgres": "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%AS " + mark + "'",
			"mariadb":  "SELECT 1 FROM information_schema.processlist WHERE info LIKE '%AS " + mark + "'",
		}[s.kind]
		for tries := 0; running != "" && len(s.rows(t, running)) > 0; tries++ {
			time.Sleep(50 * time.Millisecond)
			if tries == 100 {
				t.Fatal("the server is still running the query")
			}
		}
	})
}

// listen serves each connection to a new port on loopback, and returns its address.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				serve(conn)
				_ = conn.Close()
			}()
		}
	}()
	return listener.Addr().String()
}

func TestLostConnection(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		u, err := url.Parse(s.url)
		must(t, err)
		host := u.Host
		u.Host = listen(t, func(client net.Conn) {
			if upstream, err := net.Dial("tcp", host); err == nil {
				go io.Copy(upstream, client) //nolint:errcheck // it ends when the connection is cut
				_, _ = io.CopyN(client, upstream, 100_000)
				_ = upstream.Close()
			}
		})
		query := map[string]string{
			"postgres": "SELECT generate_series(1, 100000)",
			"mariadb":  "SELECT * FROM seq_1_to_100000",
		}[s.kind]
		wantError(t, Options{URL: u.String(), Query: query}, "the connection was lost")
	})
}

func TestServerThatFailsToAnswer(t *testing.T) {
	t.Parallel()
	rude := listen(t, func(net.Conn) {})
	silent := listen(t, func(conn net.Conn) { _, _ = io.CopyN(io.Discard, conn, 1<<20) })
	for _, scheme := range []string{"postgres", "mysql", "sqlserver", "oracle", "trino"} {
		for host, phrase := range map[string]string{rude: "cannot connect", silent: "did not answer"} {
			timeout := map[string]time.Duration{silent: 50 * time.Millisecond}[host]
			options := Options{URL: scheme + "://ann:s3@cr/et@" + host + "/db", Table: "bond", Timeout: timeout}
			_, err := Read(t.Context(), options)
			if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "s3") {
				t.Errorf("%s: got %v, want %q and no password", scheme, err, phrase)
			}
			t.Log(err)
		}
	}
}

func TestPasswords(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		const password = "Zq@7/x#k%zz?w:&="
		u, err := url.Parse(s.url)
		must(t, err)
		user := scratchName(t)
		if s.kind == "postgres" {
			s.exec(fmt.Sprintf("CREATE USER %s PASSWORD '%s'", user, password))
		} else {
			s.exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'; GRANT SELECT ON *.* TO %[1]s", user, password))
		}
		defer s.exec("DROP USER " + user)
		login := func(password string) string {
			return fmt.Sprintf("%s://%s:%s@%s%s", u.Scheme, user, password, u.Host, u.RequestURI())
		}
		for _, typed := range []string{password, url.QueryEscape(password)} {
			read, err := Read(t.Context(), Options{URL: login(typed), Query: "SELECT 1"})
			must(t, err)
			if read.Parts[0].Origin.File != login("***") {
				t.Errorf("the origin is %s", read.Parts[0].Origin)
			}
		}
		for phrase, o := range map[string]Options{
			"the login was refused": {URL: login(password + "!"), Query: "SELECT 1"},
			"the query failed":      {URL: login(password), Query: "SELECT 1 '' '" + password + "' x y"},
		} {
			_, err := Read(t.Context(), o)
			if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "Zq") {
				t.Errorf("got %v, want %q and no password", err, phrase)
			}
		}
	})
}

func TestSQLiteFiles(t *testing.T) {
	s, folder := sqlite(t), t.TempDir()
	s.exec(
		"CREATE TABLE bond (name); INSERT INTO bond VALUES ('a'), (CAST(x'ff' AS TEXT)); " +
			"VACUUM INTO '" + folder + "/é #1 %41?mode=rw.db'",
	)
	t.Chdir(folder)
	wantError(t, Options{URL: "sqlite:é #1 %41?mode=rw.db", Table: "bond"},
		`[bond]:2: column "name": the text is not valid UTF-8`)
	wantError(t, Options{URL: "sqlite://" + folder + "/missing.db", Table: "bond"}, "no such file")
	if _, err := os.Stat("missing.db"); err == nil {
		t.Error("reading created a file")
	}
	must(t, os.WriteFile("a.csv", []byte(strings.Repeat("id,name\n", 100)), 0o600))
	wantError(t, Options{URL: "sqlite:a.csv", Table: "bond"}, "not a database")
}
