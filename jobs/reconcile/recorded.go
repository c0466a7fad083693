package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// load fills the comparison from a recorded run in the whole job's history, without the feeds.
func (c *Comparison) load(ctx context.Context, h *history.History, which history.Selector) error {
	whole, err := h.Find(which)
	if err != nil {
		return err
	}
	run := whole
	name := c.Job.TableName()
	if name != "" {
		if run, err = h.TableOf(ctx, whole, name); err != nil {
			return err
		}
		if run == nil {
			return fmt.Errorf("%s had no table %s", whole, words.Quote(name))
		}
	}
	loaded, err := h.Load(ctx, run)
	if err != nil {
		return err
	}
	c.Run, c.AsOf = run, run.Date
	c.Result = loaded.Result
	c.Notes, c.Hashes = loaded.Annex.Notes, loaded.Annex.Hashes
	if slices.ContainsFunc(loaded.Rulings, func(ruling *history.Ruling) bool { return ruling.Finding != nil }) {
		for _, ruling := range loaded.Rulings {
			c.Findings = append(c.Findings, ruling.Finding)
		}
	}
	// Of many tables, these notes are the whole's.
	if name == "" {
		c.RunNotes = h.NotesOn(ctx, run)
	}
	return nil
}

// Ages sets the differences, recorded or not, against the recorded day before.
func (c *Comparison) Ages(ctx context.Context, h *history.History) (*history.Ages, error) {
	if c.Run != nil {
		return h.AgesOf(ctx, c.Run)
	}
	return h.Ages(ctx, c.Job.TableName(), c.Result, c.AsOf)
}

// Recording is what a run holds besides its comparison.
type Recording struct {
	Outcome *suppress.Outcome
	Author  string
	// At is the moment at which the run started.
	At time.Time
}

// Record adds the comparison, which must have kept its rows, to a history. It
// returns the same comparison as that run; closing either closes both.
func (c *Comparison) Record(
	ctx context.Context,
	h *history.History,
	with Recording,
	progress *table.Progress,
) (*Comparison, error) {
	entry, err := c.Entry(ctx, with)
	if err != nil {
		return nil, err
	}
	jobText, err := c.Job.Text()
	if err != nil {
		return nil, err
	}
	recorded := *c
	recorded.Run = entry.Run
	if recorded.RunNotes, err = h.Record(ctx, entry, jobText, progress); err != nil {
		return nil, err
	}
	return &recorded, nil
}

// Unrecorded closes the sources of a comparison that has just been recorded, and
// returns it as if they had only been compared. Closing either closes both.
func (c *Comparison) Unrecorded() *Comparison {
	if c.Feeds != nil {
		c.Feeds.Close()
	}
	live := *c
	live.Request.KeepRows = false
	live.Feeds = nil
	live.Run, live.RunNotes = nil, nil
	live.ages = new(keptAges)
	return &live
}

// Entry returns what is to be recorded of the comparison, whose rows must be open.
func (c *Comparison) Entry(ctx context.Context, with Recording) (entry *history.Entry, err error) {
	entry = &history.Entry{
		Run:     c.summary(with),
		Result:  c.Result,
		Annex:   compare.Annex{Notes: c.Notes, Hashes: c.Hashes},
		Rulings: with.Outcome.Rulings,
	}
	if c.Result.Lone() {
		entry.Run.Sources = nil // none was read, which is not to have had no rows
		return entry, nil
	}
	if err := c.addCarried(entry, with.Outcome); err != nil {
		return nil, err
	}
	entry.Read = c.Feeds.Read()
	if entry.Run.Inputs, err = c.describeInputs(); err != nil {
		return nil, err
	}
	entry.Sources, err = c.sourceTables(ctx)
	return entry, err
}

func (c *Comparison) summary(with Recording) *history.Run {
	run := &history.Run{
		Date:      c.AsOf,
		Recorded:  with.At.UTC(),
		Author:    with.Author,
		Status:    string(with.Outcome.Status),
		Open:      with.Outcome.Open,
		Explained: with.Outcome.Explained,
		Verdicts:  with.Outcome.Verdicts,
		Partial:   c.Partial(),
		Overrides: c.Request.Overrides.Arguments(),
		Key:       c.Result.AlignedOn(),
		Rows:      c.Result.Rows,
		Cells:     c.Result.Cells,
	}
	for _, s := range c.Result.Sources {
		source := store.Source{Name: s.Name, Rows: s.Rows, Only: s.Only, Missing: s.Missing, Rejected: s.Rejected}
		run.Sources = append(run.Sources, source)
	}
	c.noteChecks(run, with.Outcome)
	return run
}

// sourceTables returns the rows of each source, or nil if they stayed in a database.
func (c *Comparison) sourceTables(ctx context.Context) ([]compare.Source, error) {
	if c.Result.Pushdown != nil {
		return nil, nil
	}
	opened, err := c.Feeds.Sources(ctx)
	if err != nil {
		return nil, err
	}
	tables := make([]compare.Source, len(opened))
	for s, source := range opened {
		tables[s] = source.Source
	}
	return tables, nil
}

func (c *Comparison) describeInputs() ([]store.Input, error) {
	var inputs []store.Input
	for _, read := range c.Feeds.Inputs() {
		sum, file, err := c.Feeds.Hash(read.Origin)
		if err != nil {
			return nil, err
		}
		input := store.Input{Source: read.Source, Path: read.Origin.String()}
		if file != nil {
			input = history.FileInput(c.Job, read.Source, read.Origin.OnDisk(), file)
			input.SHA256 = sum
		}
		if !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
	}
	return inputs, nil
}
