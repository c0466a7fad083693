package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Recording says what to compare and record.
type Recording struct {
	Request review.Request
	// At is the moment at which the run starts.
	At time.Time
	// Partial, if set, says why the run is less strict than the job, and so never clean.
	Partial  string
	Progress *table.Progress
}

// Record compares a job's sources, and adds the run to its history, whole or not
// at all. None of the feeds may have been opened, and nothing else may use h meanwhile.
func (h *History) Record(ctx context.Context, what Recording, feeds *feeds.Feeds) (*review.Review, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	text, err := h.Job.Text()
	if err != nil {
		return nil, err
	}
	if _, err := atomicfile.StateFolder(h.Job.Path); err != nil {
		return nil, err
	}
	feeds.StartHashing(ctx)
	c := &recorder{Recording: what, feeds: feeds}
	feeds.PreferWhole()
	if c.review, err = review.FromFeeds(ctx, what.Request, feeds); err != nil {
		return nil, err
	}
	c.summarise()
	var ages *Ages
	err = h.store.Record(ctx, c.run, func(w *store.Writer) (err error) {
		// Another run may have been recorded since the history was opened.
		earlier := &History{Job: h.Job, reader: w.Reader}
		if earlier.Runs, err = w.Runs(ctx); err != nil {
			return err
		}
		if ages, err = c.keepAges(ctx, w, earlier); err != nil {
			return err
		}
		if c.run.Job, err = w.Blob(ctx, text); err != nil {
			return err
		}
		return c.keep(ctx, w)
	})
	if err == nil {
		h.Runs, err = h.reader.Runs(context.WithoutCancel(ctx))
	}
	if err != nil {
		c.review.Result.Close()
		return nil, err
	}
	c.review.Run, c.review.Notes = c.run.ID, append(c.review.Notes, ages.notes()...)
	return c.review, nil
}

// recorder is a run on its way into the store.
type recorder struct {
	Recording
	feeds  *feeds.Feeds
	review *review.Review
	run    *Run
}

func (c *recorder) summarise() {
	r, result := c.review, c.review.Result
	c.run = &Run{
		Date: r.AsOf, Recorded: c.At.UTC(), Author: r.Author, Partial: c.Partial,
		Status: string(r.Status()), Open: r.Outcome.Open, Explained: r.Outcome.Explained, Verdicts: r.Outcome.Verdicts,
		Key: result.KeyNames(), Rows: result.Rows, Cells: result.Cells,
	}
	for _, s := range result.Sources {
		c.run.Sources = append(c.run.Sources, store.Source{Name: s.Name, Rows: s.Rows, Only: s.Only, Missing: s.Missing, Rejected: s.Rejected})
	}
	// A wide suppression can explain all these away, but they still prove nothing.
	switch empty := slices.IndexFunc(result.Sources, func(s compare.SourceSummary) bool { return s.Rows == 0 }); {
	case c.Partial != "" || result.Empty():
	case len(result.Sources) == 1:
		c.run.Partial = "the job has one source, so nothing was compared"
	case empty >= 0:
		c.run.Partial = "source " + words.Quote(result.Sources[empty].Name) + " had no rows"
	case result.Rows.Paired == 0:
		c.run.Partial = "no row was paired"
	case result.Cells.Compared == 0 && result.Cells.Uncompared > 0 && slices.ContainsFunc(result.Differences, func(d compare.Difference) bool { return d.Kind == compare.KindColumn }):
		c.run.Partial = "the sources share no column outside the key"
	}
}

// keep stores the snapshots, and then all that depends on them.
func (c *recorder) keep(ctx context.Context, w *store.Writer) error {
	kept, err := c.keepSnapshots(ctx, w)
	if err == nil {
		err = c.noteInputs(kept)
	}
	if err == nil {
		c.run.Result, err = w.Stream(ctx, c.review.Result.Encode)
	}
	if err == nil {
		c.run.Rulings, err = w.Stream(ctx, c.writeRulings)
	}
	if err == nil {
		c.run.Scores, err = w.Value(ctx, scoresOf(c.review.Result, kept))
	}
	return err
}

// keepSnapshots stores each source's rows, and returns nil if the comparison did
// not read them. Filled goes with the columns of the result.
func (c *recorder) keepSnapshots(ctx context.Context, w *store.Writer) ([]store.Kept, error) {
	result := c.review.Result
	if result.Pushdown != nil {
		return nil, nil
	}
	opened, err := c.feeds.Sources(ctx)
	if err != nil {
		return nil, err
	}
	kept := make([]store.Kept, len(opened))
	err = parallel.Together(ctx, len(opened), func(ctx context.Context, s int) (err error) {
		c.Progress.Expect(opened[s].Table.Size())
		kept[s], err = keepSnapshot(ctx, w, opened[s].Table, result, s, c.Progress)
		c.run.Sources[s].Snapshot = kept[s].Snapshot
		return err
	})
	return kept, err
}

func keepSnapshot(ctx context.Context, w *store.Writer, t *table.Table, result *compare.Result, source int, progress *table.Progress) (store.Kept, error) {
	columns := table.MatchNames(result.ColumnNames(), table.DistinctNames(t.Names()))
	readings := make([]table.Reading, len(columns))
	for own, column := range columns {
		if column >= 0 {
			readings[own] = result.Reading(source, column)
		}
	}
	var key []int
	for _, column := range result.Key[:len(result.KeyNames())] {
		if own := slices.Index(columns, column); own >= 0 {
			key = append(key, own)
		}
	}
	kept, err := w.Snapshot(ctx, t, readings, key, progress)
	filled := make([]int, len(result.Columns))
	for own, n := range kept.Filled {
		if columns[own] >= 0 {
			filled[columns[own]] = n
		}
	}
	kept.Filled = filled
	return kept, err
}

// noteInputs records what was read. Where that was not a file, the rows stand for its bytes.
func (c *recorder) noteInputs(kept []store.Kept) error {
	delivery, allFiles := sha256.New(), true
	for _, read := range c.feeds.Inputs() {
		input, err := describeInput(c.review.Job, c.feeds, read)
		if err != nil {
			return err
		}
		if !slices.Contains(c.run.Inputs, input) {
			c.run.Inputs, allFiles = append(c.run.Inputs, input), allFiles && input.SHA256 != ""
			fmt.Fprintln(delivery, input.Source, input.SHA256)
		}
	}
	for s := range c.review.Result.Sources {
		if !allFiles && kept != nil {
			fmt.Fprintln(delivery, kept[s].Contents)
		}
	}
	if kept != nil {
		copy(c.run.Delivery[:], delivery.Sum(nil))
	}
	return nil
}
