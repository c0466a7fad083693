package audit

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// keepRecord renews the history's own copy of the file that has the approved job.
func (b *book) keepRecord(now *job.Job) error {
	text, err := now.Record()
	if err != nil || b.log == nil {
		return err
	}
	_, changed, err := b.since(store.RecordFile, text)
	if changed && err == nil {
		_, err = b.log.See(b.ctx, store.RecordFile, text)
	}
	return err
}

// Hold returns a job as it is in force. If both files that had it as it was approved are gone, the
// history's copy takes their place, so removing them loosens nothing.
func Hold(ctx context.Context, j *job.Job) (*job.Job, error) {
	if j.Path == "" || j.HasRecord() {
		return j, nil
	}
	s, err := store.Open(j.HistoryPath())
	if err != nil {
		return nil, err
	}
	defer s.Close()
	restored, err := restoreRecord(ctx, s.Reader(), j)
	if !restored || err != nil {
		return j, err
	}
	return job.Load(j.Path)
}

// Load is job.Load, and then Hold.
func Load(ctx context.Context, path string) (*job.Job, error) {
	j, err := job.Load(path)
	if err != nil {
		return nil, err
	}
	return Hold(ctx, j)
}

// restoreRecord is Hold for a job that was opened before the files went.
func (b *book) restoreRecord() error {
	now, err := job.LoadToDecide(b.job.Path)
	if err != nil || now.HasRecord() {
		return nil //nolint:nilerr // a job that cannot be read has no effect
	}
	_, err = restoreRecord(b.ctx, b.seen, now)
	return err
}

func restoreRecord(ctx context.Context, seen store.Reader, j *job.Job) (restored bool, _ error) {
	text, _ := seen.Seen(ctx, store.RecordFile) // whatever needs a history that cannot be read says so
	if len(text) == 0 {
		return false, nil
	}
	if err := j.RestoreRecord(text); err != nil {
		return false, fmt.Errorf("%s is gone, and cannot be brought back from the history: %w", j.ApprovedPath(), err)
	}
	return true, nil
}
