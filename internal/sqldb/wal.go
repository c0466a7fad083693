package sqldb

import (
	"context"
	"errors"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// To read a database in WAL mode, SQLite creates the side files -wal and -shm, and a connection that
// cannot write never removes them. They belong to the reader, so the owner can no longer write.
// Where one is missing nobody shares the database, and it is read without locks, and watched.

var errWritten = errors.New("another program wrote to the database while it was being read; run again")

// unlockedRead is the reading of a database without its side files.
type unlockedRead struct {
	// parameters go in its URI.
	parameters string
	// before are the files that it reads, as they were at the start.
	before map[string]os.FileInfo
}

// planUnlocked returns how to read the database at a real path, and nothing if the usual way creates no file.
func planUnlocked(ctx context.Context, path string) (read unlockedRead, err error) {
	database, err := os.Stat(path)
	if err != nil {
		return read, err
	}
	log, logErr := os.Stat(path + "-wal")
	_, indexErr := os.Stat(path + "-shm")
	switch {
	case logErr == nil && indexErr == nil:
	case logErr == nil && log.Size() > 0:
		// The log has commits, as in a copy of a live database. Its index is then built in memory.
		read.parameters = "&vfs=" + vfsWithoutLocks() + "&_pragma=locking_mode(EXCLUSIVE)"
		read.before = map[string]os.FileInfo{path: database, path + "-wal": log}
	case usesWAL(ctx, path):
		read.parameters = "&immutable=1"
		read.before = map[string]os.FileInfo{path: database}
	}
	return read, nil
}

func vfsWithoutLocks() string {
	if os.PathSeparator == '\\' {
		return "win32-none"
	}
	return "unix-none"
}

// usesWAL relies on SQLite's refusal to open such a database without locks. Reading the header
// ourselves would do harm: to close a file releases the locks of our other connections to it.
func usesWAL(ctx context.Context, path string) bool {
	connector, err := sqlite.NewConnector(sqliteURI(path, "mode=ro&nolock=1&_pragma=schema_version"))
	if err != nil {
		return false
	}
	conn, err := connector.Connect(ctx)
	if err == nil {
		_ = conn.Close()
	}
	var failure *sqlite.Error
	return errors.As(err, &failure) && failure.Code() == sqlite3.SQLITE_CANTOPEN
}

// verify fails if what was read may be a mix of two states.
func (r unlockedRead) verify() error {
	for path, before := range r.before {
		now, err := os.Stat(path)
		if err != nil || !os.SameFile(before, now) || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
			return ownError{error: errWritten}
		}
	}
	return nil
}
