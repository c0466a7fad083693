package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// CheckMatchable fails unless rows can be matched and parted, after which the sources are compared again.
func (r *Review) CheckMatchable() error {
	if r.Request.Recorded != nil {
		return errors.New("a recorded run never changes; match the rows in the job itself")
	}
	if err := r.Job.Repeatable(); err != nil {
		return err
	}
	_, err := r.Taggable(nil)
	return err
}

func (r *Review) checkMatches(change matches.Change) error {
	if change.Len() == 0 {
		return nil
	}
	if _, err := matches.List.Preview(nil, matches.Change{Add: change.Add}); err != nil {
		return err
	}
	return r.CheckMatchable()
}

// rematched compares the sources again, once the list of matches has changed.
func (r *Review) rematched(ctx context.Context, progress *table.Progress) (*reconcile.Comparison, error) {
	c, err := r.Session.Compare(ctx, r.Request, progress)
	if err != nil {
		return nil, fmt.Errorf("%s is saved, but the sources could not be compared again: %w", r.Job.MatchesPath(), err)
	}
	return c, nil
}
