package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/sources"
)

// HasTables reports whether some run compared many tables.
func (h *History) HasTables() bool { return slices.ContainsFunc(h.Runs, ofMany) }

func ofMany(run *Run) bool { return run.Tables != nil }

// TablesOf returns the summary of each table of a run. A run of one table is its own.
func (h *History) TablesOf(ctx context.Context, run *Run) ([]*Run, error) {
	if run.Tables == nil {
		return []*Run{run}, run.Damage
	}
	var tables []*Run
	for at := 0; at < run.Tables.Count; at += store.PageTables {
		page, err := h.page(ctx, run, at)
		if err != nil {
			return nil, inRun(run, err)
		}
		tables = append(tables, page...)
	}
	return tables, nil
}

// TableOf returns the summary of one of a run's many tables, or nil if it had none
// of that name. Where damage keeps that from being known, the summary says so.
func (h *History) TableOf(ctx context.Context, run *Run, name string) (*Run, error) {
	return h.tableOf(ctx, run, table.FoldName(name))
}

func (h *History) tableOf(ctx context.Context, run *Run, folded string) (*Run, error) {
	if run.Damage != nil {
		return run, nil //nolint:nilerr // the summary carries its damage
	}
	if run.Tables == nil {
		return nil, nil
	}
	listed, err := h.names(ctx, run)
	at, found := listed.places[folded]
	var page []*Run
	if found {
		page, err = h.page(ctx, run, at)
	}
	switch {
	case errors.Is(err, store.ErrDamaged):
		return &Run{ID: run.ID, Date: run.Date, Damage: inRun(run, err)}, nil
	case err != nil || !found:
		return nil, err
	}
	return page[at%store.PageTables], nil
}

// TableNames returns the name of every table that a run had, as the latest spelled it.
// A run whose list is damaged adds none.
func (h *History) TableNames(ctx context.Context) ([]string, error) {
	var names []string
	read := map[store.Hash]bool{}
	seen := map[string]bool{}
	for _, run := range slices.Backward(h.Runs) {
		if run.Tables == nil || read[run.Tables.Names] {
			continue
		}
		read[run.Tables.Names] = true
		listed, err := h.names(ctx, run)
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return nil, err
		}
		for folded, at := range listed.places {
			if !seen[folded] {
				seen[folded] = true
				names = append(names, listed.names[at])
			}
		}
	}
	slices.Sort(names)
	return names, nil
}

// Pick returns those of some tables' names that fit any of some names or globs, all of which must fit one.
func Pick(names, wanted []string) ([]string, error) {
	fits := func(glob string) func(string) bool {
		return func(name string) bool { return name == glob || table.MatchName(glob, name) }
	}
	for _, glob := range wanted {
		if !slices.ContainsFunc(names, fits(glob)) {
			return nil, fmt.Errorf("no table %s is recorded; %s", words.Quote(glob), words.Suggest(glob, names))
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return wanted != nil && !slices.ContainsFunc(wanted, func(glob string) bool { return fits(glob)(name) })
	}), nil
}

// AnnexOf returns the tables that a run of many skipped, and the notes on how it found the rest.
func (h *History) AnnexOf(ctx context.Context, run *Run) (skipped []string, notes []note.Note, err error) {
	var annex store.Annex
	err = h.reader.Value(ctx, run.Tables.Annex, &annex)
	for _, n := range annex.Notes {
		notes = append(notes, note.Note{Severity: n.Severity, Cause: n.Cause, Source: n.Source, Place: n.Place, Text: n.Text})
	}
	return annex.Skipped, notes, inRun(run, err)
}

// InputsOf returns what a run read. Of many tables, it has the sources' other files too, without hashes.
func (h *History) InputsOf(ctx context.Context, run *Run) (inputs []store.Input, err error) {
	if run.Tables == nil {
		return run.Inputs, nil
	}
	err = h.reader.Value(ctx, run.Tables.Inputs, &inputs)
	return inputs, inRun(run, err)
}

// PairOf returns a recorded table of a job. It says which sources had the table, and not where.
func PairOf(j *job.Job, name string, missingFrom []string) *job.Pair {
	pair := &job.Pair{Name: name, Locations: map[string]*sources.Location{}}
	for _, source := range j.SourceNames() {
		if !slices.Contains(missingFrom, source) {
			pair.Locations[source] = &sources.Location{}
		}
	}
	return pair
}
