package history

import (
	"context"

	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/store"
)

// LogEntry is one thing that was done to a job.
type LogEntry = store.LogEntry

// Log returns the entries of the job's log, oldest first. One that is not as it was written has Damage.
func (h *History) Log(ctx context.Context) ([]*LogEntry, error) { return h.reader.Log(ctx) }

// LogBody reads the body that an entry was appended with.
func (h *History) LogBody(ctx context.Context, e *LogEntry, into any) error {
	return h.reader.LogBody(ctx, e, into)
}

// CheckLog reads the whole log, and returns its entries and what is wrong with it.
func (h *History) CheckLog(ctx context.Context) ([]*LogEntry, []error, error) {
	return h.store.CheckLog(ctx)
}

// Append adds an entry to the log, with a body unless that is nil.
func (h *History) Append(ctx context.Context, e *LogEntry, body any) error {
	return h.WriteLog(ctx, func(w *store.LogWriter) error { return w.Append(ctx, e, body) })
}

// WriteLog enters any edits by hand and adds all that write appends, or nothing if it fails. Meanwhile
// nobody else can write to the history, and it must be read through the writer alone.
func (h *History) WriteLog(ctx context.Context, write func(*store.LogWriter) error) error {
	return audit.WriteLog(ctx, h.store, h.Job, write)
}
