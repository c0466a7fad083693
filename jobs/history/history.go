// Package history stores and loads the runs of a job, and answers questions about them.
package history

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Run is the summary of a recorded run.
type Run = store.Run

// History is the runs that a job had when it was opened. Any goroutine may read it.
type History struct {
	Job *job.Job
	// Runs are by date, and those of one date in the order of recording.
	Runs []*Run

	store  *store.Store
	reader store.Reader
	index  *index
	// whole is set in a view of some of its runs.
	whole *History
	// lists are those that the next run is to keep.
	lists     audit.Texts
	listsDisk *scratch.Disk
}

// Open reads the list of a job's runs. A job that never ran has none, and that of one
// of many tables has that table's. Close it when done.
func Open(ctx context.Context, j *job.Job) (*History, error) {
	if j.Path == "" {
		return nil, errors.New("only a job has a history; save these files as one with tieout init")
	}
	s, err := store.Open(j.HistoryPath())
	if err != nil {
		return nil, err
	}
	h := &History{Job: j.Whole(), store: s, reader: s.Reader(), index: newIndex()}
	h.Runs, err = h.reader.Runs(ctx)
	if name := j.TableName(); name != "" && err == nil {
		h, err = h.Table(ctx, name)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	h.Job = j
	return h, nil
}

// Close releases the file. Results that were loaded from it stay usable.
func (h *History) Close() {
	h.store.Close()
	h.listsDisk.Close()
}

// Progress counts the work of long readings of the history.
func (h *History) Progress() *table.Progress { return &h.store.Progress }

// Size is the number of bytes that the history takes on disk.
func (h *History) Size() int64 { return h.store.Size() }

// Files returns the files that the recorded runs read, as far as damage lets that be known.
func (h *History) Files(ctx context.Context) (files []string) {
	read := map[store.Hash]bool{}
	for _, run := range h.Runs {
		for _, input := range run.Inputs {
			if input.IsFile() {
				files = append(files, input.Path)
			}
		}
		if ofMany(run) && !read[run.Tables.Files] {
			read[run.Tables.Files] = true
			var paths []string
			_ = h.reader.Value(ctx, run.Tables.Files, &paths) // tieout check tells of it
			files = append(files, paths...)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for i, path := range files {
		files[i] = h.Job.Beside(filepath.FromSlash(path))
	}
	return files
}

// Days returns the last run of each date, which stands for that day.
func (h *History) Days() []*Run {
	var days []*Run
	for i, run := range h.Runs {
		if i+1 == len(h.Runs) || !h.Runs[i+1].Date.Equal(run.Date) {
			days = append(days, run)
		}
	}
	return days
}

// On returns the last run of a date, or nil.
func (h *History) On(date time.Time) *Run {
	for _, run := range slices.Backward(h.Runs) {
		if run.Date.Equal(date) {
			return run
		}
	}
	return nil
}

// Before returns the last run of the last date before the given one, or nil.
func (h *History) Before(date time.Time) *Run {
	for _, run := range slices.Backward(h.Runs) {
		if run.Date.Before(date) {
			return run
		}
	}
	return nil
}

// Selector picks a run: by its number, or else the last of a date, or else the latest.
type Selector struct {
	Run  int
	Date time.Time
}

// Find returns the run that a selector picks.
func (h *History) Find(s Selector) (*Run, error) {
	if err := h.NeedRuns(); err != nil {
		return nil, err
	}
	switch {
	case s.Run != 0:
		if at := slices.IndexFunc(h.Runs, func(r *Run) bool { return r.ID == s.Run }); at >= 0 {
			return h.Runs[at], nil
		}
		return nil, fmt.Errorf("%s: there is no run %d; tieout history lists the runs", h.Job.Path, s.Run)
	case s.Date.IsZero():
		return h.Runs[len(h.Runs)-1], nil
	}
	if run := h.On(s.Date); run != nil {
		return run, nil
	}
	nearest := "the first is as of " + h.Runs[0].Day()
	if run := h.Before(s.Date); run != nil {
		nearest = "the last before it is as of " + run.Day()
	}
	return nil, fmt.Errorf("%s: no run is recorded as of %s; %s", h.Job.Path, s.Date.Format(time.DateOnly), nearest)
}

// NeedRuns fails if nothing is recorded.
func (h *History) NeedRuns() error {
	if len(h.Runs) == 0 {
		return fmt.Errorf("%s: no run is recorded; record one with tieout run", h.Job.Path)
	}
	return nil
}

// Period is a range of dates, with both its ends. A zero end is open.
type Period struct {
	From, To time.Time
}

// Has reports whether a date is in the period.
func (p Period) Has(date time.Time) bool {
	return !date.Before(p.From) && (p.To.IsZero() || !date.After(p.To))
}

// SourceNames returns the job's sources, and then any others that it once had.
func (h *History) SourceNames() []string {
	names := h.Job.SourceNames()
	for _, run := range h.Runs {
		for _, source := range run.Sources {
			if !slices.Contains(names, source.Name) {
				names = append(names, source.Name)
			}
		}
	}
	return names
}

// sourcesNamed returns the source with a name, or all of them if it is empty.
func (h *History) sourcesNamed(name string) ([]string, error) {
	switch names := h.SourceNames(); {
	case name == "":
		return names, nil
	case !slices.Contains(names, name):
		return nil, fmt.Errorf("%s: there is no source %s; %s", h.Job.Path, words.Quote(name), words.Suggest(name, names))
	}
	return []string{name}, nil
}

// JobText returns the job as it was in a run, without its secrets.
func (h *History) JobText(ctx context.Context, run *Run) ([]byte, error) {
	if run.Damage != nil {
		return nil, run.Damage
	}
	return h.reader.Blob(ctx, run.Job)
}

// Check reads the whole history, and returns what is wrong with it.
func (h *History) Check(ctx context.Context) ([]string, error) { return h.store.Check(ctx) }
