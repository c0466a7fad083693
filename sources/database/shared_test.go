package database

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
)

// sharing returns options that read from a URL in the snapshot of its listing.
func sharing(t *testing.T, url string) Options {
	t.Helper()
	o := Options{URL: url, Shared: new(Shared)}
	t.Cleanup(o.Shared.Close)
	_, err := Tables(t.Context(), o)
	must(t, err)
	return o
}

func (o Options) of(table string) Options {
	o.Table = table
	return o
}

// wantRows reads a table many times at once, so that every connection is used.
func wantRows(t *testing.T, o Options, want int, causes ...note.Cause) {
	t.Helper()
	must(t, parallel.Each(16, func(int) error {
		read, err := Read(t.Context(), o)
		if err != nil {
			return err
		}
		var got []note.Cause
		for _, n := range read.Notes {
			got = append(got, n.Cause)
		}
		if rows := len(cellsOf(t, read)); rows != want || !slices.Equal(got, causes) {
			return fmt.Errorf("%s has %d rows and the notes %q, want %d and %q", o.Table, rows, got, want, causes)
		}
		return nil
	}))
}

// relay passes connections on to a test's server.
type relay struct {
	url     string
	mu      sync.Mutex
	clients []net.Conn
}

func relayTo(t *testing.T, s server) *relay {
	u, err := url.Parse(s.url)
	must(t, err)
	r, host := &relay{}, u.Host
	u.Host = listen(t, func(client net.Conn) {
		r.mu.Lock()
		r.clients = append(r.clients, client)
		r.mu.Unlock()
		if upstream, err := net.Dial("tcp", host); err == nil {
			go func() {
				_, _ = io.Copy(client, upstream)
				_ = client.Close()
			}()
			_, _ = io.Copy(upstream, client)
			_ = upstream.Close()
		}
	})
	r.url = u.String()
	return r
}

func (r *relay) connections() []net.Conn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.clients)
}

const oneBond = "CREATE TABLE bond (id int PRIMARY KEY); INSERT INTO bond VALUES (1)"

func TestWriteBetweenTwoTablesIsNotSeen(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		if s.kind == "sqlite" {
			s.exec("PRAGMA journal_mode = WAL")
		}
		s.exec(oneBond + "; CREATE TABLE coupon (id int); INSERT INTO coupon VALUES (1)")
		o := sharing(t, s.url)
		s.exec("INSERT INTO bond VALUES (2)")
		wantRows(t, o.of("bond"), 1)
		s.exec("INSERT INTO coupon VALUES (2)")
		wantRows(t, o.of("coupon"), 1)
		wantRows(t, sharing(t, s.url).of("coupon"), 2)
	})
}

func TestTablesShareAFewConnections(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		s.exec(oneBond)
		relay := relayTo(t, s)
		o := sharing(t, relay.url)
		for range 5 {
			wantRows(t, o.of("bond"), 1)
		}
		if got, most := len(relay.connections()), map[string]int{"postgres": 4, "mariadb": 1}[s.kind]; got > most {
			t.Errorf("made %d connections, want at most %d", got, most)
		}
	})
}

func TestFailuresKeepTheSnapshot(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		if s.kind == "sqlite" {
			s.exec("PRAGMA journal_mode = WAL")
		}
		s.exec(oneBond)
		o := sharing(t, s.url)
		s.exec("INSERT INTO bond VALUES (2)")
		const counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
		failures := map[string]map[string]string{
			"postgres": {
				"did not finish":   "SELECT pg_sleep(600)",
				"division by zero": "SELECT 1 / (5000 - i) FROM generate_series(1, 9999) i",
			},
			"mariadb": {
				"did not finish": "SELECT BENCHMARK(1e11, MD5('a'))",
				"out of range":   "SELECT CAST(5000 AS UNSIGNED) - seq FROM seq_1_to_9999",
			},
			"sqlite": {
				"did not finish":  counting + "SELECT i FROM n WHERE i = 1",
				"not valid UTF-8": counting + "SELECT CAST(x'ff' AS TEXT) FROM n",
			},
		}[s.kind]
		failures["a table is missing"] = "SELECT * FROM nowhere"
		for phrase, query := range failures {
			failing := o
			failing.Query = query
			if phrase == "did not finish" {
				failing.Timeout = 200 * time.Millisecond
			}
			wantError(t, failing, phrase)
			// One at a time, or another connection might keep what this one lost.
			read, err := Read(t.Context(), o.of("bond"))
			must(t, err)
			if len(cellsOf(t, read)) != 1 || len(read.Notes) > 0 {
				t.Errorf("after %q: got %q and %v", query, cellsOf(t, read), read.Notes)
			}
		}
	})
}

