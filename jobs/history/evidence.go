package history

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// HoldLists has the next run keep the job's lists as they are now, when it starts, and not as they are when it ends.
func (h *History) HoldLists() (err error) {
	h.listsDisk.Close()
	h.listsDisk = yamllist.DiskFor(slices.Collect(maps.Values(audit.Paths(h.Job)))...)
	h.lists, err = audit.ReadTexts(h.Job, h.listsDisk)
	return err
}

func (h *History) keepLists(ctx context.Context, w *store.Writer, run *Run) (err error) {
	run.Lists = map[string]store.Hash{}
	for _, name := range slices.Sorted(maps.Keys(h.lists)) {
		if run.Lists[name], err = w.Blob(ctx, h.lists[name]); err != nil {
			return err
		}
	}
	return nil
}

// ListsOf returns the lists as a run had them. Runs of earlier releases have none.
func (h *History) ListsOf(ctx context.Context, run *Run) (_ audit.Texts, err error) {
	lists := audit.Texts{}
	for name, hash := range run.Lists {
		if lists[name], err = h.reader.Blob(ctx, hash); err != nil {
			return nil, inRun(run, err)
		}
	}
	return lists, nil
}

// JobOf returns the job as a run had it, which can read nothing, and the flags that the run was given.
func (h *History) JobOf(ctx context.Context, run *Run) (*job.Job, job.Overrides, error) {
	text, err := h.JobText(ctx, run)
	if err != nil {
		return nil, job.Overrides{}, inRun(run, err)
	}
	j, err := job.FromText(h.Job.Path, text)
	if err != nil {
		return nil, job.Overrides{}, inRun(run, err)
	}
	overrides, err := j.ParseArguments(run.Overrides)
	return j.Confined(), overrides, inRun(run, err)
}

// RowsAsCompared is Rows with all that decides how they compare with another source's.
func (h *History) RowsAsCompared(ctx context.Context, run *Run, source string) (compare.Source, error) {
	s, err := h.Snapshot(ctx, run, source)
	if err != nil {
		return compare.Source{}, err
	}
	t, err := s.Table(ctx)
	if err != nil {
		return compare.Source{}, inRun(run, err)
	}
	computed, err := h.reader.RestoreTraits(ctx, run.Source(source).Traits, t)
	if err != nil {
		_ = t.Close() // nothing was written
		return compare.Source{}, inRun(run, err)
	}
	return compare.Source{Name: source, Table: t, Computed: computed}, nil
}

// Stored reads the parts of the runs as they are stored.
func (h *History) Stored() store.Reader { return h.reader }

// Restore adds a run of another history, for a look at it. fill stores its blobs.
func (h *History) Restore(ctx context.Context, summary []byte, fill func(store.Sink) error) (err error) {
	if _, err := atomicfile.StateFolder(h.Job.Path); err != nil {
		return err
	}
	if err := h.store.Restore(ctx, summary, fill); err != nil {
		return err
	}
	h.Runs, err = h.reader.Runs(ctx)
	return err
}
