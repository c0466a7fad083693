package database

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestComputedBitsAreNumbers(t *testing.T) {
	s := mariadb(t)
	// The byte 53 is the digit 5.
	s.exec(`CREATE TABLE t (id int PRIMARY KEY, g int, b bit(8), w bit(64), f bit(1));
		INSERT INTO t VALUES (1, 1, 5, 5, 0), (2, 2, 53, 53, 1); CREATE VIEW v AS SELECT coalesce(b) AS b FROM t`)
	for _, query := range []string{
		"SELECT b FROM t",
		"SELECT max(b) FROM t GROUP BY id",
		"SELECT max(b) FROM t GROUP BY g",
		"SELECT min(w), 1 AS a, 2 AS a FROM t GROUP BY id",
		"WITH u AS (SELECT * FROM t) SELECT if(id, b, b) FROM u ORDER BY id",
		"SELECT coalesce(b) FROM t WHERE id = 1 UNION ALL SELECT b FROM t WHERE id = 2",
		"SELECT max(b) OVER (PARTITION BY id) FROM t",
		"SELECT * FROM v",
	} {
		if got := s.rows(t, query); len(got) != 2 || got[0][0] != "number:5" || got[1][0] != "number:53" {
			t.Errorf("%s: got %q", query, got)
		}
	}
	if got := s.rows(t, "SELECT min(f), max(f) FROM t")[0]; !slices.Equal(got, []string{"boolean:false", "boolean:true"}) {
		t.Errorf("flags: got %q", got)
	}
}

// init_connect is global, so this one acts on the test's own user alone, and runs of the test take turns.
func TestTheServersOwnNamesGarbleNothing(t *testing.T) {
	s := mariadb(t)
	user := fmt.Sprintf("%.30s", scratchName(t))
	s.exec("DO GET_LOCK('init_connect', 60)")
	before := strings.TrimPrefix(s.rows(t, "SELECT @@init_connect")[0][0], "text:")
	s.exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY 'pw'; GRANT ALL ON %s.* TO %[1]s", user, scratchName(t)))
	t.Cleanup(func() {
		s.exec(fmt.Sprintf("SET GLOBAL init_connect = '%s'; DROP USER %s", strings.ReplaceAll(before, "'", "''"), user))
	})
	const latin1 = `SET GLOBAL init_connect = "IF USER() LIKE '%s@%%' THEN SET NAMES latin1; END IF"`
	s.exec("CREATE TABLE t (city varchar(20)) CHARACTER SET utf8mb4; " + fmt.Sprintf(latin1, user))
	plain, err := url.Parse(s.url)
	must(t, err)
	plain.User = url.UserPassword(user, "pw")

	rows := func(yield func([]sqldb.Cell) error) error { return yield([]sqldb.Cell{{Text: []byte("Zürich")}}) }
	load := sqldb.Load{Table: "t", Append: true, Fields: []sqldb.Field{{Name: "city"}}, Rows: rows}
	written, err := sqldb.Write(t.Context(), plain.String(), []sqldb.Load{load})
	must(t, err)
	defer written.Close()
	must(t, written.Commit(t.Context()))
	if got := s.rows(t, "SELECT city FROM t"); got[0][0] != "text:Zürich" {
		t.Errorf("stored %q", got)
	}

	source, err := Connect(t.Context(), Options{URL: plain.String(), Query: "SELECT * FROM t WHERE city = 'Zürich'"})
	must(t, err)
	defer source.Close() //nolint:errcheck // it never fails
	found, err := source.Matching(t.Context(), []string{"city"}, [][]table.Value{{{Text: []byte("Zürich")}}})
	must(t, err)
	if got := cellsOf(t, found); len(got) != 1 {
		t.Errorf("looked up %q", got)
	}
}
