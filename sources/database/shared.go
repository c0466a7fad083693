package database

import (
	"context"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/sqldb"
)

// Shared lets many tables be read over the same few connections, in one snapshot.
// Any goroutine may use it, and the zero value is ready.
type Shared = sqldb.Pool

// Listed is one of the tables or views of a database.
type Listed = sqldb.Listed

// Tables lists the user's tables and views in the database at a URL.
func Tables(ctx context.Context, o Options) ([]Listed, error) {
	conn, err := o.Shared.Conn(o.URL, o.Timeout)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.Tables(ctx)
}

// checkUnspoilt fails if the rows that were read of a table may not be those of the snapshot.
func (r *relation) checkUnspoilt(ctx context.Context) error {
	if !r.isTable {
		return nil
	}
	return r.conn.CheckUnspoilt(ctx, r.from)
}

// snapshotNotes tell of rows that were not read in the snapshot of the other tables.
func (r *relation) snapshotNotes() []note.Note {
	if !r.conn.Late() {
		return nil
	}
	const text = "the connection was lost, so this was read at a later moment than the tables before it; " +
		"run again to have them all as of one moment"
	return []note.Note{note.Warn("later-snapshot", text).At(r.origin.String())}
}
