package store

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnOlderHistoryIsMigratedWholeOrNotAtAll(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "history.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	record := func() error { return s.Record(t.Context(), &Run{}, func(*Writer) error { return nil }) }
	expect := func(version, runs int) {
		t.Helper()
		got, err := s.Reader().Runs(t.Context())
		if now, _ := s.version(t.Context(), s.db); err != nil || now != version || len(got) != runs {
			t.Fatalf("version %d with %d runs, want %d with %d (%v)", now, len(got), version, runs, err)
		}
	}
	released := len(migrations)
	if err := record(); err != nil {
		t.Fatal(err)
	}

	addTable := statements("CREATE TABLE later (id INTEGER)")
	s.migrations = slices.Concat(migrations, []migration{addTable, statements("not SQL")})
	expect(released, 1)
	if record() == nil {
		t.Fatal("a run was recorded, although a step failed")
	}
	expect(released, 1)

	s.migrations = slices.Concat(migrations, []migration{addTable})
	if err := errors.Join(record(), record()); err != nil {
		t.Fatal(err)
	}
	expect(released+1, 3)
}
