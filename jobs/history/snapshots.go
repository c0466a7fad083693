package history

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Snapshot opens what a run kept of a source.
func (h *History) Snapshot(ctx context.Context, run *Run, name string) (*store.Snapshot, error) {
	switch source := run.Source(name); {
	case run.Damage != nil:
		return nil, run.Damage
	case run.Error != "":
		return nil, fmt.Errorf("%s could not compare the table %s: %s", run, words.Quote(run.Table), run.Error)
	case run.Table != "" && run.Sources == nil || slices.Contains(run.MissingFrom, name):
		return nil, fmt.Errorf("%s kept no such rows, because the table %s was missing from %s",
			run, words.Quote(run.Table), words.List(run.MissingFrom))
	case source == nil:
		return nil, fmt.Errorf("%s had no source %s", run, words.Quote(name))
	case source.Snapshot == store.Hash{}:
		return nil, fmt.Errorf("%s ran inside a database, so the rows of %s were not kept", run, words.Quote(name))
	default:
		s, err := h.reader.Snapshot(ctx, source.Snapshot)
		return s, inRun(run, err)
	}
}

func inRun(run *Run, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", run, err)
}

// ColumnNames returns the names of the columns that a source had in a run.
func (h *History) ColumnNames(ctx context.Context, run *Run, source string) ([]string, error) {
	s, err := h.Snapshot(ctx, run, source)
	if err != nil {
		return nil, err
	}
	return s.Names(), nil
}

// rowless is the days on which some table has no snapshots.
type rowless map[string]bool

func (days rowless) add(runs []*Run, period Period) {
	for _, run := range runs {
		inDatabase := slices.ContainsFunc(run.Sources, func(s store.Source) bool { return s.Snapshot == store.Hash{} })
		if inDatabase && period.Has(run.Date) {
			days[run.Day()] = true
		}
	}
}

func (days rowless) notes(leaves string) []note.Note {
	if len(days) == 0 {
		return nil
	}
	const format = "%s out %s, when the comparison ran inside a database and no rows were kept"
	return []note.Note{note.Warn("no-snapshots", format, leaves, words.List(slices.Sorted(maps.Keys(days))))}
}
