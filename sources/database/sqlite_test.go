package database

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

const inWALMode = "PRAGMA journal_mode = WAL; CREATE TABLE t (id); INSERT INTO t VALUES (1), (2)"

func filesIn(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		must(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

// walDatabase returns a database that nobody has open, with copies of some of a live one's files.
func walDatabase(t *testing.T, statements string, suffixes ...string) string {
	live := filepath.Join(t.TempDir(), "a.db")
	executor(t, "sqlite", live)(statements)
	files := filesIn(t, filepath.Dir(live))
	path := filepath.Join(t.TempDir(), "a.db")
	for _, suffix := range suffixes {
		must(t, os.WriteFile(path+suffix, []byte(files["a.db"+suffix]), 0o600))
	}
	return path
}

const checkpointed = inWALMode + "; PRAGMA wal_checkpoint(TRUNCATE)"

func TestReadingAWALDatabaseLeavesNothing(t *testing.T) {
	for state, path := range map[string]string{
		"closed":                  walDatabase(t, checkpointed, ""),
		"with an empty log":       walDatabase(t, checkpointed, "", "-wal"),
		"with commits in its log": walDatabase(t, inWALMode, "", "-wal"),
	} {
		before := filesIn(t, filepath.Dir(path))
		if rows := (server{url: "sqlite:" + path}).rows(t, "SELECT * FROM t"); len(rows) != 2 {
			t.Errorf("%s: got %q", state, rows)
		}
		after := filesIn(t, filepath.Dir(path))
		for _, name := range []string{"a.db", "a.db-wal", "a.db-shm"} {
			if len(after) != len(before) || after[name] != before[name] {
				t.Errorf("%s: %d files became %d, or %s changed", state, len(before), len(after), name)
			}
		}
	}
}

func TestALiveWALDatabaseShowsWhatIsCommitted(t *testing.T) {
	s := sqlite(t)
	s.exec(inWALMode + "; BEGIN; INSERT INTO t VALUES (3)")
	if rows := s.rows(t, "SELECT * FROM t"); len(rows) != 2 {
		t.Errorf("got %q", rows)
	}
	s.exec("COMMIT")
}

func TestAWriteDuringAnUnlockedReadIsCaught(t *testing.T) {
	path := walDatabase(t, checkpointed, "")
	source, err := Connect(t.Context(), Options{URL: "sqlite:" + path, Table: "t"})
	must(t, err)
	defer source.Close() //nolint:errcheck // it never fails
	executor(t, "sqlite", path)("INSERT INTO t VALUES (zeroblob(9999)); PRAGMA wal_checkpoint")
	_, err = source.Matching(t.Context(), []string{"id"}, [][]table.Value{{{Text: []byte("1")}}})
	if err == nil || !strings.Contains(err.Error(), "while it was being read") {
		t.Errorf("got %v", err)
	}
}

func TestAMisspeltQuotedColumnIsNoString(t *testing.T) {
	s := sqlite(t)
	s.exec(`CREATE TABLE t (id, "Net Amount" CHECK ("Net Amount" <> "none")); INSERT INTO t VALUES (1, 2)`)
	misspelt := Options{URL: s.url, Query: `SELECT id, "Net_Amount" FROM t`}
	wantError(t, misspelt, "no such column")
	if _, err := Connect(t.Context(), misspelt); err == nil {
		t.Error("a lookup took it for a string")
	}
	if got := s.rows(t, `SELECT "Net Amount" FROM t`); !slices.Equal(got[0], []string{"number:2"}) {
		t.Errorf("a table that was declared with such a string gives %q", got)
	}
}