// refusing is a reader that finds a bad value in the first row.
type refusing struct{ *collector }

func (refusing) Text([][]byte) error         { return errNotUTF8 }
func (refusing) Values([]driver.Value) error { return errNotUTF8 }

func TestBadValueKeepsTheSnapshot(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		s.exec(oneBond)
		o := sharing(t, s.url)
		s.exec("INSERT INTO bond VALUES (2)")
		r, err := open(t.Context(), o.of("bond"))
		must(t, err)
		endless := map[string]string{
			"postgres": "SELECT generate_series(1, 100000000000)",
			"mariadb":  "SELECT * FROM seq_1_to_100000000000",
		}[s.kind]
		for _, query := range []string{endless, "SELECT 1"} {
			if err := r.conn.Query(t.Context(), query, nil, refusing{r.collector()}); !errors.Is(err, errNotUTF8) {
				t.Errorf("%s: got %v", query, err)
			}
		}
		wantRows(t, o.of("bond"), 1)
	})
}

func TestLoginWithOneConnectionAndFewRights(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		user := scratchName(t)
		s.exec(oneBond + "; CREATE TABLE secret (id int)")
		if s.kind == "postgres" {
			s.exec(fmt.Sprintf("CREATE USER %s PASSWORD 'p4ss' CONNECTION LIMIT 1; GRANT USAGE ON SCHEMA %[1]s TO %[1]s", user))
			defer s.exec(fmt.Sprintf("DROP OWNED BY %s; DROP USER %[1]s", user))
		} else {
			s.exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY 'p4ss' WITH MAX_USER_CONNECTIONS 1", user))
			defer s.exec("DROP USER " + user)
		}
		s.exec("GRANT SELECT ON bond TO " + user)
		u, err := url.Parse(s.url)
		must(t, err)
		u.User = url.UserPassword(user, "p4ss")
		o := sharing(t, u.String())
		s.exec("INSERT INTO bond VALUES (2)")
		wantError(t, o.of("secret"), "permission was denied")
		wantRows(t, o.of("bond"), 1)
	})
}

func TestLostSnapshotIsTold(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		s.exec(oneBond)
		relay := relayTo(t, s)
		o := sharing(t, relay.url)
		s.exec("INSERT INTO bond VALUES (2)")
		must(t, relay.connections()[0].Close())
		wantRows(t, o.of("bond"), 2, "later-snapshot")
	})
}

func TestTruncatedTableIsNotTakenForEmpty(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		s.exec(oneBond + "; CREATE TABLE coupon (id int)")
		o := sharing(t, s.url)
		wantRows(t, o.of("bond"), 1)
		s.exec("TRUNCATE bond; INSERT INTO bond VALUES (1)") // which also shows that no lock was kept
		wantError(t, o.of("bond"), "run again")
		wantRows(t, o.of("coupon"), 0)
	})
}

func TestSQLiteFileThatChangesIsNoticed(t *testing.T) {
	s := sqlite(t)
	s.exec(oneBond)
	o := sharing(t, s.url)
	path := strings.TrimPrefix(s.url, "sqlite:")
	must(t, os.Chtimes(path, time.Time{}, time.Unix(0, 0)))
	wantError(t, o.of("bond"), "another program wrote")
	wantRows(t, o.of("bond"), 1, "later-snapshot")
}

func TestTwoSchemasShareAServerAndASnapshot(t *testing.T) {
	t.Parallel()
	s := postgres(t)
	other := scratchName(t) + "_2"
	s.exec(oneBond + "; CREATE SCHEMA " + other + "; CREATE TABLE " + other + ".bond AS SELECT 7 AS id")
	defer s.exec("DROP SCHEMA " + other + " CASCADE")
	left := sharing(t, s.url).of("bond")
	s.exec("INSERT INTO " + other + ".bond VALUES (8)")
	right := left
	right.URL = strings.Replace(s.url, scratchName(t), other, 1)
	wantRows(t, right, 1)
	must(t, parallel.Each(16, func(int) error {
		server, err := Together(t.Context(), []Options{left, right})
		if err != nil {
			return err
		}
		defer server.Close()
		rows, err := server.Texts(t.Context(), "TABLE "+server.Members[0].From+" UNION ALL TABLE "+server.Members[1].From)
		if err == nil && fmt.Sprint(rows) != "[[1] [7]]" {
			return fmt.Errorf("got %v", rows)
		}
		return err
	}))
}
