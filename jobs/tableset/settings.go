package tableset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// picksTables reports whether flags keep some tables out, which the job may have spoken of.
func picksTables(request reconcile.Request) bool {
	return slices.ContainsFunc(request.Overrides.Settings, func(s job.Setting) bool { return job.PicksTables(s.Name) })
}

// unused is a setting for many tables that applied to none.
type unused struct {
	optional.Attempt

	// table is the one that best shows why, and misspelt is set if that has a name very like it.
	table    string
	misspelt bool
}

func (u *unused) String() string {
	why := u.Miss
	if placed, ok := errors.AsType[*yamlfile.Error](why); ok {
		why = placed.Err // the label has the place
	}
	return fmt.Sprintf("%s applies to no table: in %s, for one, %v", u.Label, words.Quote(u.table), why)
}

// checkSettings refuses a setting for many tables that applied to none, since whoever gave it believes
// that it has. If the job's may be for a table that was not read, a warning says so instead.
func (s *Set) checkSettings() error {
	narrowed := picksTables(s.Request) || len(s.Request.Overrides.Columns) > 0
	failed := s.Err() != nil
	unread := len(s.Skipped) > 0
	for r := range s.Reviews() {
		unread = unread || len(r.Result.Columns) == 0
	}
	for _, u := range s.unused() {
		switch {
		case narrowed && !u.Flag:
		case failed, unread && !u.Flag && !u.misspelt:
			s.Notes = append(slices.Clip(s.Notes), note.Warn("unused-setting", "%s", u))
		default:
			return errors.New(u.String())
		}
	}
	return nil
}

func (s *Set) unused() []*unused {
	applied := map[string]bool{}
	for r := range s.Reviews() {
		for _, attempt := range r.Job.Optional.Attempts() {
			applied[attempt.Label] = applied[attempt.Label] || attempt.Miss == nil
		}
	}
	var all []*unused
	byLabel := map[string]*unused{}
	for r := range s.Reviews() {
		for _, attempt := range r.Job.Optional.Attempts() {
			if applied[attempt.Label] {
				continue
			}
			found := unused{attempt, r.Job.TableName(), optional.IsMisspelling(attempt.Miss)}
			switch best := byLabel[attempt.Label]; {
			case best == nil:
				byLabel[attempt.Label] = &found
				all = append(all, &found)
			case found.misspelt && !best.misspelt:
				*best = found
			}
		}
	}
	return all
}
