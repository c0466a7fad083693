package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Check reads the whole history, and returns what is wrong with it.
func (s *Store) Check(ctx context.Context) (faults []string, err error) {
	runs, err := s.Reader().Runs(ctx)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	c := &checker{Reader: s.Reader(), seen: map[Hash]error{}, progress: &s.Progress}
	c.progress.Expect(s.Size())
	var damaged []string
	for _, run := range runs {
		if err := c.run(ctx, run); errors.Is(err, ErrDamaged) {
			damaged = append(damaged, strconv.Itoa(run.ID))
			faults = append(faults, fmt.Sprintf("%s is damaged: %s", run, err))
		} else if err != nil {
			return nil, err
		}
	}
	if len(damaged) > 0 {
		faults = append(faults, fmt.Sprintf("restore %s from a backup, or remove the damaged %s with tieout prune --run %s",
			s.path, words.Pick(len(damaged), "run", "runs"), strings.Join(damaged, ",")))
	}
	err = each(ctx, s.db, "PRAGMA integrity_check(5)", func(rows *sql.Rows) error {
		var said string
		err := rows.Scan(&said)
		if err == nil && said != "ok" {
			oneLine := strings.Join(strings.Fields(said), " ")
			faults = append(faults, fmt.Sprintf("%s is damaged: %s; restore it from a backup", s.path, oneLine))
		}
		return err
	})
	err = s.explain(err)
	if errors.Is(err, ErrDamaged) {
		return append(faults, err.Error()), nil
	}
	return faults, err
}

// checker follows the hashes down from each run, and reads each blob once.
type checker struct {
	Reader
	mu   sync.Mutex
	seen map[Hash]error
	// progress may be nil.
	progress *table.Progress
}

// unsound is the error for a part of a run that is damaged.
type unsound string

func (u unsound) Error() string        { return string(u) + " cannot be read as recorded" }
func (u unsound) Is(target error) bool { return target == ErrDamaged }

func inPart(part string, err error) error {
	if errors.Is(err, ErrDamaged) {
		return unsound(part)
	}
	return err
}

func (c *checker) run(ctx context.Context, run *Run) error {
	if run.Damage != nil {
		return unsound("its summary")
	}
	if err := c.leaves(ctx, slices.Collect(maps.Values(run.Lists))); err != nil {
		return inPart("its copy of the job's lists", err)
	}
	if run.Tables != nil {
		return c.tables(ctx, run)
	}
	if !run.HasResult() {
		return nil
	}
	leaves := []Hash{run.Job, run.Scores}
	for _, stream := range []Hash{run.Result, run.Rulings, run.Marks, run.Brought, run.Forward} {
		if stream == (Hash{}) {
			continue
		}
		var chunks []Hash
		if err := c.Value(ctx, stream, &chunks); err != nil {
			return inPart("its result", err)
		}
		leaves = append(leaves, chunks...)
	}
	if err := c.leaves(ctx, leaves); err != nil {
		return inPart("its result", err)
	}
	for _, source := range run.Sources {
		if source.Snapshot == (Hash{}) {
			continue
		}
		err := c.snapshot(ctx, source.Snapshot)
		if err == nil && source.Traits != (Hash{}) {
			err = c.leaves(ctx, []Hash{source.Traits})
		}
		if err != nil {
			return inPart("its snapshot of "+words.Quote(source.Name), err)
		}
	}
	return nil
}

func (c *checker) tables(ctx context.Context, run *Run) error {
	const part = "its list of tables"
	t := run.Tables
	if err := c.leaves(ctx, []Hash{run.Job, t.Names, t.Inputs, t.Files, t.Annex}); err != nil {
		return inPart(part, err)
	}
	var pages []Hash
	if err := c.Value(ctx, t.Pages, &pages); err != nil {
		return inPart(part, err)
	}
	for _, hash := range pages {
		var page []*Run
		if err := c.Value(ctx, hash, &page); err != nil {
			return inPart(part, err)
		}
		for _, own := range page {
			if err := c.run(ctx, own); err != nil {
				return fmt.Errorf("in table %s, %w", words.Quote(own.Table), err)
			}
		}
	}
	return nil
}

func (c *checker) snapshot(ctx context.Context, hash Hash) error {
	s, err := c.Snapshot(ctx, hash)
	if err != nil {
		return err
	}
	return s.eachPage(ctx, func(_ int, entries []entry) error {
		blocks := make([]Hash, len(entries))
		for i := range entries {
			blocks[i] = entries[i].block
		}
		return c.leaves(ctx, blocks)
	})
}

func (c *checker) leaves(ctx context.Context, hashes []Hash) error {
	// The tasks keep the outer context, so that one damaged blob is not blamed on its neighbours.
	return parallel.Share(ctx, len(hashes), func(_ context.Context, _, i int) error {
		c.mu.Lock()
		err, seen := c.seen[hashes[i]]
		c.mu.Unlock()
		if !seen {
			err = c.leaf(ctx, hashes[i])
			c.mu.Lock()
			c.seen[hashes[i]] = err
			c.mu.Unlock()
		}
		return err
	})
}

func (c *checker) leaf(ctx context.Context, hash Hash) error {
	data, err := c.packed(ctx, hash)
	if err != nil {
		return err
	}
	c.progress.Advance(int64(len(data)))
	if _, sound := unpack(data, hash); !sound {
		return c.altered()
	}
	return nil
}
