package review

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Aligned reads the sources again, and returns a result with a record of every row.
func (r *Review) Aligned(ctx context.Context, progress *table.Progress) (*compare.Result, error) {
	if err := r.Repeatable(); err != nil {
		return nil, err
	}
	feeds := feeds.Open(r.Job, r.AsOf, progress)
	defer feeds.Close()
	return feeds.Align(ctx)
}

// EditBeside makes an edit of some other file of the job, such as its choices for
// the golden record, and puts it among those that Undo takes back.
func (r *Review) EditBeside(what string, edit func(*job.Job) (undo func() error, err error)) (next *Review, err error) {
	edited := *r
	if r.Job.Path == "" {
		if edited.Job, err = r.Job.SaveOrJoin(r.Result); err != nil {
			return nil, err
		}
	}
	edited.undo = &step{what: what, before: r.undo}
	edited.undo.beside, err = edit(edited.Job)
	return &edited, err
}

func (r *Review) undoBeside() (*Review, error) {
	next := *r
	return &next, r.undo.beside()
}
