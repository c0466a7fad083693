package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// Entry is a run that is to be recorded.
type Entry struct {
	// Run is its summary. Recording gives it its number, and the names of its other parts.
	Run     *Run
	JobText []byte
	Result  *compare.Result
	Annex   compare.Annex
	Rulings []suppress.Ruling
	// Sources are the tables of the result's sources, or nil if their rows stayed in a database.
	Sources []*table.Table
	// Read are all the tables behind those, which must not change until their rows are stored.
	Read []*table.Table
}

// Record adds a run to the history, whole or not at all, and returns notes on the
// ages of its differences. Nothing else may use h meanwhile.
func (h *History) Record(ctx context.Context, e *Entry, progress *table.Progress) ([]note.Note, error) {
	if _, err := atomicfile.StateFolder(h.Job.Path); err != nil {
		return nil, err
	}
	ofAccess, err := h.restrict(ctx, e.Run.Date)
	if err != nil {
		return nil, err
	}
	var notes []note.Note
	err = h.store.Record(ctx, e.Run, func(w *store.Writer) (err error) {
		// Another run may have been recorded since the history was opened.
		earlier := &History{Job: h.Job, reader: w.Reader}
		if earlier.Runs, err = w.Runs(ctx); err != nil {
			return err
		}
		if notes, err = e.keepAges(ctx, w, earlier); err != nil {
			return err
		}
		return e.keep(ctx, w, progress)
	})
	if err != nil {
		return nil, err
	}
	h.Runs, err = h.reader.Runs(context.WithoutCancel(ctx))
	return append(notes, ofAccess...), err
}

// keep stores the snapshots, and then all that depends on them.
func (e *Entry) keep(ctx context.Context, w *store.Writer, progress *table.Progress) error {
	kept, err := e.keepSnapshots(ctx, w, progress)
	if err != nil {
		return err
	}
	e.Run.Delivery = deliveryOf(e.Run.Inputs, kept)
	if e.Run.Job, err = w.Blob(ctx, e.JobText); err != nil {
		return err
	}
	if e.Run.Result, err = w.Stream(ctx, func(w io.Writer) error { return e.Result.Encode(w, e.Annex) }); err != nil {
		return err
	}
	if e.Run.Rulings, err = w.Stream(ctx, e.writeRulings); err != nil {
		return err
	}
	e.Run.Scores, err = w.Value(ctx, scoresOf(e.Result, kept))
	return err
}

// keepSnapshots stores each source's rows, and returns nil if the comparison did
// not read them. Filled goes with the columns of the result.
func (e *Entry) keepSnapshots(ctx context.Context, w *store.Writer, progress *table.Progress) ([]store.Kept, error) {
	if e.Sources == nil {
		return nil, nil
	}
	kept := make([]store.Kept, len(e.Sources))
	err := parallel.Together(ctx, len(e.Sources), func(ctx context.Context, s int) (err error) {
		progress.Expect(e.Sources[s].Size())
		kept[s], err = keepSnapshot(ctx, w, e.Sources[s], e.Result, s, progress)
		e.Run.Sources[s].Snapshot = kept[s].Snapshot
		return err
	})
	for _, t := range e.Read {
		if changed := t.Verify(); changed != nil {
			return nil, changed
		}
	}
	return kept, err
}

func keepSnapshot(
	ctx context.Context,
	w *store.Writer,
	t *table.Table,
	result *compare.Result,
	source int,
	progress *table.Progress,
) (store.Kept, error) {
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

// deliveryOf names the bytes of some inputs. Where one is not a file, the rows stand for its bytes.
func deliveryOf(inputs []store.Input, kept []store.Kept) store.Hash {
	var delivery store.Hash
	if kept == nil {
		return delivery
	}
	sum := sha256.New()
	for _, input := range inputs {
		fmt.Fprintln(sum, input.Source, input.SHA256)
	}
	if slices.ContainsFunc(inputs, func(input store.Input) bool { return input.SHA256 == "" }) {
		for _, source := range kept {
			fmt.Fprintln(sum, source.Contents)
		}
	}
	copy(delivery[:], sum.Sum(nil))
	return delivery
}
