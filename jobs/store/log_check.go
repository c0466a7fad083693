package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/signature"
)

// CheckLog reads the whole log, and returns its entries and what is wrong with it: an entry that
// was changed or removed, or a run or a file that is not as the log says.
func (s *Store) CheckLog(ctx context.Context) (entries []*LogEntry, faults []error, err error) {
	if version, err := s.version(ctx, s.db); version < logVersion {
		return nil, nil, err
	}
	// One transaction, so that what is entered meanwhile is not taken for a fault.
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, nil, s.explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	c := &logChecker{Reader: Reader{s, tx}}
	if c.entries, err = c.Log(ctx); err != nil {
		return nil, nil, err
	}
	for _, step := range []func(context.Context) error{c.chain, c.runs, c.files} {
		// Once the chain is broken, it is no measure of the rest.
		if err := step(ctx); err != nil || len(c.faults) > 0 {
			return c.entries, c.faults, s.explain(err)
		}
	}
	return c.entries, nil, nil
}

type logChecker struct {
	Reader
	entries []*LogEntry
	faults  []error
}

func (c *logChecker) fault(format string, args ...any) {
	c.faults = append(c.faults, c.store.brokenLog(format, args...))
}

func (c *logChecker) missing(from, to int) {
	if from == to {
		c.fault("entry %d of the log is missing", from)
		return
	}
	c.fault("entries %d to %d of the log are missing", from, to)
}

func (c *logChecker) chain(ctx context.Context) error {
	before := &LogEntry{}
	for _, e := range c.entries {
		switch {
		case e.Number > before.Number+1:
			c.missing(before.Number+1, e.Number-1)
		case e.Damage == nil && before.Damage == nil && e.Previous != before.Hash:
			c.faults = append(c.faults, c.store.changedEntry(before.Number))
		}
		if _, err := c.logBody(ctx, e); errors.Is(err, ErrDamaged) {
			c.faults = append(c.faults, err)
		} else if err != nil {
			return err
		}
		before = e
	}
	var last int
	err := c.from.QueryRowContext(ctx, lastNumber).Scan(&last)
	if last > before.Number {
		c.missing(before.Number+1, last)
	}
	return err
}

// runs sets the recorded runs against the log. Those from before there was a log are in no entry.
func (c *logChecker) runs(ctx context.Context) error {
	logged := map[int]string{}
	first := 0
	for _, e := range c.entries {
		for _, run := range e.Runs {
			switch e.Action {
			case ActionRun:
				logged[run] = e.State
				if first == 0 {
					first = run
				}
			case ActionPrune:
				delete(logged, run)
			}
		}
	}
	err := each(ctx, c.from, "SELECT id, summary, hash FROM runs ORDER BY id", func(rows *sql.Rows) error {
		var run int
		var summary, hash []byte
		if err := rows.Scan(&run, &summary, &hash); err != nil {
			return err
		}
		state, isLogged := logged[run]
		delete(logged, run)
		switch own := hashOf(summary); {
		case string(own[:]) != string(hash): // Check tells of it, with the remedy
		case isLogged && state != signature.Digest(summary):
			c.fault("run %d is not the one that the log entered", run)
		case !isLogged && first > 0 && run > first:
			c.fault("run %d is not in the log", run)
		}
		return nil
	})
	for _, run := range slices.Sorted(maps.Keys(logged)) {
		c.fault("run %d is gone, and the log does not say that it was pruned", run)
	}
	return err
}

func (c *logChecker) files(ctx context.Context) error {
	states := map[string]string{}
	err := each(ctx, c.from, "SELECT file FROM seen", func(rows *sql.Rows) error {
		var file string
		err := rows.Scan(&file)
		states[file] = ""
		return err
	})
	if err != nil {
		return err
	}
	delete(states, RecordFile)
	for _, e := range c.entries {
		if e.File != "" {
			states[e.File] = e.State
		}
	}
	for _, file := range slices.Sorted(maps.Keys(states)) {
		text, err := c.Seen(ctx, file)
		if err != nil {
			return err
		}
		if signature.Digest(text) != states[file] {
			c.fault("the copy of the %s is not as the last entry of the log left it", file)
		}
	}
	return nil
}
