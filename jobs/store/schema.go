package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// migration takes a history from one version to the next. A version covers the
// tables and the form of every blob. It may not change what a run says.
type migration func(context.Context, *sql.Tx) error

// migrations are the steps from an empty file, so the version of a history is how
// many it has been through. A released step never changes.
var migrations = []migration{
	statements(`
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, date TEXT NOT NULL, summary TEXT NOT NULL, hash BLOB NOT NULL);
CREATE TABLE blobs (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE uses (run INTEGER NOT NULL, blob INTEGER NOT NULL, PRIMARY KEY (run, blob)) WITHOUT ROWID;
CREATE TRIGGER runs_never_change BEFORE UPDATE ON runs ` +
		`BEGIN SELECT RAISE(ABORT, 'a recorded run never changes'); END;`),
	// Version 2 has differences of the kinds outside and check. The tables stay as they are.
	func(context.Context, *sql.Tx) error { return nil },
	// Version 3 has runs of many tables, whose summaries are in blobs.
	func(context.Context, *sql.Tx) error { return nil },
	// Version 4 has the log.
	statements(`
CREATE TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT, entry TEXT NOT NULL, hash TEXT NOT NULL, body BLOB);
CREATE TABLE seen (file TEXT PRIMARY KEY, state TEXT NOT NULL, data BLOB NOT NULL);
CREATE TRIGGER log_never_changes BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
CREATE TRIGGER log_never_shrinks BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;`),
	// Version 5 has blocks that are packed by columns.
	func(context.Context, *sql.Tx) error { return nil },
}

func statements(text string) migration {
	return func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, text)
		return err
	}
}

// version returns the version of the history, which is 0 if nothing was ever
// recorded, and refuses one that is too new.
func (s *Store) version(ctx context.Context, q querier) (int, error) {
	if _, err := os.Stat(s.path); errors.Is(err, os.ErrNotExist) {
		return 0, nil
	}
	const query = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version"
	var version, tables int
	err := q.QueryRowContext(ctx, query).Scan(&version, &tables)
	switch {
	case err != nil:
		return 0, s.explain(err)
	case version > len(s.migrations):
		return 0, fmt.Errorf("%s: the history has schema version %d, and this tieout reads up to version %d; upgrade tieout",
			s.path, version, len(s.migrations))
	case version < 0 || version == 0 && tables > 0:
		return 0, fmt.Errorf("%s: this database is not a history of tieout; move it away", s.path)
	}
	return version, nil
}

// migrate brings the history up to date, in the transaction of the first change
// to it. Reading never migrates, so a history that may not be written still opens:
// readers must understand every version.
func (s *Store) migrate(ctx context.Context, tx *sql.Tx) error {
	version, err := s.version(ctx, tx)
	if err != nil || version == len(s.migrations) {
		return err
	}
	for _, step := range s.migrations[version:] {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, fmt.Sprint("PRAGMA user_version = ", len(s.migrations)))
	return err
}
