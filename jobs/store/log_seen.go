package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/jobs/store/frame"
)

// The history keeps a copy of each of the job's files as the log last saw it, to tell what was since
// changed by hand. The last entry about the file has the hash of that copy.

// RecordFile names the one copy that no entry is about: that of the file which has the job as it was approved.
const RecordFile = "record of the approved job"

// SeenState returns the SHA-256 of a file as the log last saw it, or "" if it never did.
func (r Reader) SeenState(ctx context.Context, file string) (state string, err error) {
	err = r.seen(ctx, "SELECT state FROM seen WHERE file = ?", file, &state)
	return state, err
}

// Seen returns a file as the log last saw it, or nil if it never did or the copy is damaged.
func (r Reader) Seen(ctx context.Context, file string) ([]byte, error) {
	var state string
	var packed []byte
	if err := r.seen(ctx, "SELECT state, data FROM seen WHERE file = ?", file, &state, &packed); err != nil {
		return nil, err
	}
	text, err := decompress(nil, packed)
	if err != nil || signature.Digest(text) != state {
		return nil, nil //nolint:nilerr // Check tells of it
	}
	return text, nil
}

func (r Reader) seen(ctx context.Context, query, file string, into ...any) error {
	if version, err := r.store.version(ctx, r.from); version < logVersion {
		return err
	}
	if err := r.from.QueryRowContext(ctx, query, file).Scan(into...); !errors.Is(err, sql.ErrNoRows) {
		return r.store.explain(err)
	}
	return nil
}

// See keeps a file as it is now, and returns the State for the entry that tells how it came to be so.
func (w *LogWriter) See(ctx context.Context, file string, text []byte) (state string, err error) {
	state = signature.Digest(text)
	packed := frame.Append(nil, text)
	_, err = w.tx.ExecContext(ctx, "INSERT OR REPLACE INTO seen VALUES (?, ?, ?)", file, state, packed)
	return state, err
}
