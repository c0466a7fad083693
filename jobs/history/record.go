package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// Entry is a run, or one of its many tables, that is to be recorded.
type Entry struct {
	// Run is its summary. Recording gives it its number, and the names of its other parts.
	Run     *Run
	Result  *compare.Result
	Annex   compare.Annex
	Rulings *suppress.Rulings
	// Brought and Forward are the open items that it started with and hands on. Either may be nil.
	Brought, Forward *compare.Carried
	// Sources are those of the result, or nil if their rows stayed in a database.
	Sources []compare.Source
	// Read are all the tables behind those, which must not change until their rows are stored.
	Read []*table.Table

	// kept goes with the sources once their rows are stored. Filled goes with the columns of the result.
	kept []store.Kept
}

// FileInput returns a file of a source as a run records it, but for its hash.
func FileInput(j *job.Job, source, path string, info fs.FileInfo) store.Input {
	return store.Input{Source: source, Path: j.Relative(path), Size: info.Size(), Modified: info.ModTime().UTC()}
}

// Record adds a run to the history, whole or not at all, and returns notes on the
// ages of its differences. Nothing else may use h meanwhile.
func (h *History) Record(ctx context.Context, e *Entry, jobText []byte, progress *table.Progress) ([]note.Note, error) {
	notes, err := h.record(ctx, e.Run, jobText, func(w *store.Writer, earlier *History) ([]note.Note, error) {
		// The result takes one core only, so it is stored beside the rows.
		err := parallel.Together(ctx, 2, func(ctx context.Context, task int) error {
			if task == 0 {
				return e.keepSnapshots(ctx, w, progress)
			}
			return e.keepResult(ctx, w)
		})
		if err != nil {
			return nil, err
		}
		var ages ageing
		err = e.keepRest(ctx, w, earlier, &ages)
		return ages.notes(startAgain), err
	})
	return append(notes, h.carryNotes(ctx, e)...), err
}

// record adds a run whose other parts fill stores.
func (h *History) record(
	ctx context.Context,
	run *Run,
	jobText []byte,
	fill func(w *store.Writer, earlier *History) ([]note.Note, error),
) ([]note.Note, error) {
	if _, err := atomicfile.StateFolder(h.Job.Path); err != nil {
		return nil, err
	}
	ofAccess, err := h.restrict(ctx, run.Date)
	if err != nil {
		return nil, err
	}
	var notes []note.Note
	err = h.store.Record(ctx, run, func(w *store.Writer) (err error) {
		if err := audit.CatchUp(ctx, w.LogWriter(), h.Job); err != nil {
			return err
		}
		// Another run may have been recorded since the history was opened.
		earlier := &History{Job: h.Job, reader: w.Reader, index: newIndex()}
		if earlier.Runs, err = w.Runs(ctx); err != nil {
			return err
		}
		if run.Job, err = w.Blob(ctx, jobText); err != nil {
			return err
		}
		if err := h.keepLists(ctx, w, run); err != nil {
			return err
		}
		run.Stylesheets = h.Job.Stylesheets()
		notes, err = fill(w, earlier)
		notes = append(notes, earlier.staleNotes(run)...)
		return err
	})
	if err != nil {
		return nil, err
	}
	h.Runs, err = h.reader.Runs(context.WithoutCancel(ctx))
	return append(notes, ofAccess...), err
}

// keepResult stores the differences, if there is a result, and their rulings.
func (e *Entry) keepResult(ctx context.Context, w *store.Writer) (err error) {
	if e.Result == nil {
		return nil
	}
	if e.Run.Result, err = w.Stream(ctx, func(w io.Writer) error { return e.Result.Encode(w, e.Annex) }); err != nil {
		return err
	}
	e.Run.Rulings, err = w.Stream(ctx, e.writeRulings)
	return err
}

// keepRest stores all but the rows and the result, which are stored first.
func (e *Entry) keepRest(ctx context.Context, w *store.Writer, earlier *History, all *ageing) (err error) {
	if err := e.keepAges(ctx, w, earlier, all); err != nil || e.Result == nil {
		return err
	}
	e.Run.Delivery = deliveryOf(e.Run.Inputs, e.kept)
	if err := e.keepCarried(ctx, w); err != nil {
		return err
	}
	e.Run.Scores, err = w.Value(ctx, scoresOf(e.Result, e.kept))
	return err
}

// keepSnapshots stores each source's rows, if the comparison read them, and lets go of the tables.
func (e *Entry) keepSnapshots(ctx context.Context, sink store.Sink, progress *table.Progress) error {
	tables, read := e.Sources, e.Read
	e.Sources, e.Read = nil, nil
	if tables == nil {
		return nil
	}
	e.kept = make([]store.Kept, len(tables))
	err := parallel.Together(ctx, len(tables), func(ctx context.Context, s int) (err error) {
		progress.Expect(tables[s].Table.Size())
		e.kept[s], err = keepSnapshot(ctx, sink, tables[s], e.Result, s, progress)
		e.Run.Sources[s].Snapshot = e.kept[s].Snapshot
		e.Run.Sources[s].Contents = e.kept[s].Contents
		if err != nil {
			return err
		}
		e.Run.Sources[s].Traits, err = store.KeepTraits(ctx, sink, tables[s].Table, tables[s].Computed)
		return err
	})
	for _, t := range read {
		if changed := t.Verify(); changed != nil {
			return changed
		}
	}
	return err
}

func keepSnapshot(
	ctx context.Context,
	sink store.Sink,
	rows compare.Source,
	result *compare.Result,
	source int,
	progress *table.Progress,
) (store.Kept, error) {
	columns := table.MatchNames(result.ColumnNames(), table.DistinctNames(rows.Table.Names()))
	readings := make([]table.Reading, len(columns))
	for own, column := range columns {
		if column >= 0 {
			readings[own] = result.Reading(source, column)
		}
	}
	var key []int
	for _, column := range result.Key[:len(result.AlignedOn())] {
		if own := slices.Index(columns, column); own >= 0 {
			key = append(key, own)
		}
	}
	kept, err := store.KeepRows(ctx, sink, rows.Table, readings, key, progress)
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
