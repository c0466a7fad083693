package tableset

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
)

// FailsAgain compares only the tables that failed in a run, and records nothing. It
// returns an error unless one of them now has a result, or is no longer to be compared.
func FailsAgain(ctx context.Context, session *review.Session, request reconcile.Request, run *history.Run) error {
	failed, err := failedIn(ctx, request, run)
	if err != nil {
		return err
	}
	plan, err := Find(ctx, request)
	if err != nil {
		return err
	}
	defer plan.Close()
	s, err := plan.Pending(session)
	if err != nil {
		return err
	}
	tried := slices.DeleteFunc(slices.Clone(s.Tables), func(t *Table) bool { return !failed[t.Name] })
	if len(tried) == 0 || len(tried) < len(failed) {
		return nil
	}
	if err := s.compare(ctx, tried, reconcile.Shared{Shelf: plan.shelf}, nil, nil); err != nil {
		return err
	}
	if slices.ContainsFunc(tried, func(t *Table) bool { return t.Err == nil }) {
		return nil
	}
	return fmt.Errorf("%w. In %s: %w", s.Err(), words.Quote(tried[0].Name), tried[0].Err)
}

// failedIn returns the names of the tables that have no result in a run.
func failedIn(ctx context.Context, request reconcile.Request, run *history.Run) (map[string]bool, error) {
	h, err := history.Open(ctx, request.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	tables, err := h.TablesOf(ctx, run)
	failed := map[string]bool{}
	for _, t := range tables {
		if t.Error != "" {
			failed[t.Table] = true
		}
	}
	return failed, err
}
