// Package store keeps the recorded runs of one job in one SQLite file.
//
// A run is a row that names blobs by the hashes of their contents, and those name
// further blobs. Equal contents are stored once, and whatever is read is checked
// against the hash that led to it, so damage is found and never served.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/tieout-dev/tieout/internal/table"
)

// Jobs live on network drives, where a write-ahead log is unsafe, so the journal
// stays the default one. On macOS only fullfsync reaches the disk.
// A writer waits an hour for another, which may be
// recording a very large run.
const settings = "_busy_timeout=3600000&_pragma=fullfsync(1)&_pragma=trusted_schema(0)&_txlock=immediate"

// ErrDamaged marks the errors of a history that is not as it was written.
var ErrDamaged = errors.New("the history is damaged")

// Store is the history of one job. Any goroutine may use it.
type Store struct {
	// Progress counts the work of long readings.
	Progress table.Progress

	path       string
	db         *sql.DB
	migrations []migration
}

// Open returns the history in the file at path. The file is not touched until it
// is needed, and one that does not exist has no runs.
func Open(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=rw&" + settings,
	}
	connector, err := sqlite.NewConnector(file.String())
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, db: sql.OpenDB(connector), migrations: migrations}
	s.db.SetMaxOpenConns(1)
	return s, nil
}

// Close releases the file. Every change was complete when it returned.
func (s *Store) Close() { _ = s.db.Close() }

// Size is the number of bytes that the history takes on disk.
func (s *Store) Size() int64 {
	info, err := os.Stat(s.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// querier is the database, or a transaction in it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// change runs work in one transaction, once no other process is writing.
func (s *Store) change(ctx context.Context, work func(*sql.Tx) error) error {
	if err := s.create(ctx); err != nil {
		return err
	}
	// Deleting the journal is what commits, and only EXTRA syncs that. Among the
	// settings, this would wait for a lock where no interrupt reaches it.
	if _, err := s.db.ExecContext(ctx, "PRAGMA synchronous = EXTRA"); err != nil {
		return s.explain(err)
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit, and otherwise the journal undoes the change later
	if err := s.prepareJournal(); err != nil {
		return err
	}
	if err := s.migrate(ctx, tx); err != nil {
		return s.explain(err)
	}
	stop := s.syncMeanwhile()
	err = work(tx)
	if err = cmp.Or(err, stop()); err != nil {
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// syncMeanwhile keeps the disk at work during a long change, so that its commit has little left to wait for.
// SQLite writes to the file only what its journal can undo, so that is safe.
func (s *Store) syncMeanwhile() (stop func() error) {
	const interval, step = 50 * time.Millisecond, 4 << 20
	done := make(chan struct{})
	var syncing errgroup.Group
	syncing.Go(func() error {
		for size := s.Size(); ; {
			select {
			case <-done:
				return nil
			case <-time.After(interval):
			}
			now := s.Size()
			if now < size+step {
				continue
			}
			size = now
			// Some systems tell of a failed write only once, so the commit may not hear of it.
			if err := syncEarly(s.path); err != nil {
				return fmt.Errorf("%s: cannot write the history: %w; %s", s.path, err, checkDisk)
			}
		}
	})
	return func() error {
		close(done)
		return syncing.Wait()
	}
}

// create makes the file, with the permissions that a shared folder expects and
// the settings that SQLite takes only before the first table.
func (s *Store) create(ctx context.Context) error {
	if s.Size() > 0 {
		return nil
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w; check that you may write to the job's folder", err)
	}
	_, err = s.db.ExecContext(ctx, "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL")
	return s.explain(err)
}

const checkDisk = "check the disk or the share, its free space and your quota"

// explain gives an error of SQLite its file and its remedy.
func (s *Store) explain(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	remedy := checkDisk
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR:
		return fmt.Errorf("%s: %w: %s; restore the file from a backup, or move it away to start a new history",
			s.path, ErrDamaged, failure.Error())
	case sqlite3.SQLITE_FULL:
		remedy = "make room on its disk; tieout prune removes old runs, but needs some room itself"
	case sqlite3.SQLITE_BUSY:
		remedy = "try again when no other program is using it"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		remedy = "check that you may write to the file and its folder"
	}
	return fmt.Errorf("%s: cannot use the history: %s; %s", s.path, failure.Error(), remedy)
}

func (s *Store) damaged(what string) error {
	return fmt.Errorf("%s: %w: %s; tieout check names the runs that this affects", s.path, ErrDamaged, what)
}

// each calls scan for every row of a query.
func each(ctx context.Context, q querier, query string, scan func(*sql.Rows) error) error {
	rows, err := q.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Err reports what matters
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
