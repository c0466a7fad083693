package history

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Batch is a run of many tables that is to be recorded. Close it when done.
type Batch struct {
	// Run is the summary of the whole, with its Tables.
	Run     *Run
	JobText []byte
	// Tables have had their rows packed. One that failed has only its summary.
	Tables  []*Entry
	Inputs  []store.Input
	Skipped []string
	Notes   []note.Note

	stage store.Stage
}

// Pack takes the rows of a table, so that its sources can be closed. Any goroutine may call it.
func (b *Batch) Pack(ctx context.Context, e *Entry, progress *table.Progress) error {
	return e.keepSnapshots(ctx, &b.stage, progress)
}

// Close releases the rows.
func (b *Batch) Close() { b.stage.Close() }

// RecordTables is Record for many tables.
func (h *History) RecordTables(ctx context.Context, b *Batch) ([]note.Note, error) {
	notes, err := h.record(ctx, b.Run, b.JobText, func(w *store.Writer, earlier *History) ([]note.Note, error) {
		if err := w.Adopt(ctx, &b.stage); err != nil {
			return nil, err
		}
		var ages ageing
		summaries := make([]*Run, len(b.Tables))
		for i, e := range b.Tables {
			e.Run.ID, e.Run.Job = b.Run.ID, b.Run.Job
			summaries[i] = e.Run
			if err := earlier.carryUsual(ctx, e.Run); err != nil {
				return nil, err
			}
			if err := e.keepResult(ctx, w); err != nil {
				return nil, err
			}
			if err := e.keepRest(ctx, w, earlier, &ages); err != nil {
				return nil, err
			}
		}
		b.Run.Delivery = deliveryOfTables(summaries)
		for i, source := range b.Run.Sources {
			b.Run.Sources[i].Contents = contentsOfTables(summaries, source.Name)
		}
		return ages.notes(startAgain), w.Tables(ctx, b.Run.Tables, summaries, b.Inputs, b.annex())
	})
	return append(notes, h.carryNotes(ctx, b.Tables...)...), err
}

func (b *Batch) annex() store.Annex {
	annex := store.Annex{Skipped: b.Skipped}
	for _, n := range b.Notes {
		stored := store.Note{Severity: n.Severity, Cause: n.Cause, Source: n.Source, Place: n.Place, Text: n.Text}
		annex.Notes = append(annex.Notes, stored)
	}
	return annex
}

// deliveryOfTables names the bytes of all that was compared, so one table that moves shows the feeds to be alive.
func deliveryOfTables(tables []*Run) store.Hash {
	var delivery store.Hash
	sum := sha256.New()
	for _, t := range tables {
		switch {
		case t.Sources == nil: // it was not read
		case t.Delivery == store.Hash{}:
			return delivery
		default:
			fmt.Fprintln(sum, table.FoldName(t.Table), t.Delivery)
		}
	}
	copy(delivery[:], sum.Sum(nil))
	return delivery
}
