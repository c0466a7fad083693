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

// among says so of some tables.
func (u *unused) among(tables string) string {
	why := u.Miss
	if placed, ok := errors.AsType[*yamlfile.Error](why); ok {
		why = placed.Err // the label has the place
	}
	return fmt.Sprintf("%s applies to no %s: in %s, for one, %v", u.Label, tables, words.Quote(u.table), why)
}

// tried is what is known of the settings of many tables, once those have been read.
type tried struct {
	request reconcile.Request
	// jobs are those of the tables that have a result.
	jobs []*job.Job
	// failed is set if some table has none, and unread if one was skipped or has no columns.
	failed, unread bool
}

func (s *Set) checkSettings() error {
	t := tried{request: s.Request, failed: s.Err() != nil, unread: len(s.Skipped) > 0}
	for r := range s.Reviews() {
		t.jobs = append(t.jobs, r.Job)
		t.unread = t.unread || len(r.Result.Columns) == 0
	}
	warnings, err := t.check()
	s.Notes = slices.Concat(s.Notes, warnings)
	return err
}

// check refuses a setting for many tables that applied to none, since whoever gave it believes
// that it has. If the job's may be for a table that was not read, a warning says so instead.
func (t *tried) check() (warnings []note.Note, err error) {
	narrowed := picksTables(t.request) || len(t.request.Overrides.Columns) > 0
	for _, u := range t.unused() {
		switch {
		case narrowed && !u.Flag:
		case t.failed, t.unread && !u.Flag && !u.misspelt:
			warnings = append(warnings, note.Warn("unused-setting", "%s", u.among("table that was compared")))
		default:
			return nil, errors.New(u.among("table"))
		}
	}
	return warnings, nil
}

func (t *tried) unused() []*unused {
	applied := map[string]bool{}
	for _, j := range t.jobs {
		for _, attempt := range j.Optional.Attempts() {
			applied[attempt.Label] = applied[attempt.Label] || attempt.Miss == nil
		}
	}
	var all []*unused
	byLabel := map[string]*unused{}
	for _, j := range t.jobs {
		for _, attempt := range j.Optional.Attempts() {
			if applied[attempt.Label] {
				continue
			}
			found := unused{attempt, j.TableName(), optional.IsMisspelling(attempt.Miss)}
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
