package store_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/store"
)

func TestWaitingForALockCanBeInterrupted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "held.db")
	record := func(ctx context.Context) error {
		s, err := store.Open(path)
		if err != nil {
			return err
		}
		defer s.Close()
		return s.Record(ctx, &store.Run{}, func(*store.Writer) error { return nil })
	}
	if err := record(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, lock := range []string{"immediate", "exclusive"} {
		other, err := sql.Open("sqlite", path+"?_txlock="+lock)
		if err != nil {
			t.Fatal(err)
		}
		tx, err := other.Begin()
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if record(ctx) == nil {
			t.Errorf("a run was recorded under another's %s lock", lock)
		}
		cancel()
		_, _ = tx.Rollback(), other.Close()
	}
}
