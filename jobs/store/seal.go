package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/signature"
)

// Summary returns a run's summary as it is stored.
func (r Reader) Summary(ctx context.Context, run *Run) (summary []byte, err error) {
	err = r.from.QueryRowContext(ctx, "SELECT summary FROM runs WHERE id = ?", run.ID).Scan(&summary)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("%s: %s was pruned meanwhile", r.store.path, run)
	}
	return summary, r.store.explain(err)
}

// Parts returns the names of a run's blobs, in order.
func (r Reader) Parts(ctx context.Context, run *Run) (parts []Hash, err error) {
	query := fmt.Sprintf("SELECT hash FROM uses JOIN blobs ON id = blob WHERE run = %d ORDER BY hash", run.ID)
	err = each(ctx, r.from, query, func(rows *sql.Rows) error {
		var stored []byte
		var hash Hash
		err := rows.Scan(&stored)
		copy(hash[:], stored)
		parts = append(parts, hash)
		return err
	})
	return parts, r.store.explain(err)
}

// CheckRun fails if some part of a run cannot be read as it was recorded.
func (r Reader) CheckRun(ctx context.Context, run *Run) error {
	return (&checker{Reader: r, seen: map[Hash]error{}}).run(ctx, run)
}

// Sealer works out seals, and reads what runs share once.
type Sealer struct {
	Reader
	digests sync.Map
}

// Seal returns a SHA-256 of all that a run holds. The hashes that name its blobs
// guard against accidents only, so this is what people sign. Its form is frozen.
func (s *Sealer) Seal(ctx context.Context, run *Run) (string, error) {
	if run.Damage != nil {
		return "", run.Damage
	}
	summary, err := s.Summary(ctx, run)
	if err != nil {
		return "", err
	}
	parts, err := s.Parts(ctx, run)
	if err != nil {
		return "", err
	}
	digests := make([]string, len(parts))
	err = parallel.Share(ctx, len(parts), func(ctx context.Context, _, i int) (err error) {
		digests[i], err = s.digest(ctx, parts[i])
		return err
	})
	sum := sha256.New()
	fmt.Fprintln(sum, signature.Digest(summary))
	for _, digest := range digests {
		fmt.Fprintln(sum, digest)
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

func (s *Sealer) digest(ctx context.Context, hash Hash) (string, error) {
	if known, found := s.digests.Load(hash); found {
		return known.(string), nil
	}
	contents, err := s.Blob(ctx, hash)
	if err != nil {
		return "", err
	}
	digest := signature.Digest(contents)
	s.digests.Store(hash, digest)
	return digest, nil
}

// Restore adds a run of another history under its own number. fill stores its blobs.
// The log is not told, so this is for a history that lasts no longer than a look at it.
func (s *Store) Restore(ctx context.Context, summary []byte, fill func(Sink) error) error {
	var run Run
	if err := json.Unmarshal(summary, &run); err != nil {
		return fmt.Errorf("the summary of a run cannot be read: %w", err)
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		w := &Writer{Reader: Reader{s, tx}, tx: tx, run: run.ID}
		if err := fill(w); err != nil {
			return err
		}
		return w.insert(ctx, &run, summary)
	})
}

func (w *Writer) insert(ctx context.Context, run *Run, summary []byte) error {
	hash := hashOf(summary)
	return w.execute(ctx, "INSERT INTO runs VALUES (?, ?, ?, ?)", []any{run.ID, run.Day(), string(summary), hash[:]})
}
