package store

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// Restrict makes the history no more readable than the files that it is about to copy.
func (s *Store) Restrict(ctx context.Context, originals []string) error {
	if err := s.create(ctx); err != nil {
		return err
	}
	for _, original := range originals {
		if err := atomicfile.Restrict(s.path, original); err != nil {
			return fmt.Errorf("%s: more people can read the history than can read %s, which it would copy (%w); "+
				"have the history's owner record this run, or give the two files the same permissions",
				s.path, original, err)
		}
	}
	return nil
}

// KeepToGroup closes the history to all but its owner and its group.
func (s *Store) KeepToGroup() error { return atomicfile.KeepToGroup(s.path) }

// prepareJournal gives the journal the history's group. SQLite gives it only the
// mode. No other writer may be at work.
func (s *Store) prepareJournal() error {
	if err := atomicfile.CreateLike(atomicfile.Resolve(s.path)+"-journal", s.path); err != nil {
		return fmt.Errorf("%w; check that you may write to the history's folder", err)
	}
	return nil
}
