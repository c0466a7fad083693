package history

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/audit"
)

// restrict closes the history to those who cannot read what a run of a date copies into it.
func (h *History) restrict(ctx context.Context, date time.Time) ([]note.Note, error) {
	data := h.Job.DataFiles(date)
	files := slices.DeleteFunc(slices.Clone(data), isNoFile)
	if err := h.store.Restrict(ctx, append(audit.Files(h.Job), files...)); err != nil {
		return nil, err
	}
	if len(files) == len(data) {
		return nil, nil
	}
	// Nothing tells who may read a server's rows or a pipe's, so they are kept to the team.
	var notes []note.Note
	if err := h.store.KeepToGroup(); err != nil {
		notes = append(notes, note.Warn("history-readable",
			"every user can read the history, which holds rows of a database or a pipe (%v); its owner can run chmod o= on it",
			err))
	}
	return notes, nil
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}
