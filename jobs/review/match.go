package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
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

// AddingPass returns the edit that gives the job another pass.
func (r *Review) AddingPass(pass match.Pass) job.Edit {
	return job.AddPass(r.Result.Matching.Rules, r.Job.SourceNames(), pass)
}

// ProposeMatching is Propose for the roles and passes that --match would find.
// amounts are the answers to a match.UnsureError, if there was one.
func (r *Review) ProposeMatching(ctx context.Context, amounts []string, progress *table.Progress) (*Proposal, error) {
	if err := r.CheckMatchable(); err != nil {
		return nil, err
	}
	request := r.Request
	request.Overrides.Match = true
	request.Overrides.MatchAmounts = slices.Concat(request.Overrides.MatchAmounts, amounts)
	trial, err := reconcile.Open(ctx, request, progress)
	if err != nil {
		return nil, err
	}
	defer trial.Close()
	if !trial.Result.Matched() {
		return nil, errors.New("nothing was found to match these rows by")
	}
	edit := job.SetMatch(trial.Result.Matching.Rules, r.Job.SourceNames())
	if r.Result.KeyFound && trial.Result.Itemised() {
		edit = job.Together(edit, job.RemoveKey) // it was only a guess, which a new job would keep
	}
	request.Overrides.Match, request.Overrides.MatchAmounts = false, nil
	return r.propose(ctx, edit, request, progress)
}
