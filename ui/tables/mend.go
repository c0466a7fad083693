package tables

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/columns"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/start"
)

// mend asks what a table that failed leaves open. If nothing would help, it shows the error.
func (s *Screen) mend(r row) {
	if asked := s.ask(r.Table); asked {
		return
	}
	request := s.set.RequestOf(r.Table)
	session := s.set.Session
	s.host.Await("Reading "+r.Name, func(ctx context.Context, progress *table.Progress) (func(), error) {
		if u := session.Unmapped(ctx, request, r.Err, progress); u != nil {
			return func() { s.offerMapping(r.Name, u) }, nil
		}
		return func() { s.read(r) }, ctx.Err()
	})
}

// ask has the analyst settle why a table failed, and reports whether they can.
func (s *Screen) ask(t *tableset.Table) bool {
	request := s.set.RequestOf(t)
	given := len(request.Overrides.Settings)
	return start.Ask(s.host, request, t.Err, func(answered reconcile.Request) {
		s.saveAnswers(t.Name, answered.Overrides.Settings[given:])
	})
}

// saveAnswers writes some settings of one source for a table.
func (s *Screen) saveAnswers(name string, answers []job.Setting) {
	if len(answers) == 0 {
		return
	}
	values := job.Values{}
	for _, answer := range answers {
		values[answer.Name] = append(values[answer.Name], answer.Value)
	}
	what := words.List(slices.Sorted(maps.Keys(values)))
	s.saveMend(name, what, job.SetReading([]string{answers[0].Source}, values), func() {})
}

func (s *Screen) offerMapping(name string, u *review.Unmapped) {
	mapper := columns.NewMapper(s.host, u)
	mapper.Chosen = func(renames [][]mapping.Match) { s.saveMend(name, "mapping", u.Renaming(renames), mapper.Close) }
	mapper.Cancelled = func() {}
	s.host.Open(mapper)
}

// saveMend writes an edit for a table, and goes into it if it can then be compared, or asks what is still open.
func (s *Screen) saveMend(name, what string, edit job.Edit, saved func()) {
	if !screen.SetRevisable(s.host, s.set) {
		return
	}
	what += " of " + words.Quote(name)
	revision := &screen.Revision{
		What:   what,
		Did:    "Saved the " + what,
		Edit:   job.InTables([]string{name}, edit),
		Tables: []string{name},
		Then: func() {
			saved()
			switch t := s.set.Named(name); {
			case t.Review != nil:
				s.host.Enter(name)
			case screen.SpellingQuestion(t.Err) != nil:
				s.ask(t)
			}
		},
	}
	revision.Save(s.host)
}
