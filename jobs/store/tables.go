package store

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
)

// Tables is what the summary of a run has of its many tables. It is small however
// many they are, since every summary is read to list the runs.
type Tables struct {
	Count int
	// Open counts those that left something open, and FirstOpen names the worst few.
	Open      int
	FirstOpen []string `json:",omitempty"`

	// Names holds a list of their names, and Pages one of the blobs that hold their own summaries, in that order.
	Names, Pages Hash
	// Inputs holds those of the whole run, and Files just the paths of its files, which seldom change.
	Inputs, Files Hash
	Annex         Hash
}

// Annex is what a run of many tables holds besides them.
type Annex struct {
	Skipped []string `json:",omitempty"`
	Notes   []Note   `json:",omitempty"`
}

// Note is the stored form of a note.
type Note struct {
	Severity      note.Severity
	Cause         note.Cause
	Source, Place string `json:",omitempty"`
	Text          string
}

// PageTables is how many summaries share a blob. One table's past takes a page of each run.
const PageTables = 32

// Tables stores the summaries of a run's tables, and the rest that belongs to the whole.
func (w *Writer) Tables(ctx context.Context, into *Tables, tables []*Run, inputs []Input, annex Annex) (err error) {
	var names, files []string
	var pages []Hash
	for page := range slices.Chunk(tables, PageTables) {
		hash, err := w.Value(ctx, page)
		if err != nil {
			return err
		}
		pages = append(pages, hash)
		for _, t := range page {
			names = append(names, t.Table)
		}
	}
	for _, input := range inputs {
		if input.IsFile() {
			files = append(files, input.Path)
		}
	}
	into.Count = len(tables)
	for _, part := range []struct {
		hash  *Hash
		value any
	}{
		{&into.Names, names},
		{&into.Pages, pages},
		{&into.Inputs, inputs},
		{&into.Files, files},
		{&into.Annex, annex},
	} {
		if *part.hash, err = w.Value(ctx, part.value); err != nil {
			return err
		}
	}
	return nil
}
