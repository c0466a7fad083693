package tableset

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// picksTables reports whether flags keep some tables out, which the job may have spoken of.
func picksTables(request reconcile.Request) bool {
	return slices.ContainsFunc(request.Overrides.Settings, func(s job.Setting) bool { return job.PicksTables(s.Name) })
}

// checkJob sets the job against the tables that were found. One that it names and no
// source has is missing from them all, unless that looks like a misspelling.
func (p *Plan) checkJob() error {
	if picksTables(p.Request) {
		return nil
	}
	names := slices.Clone(p.Skipped)
	for _, pair := range p.Pairs {
		names = append(names, pair.Name)
	}
	strays, unnamed := p.Job.Strays(names)
	for _, stray := range strays {
		if stray.Skips && stray.Glob {
			continue // it is for tables that come and go
		}
		fault := fmt.Sprintf("%s: %s under per_table fits no table", stray.Place, words.Quote(stray.Name))
		nearest, misspelt := words.Misspelt(stray.Name, unnamed)
		switch {
		case misspelt:
			return fmt.Errorf("%s; did you mean %s? If it is gone for good, remove it", fault, words.Quote(nearest))
		case stray.Glob:
			return fmt.Errorf("%s; correct it or remove it, since there are only %s", fault, words.QuoteAll(names))
		case stray.Skips:
			p.Notes = append(p.Notes, note.Inform("stray-name", "%s, so there is nothing to skip", fault))
		default:
			p.Notes = append(p.Notes, note.Warn("stray-name", "%s; if it is gone for good, remove it", fault))
			p.Pairs = append(p.Pairs, &job.Pair{Name: stray.Name})
		}
	}
	slices.SortFunc(p.Pairs, func(a, b *job.Pair) int { return ByName(a.Name, b.Name) })
	return nil
}

// unused is a setting for many tables that applied to none.
type unused struct {
	optional.Attempt

	// table is the one that best shows why, and misspelt is set if that has a name very like it.
	table    string
	misspelt bool
}

func (u *unused) String() string {
	return fmt.Sprintf("%s applies to no table: in %s, for one, %v", u.Label, words.Quote(u.table), u.Miss)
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
			return fmt.Errorf("%s", u)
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
