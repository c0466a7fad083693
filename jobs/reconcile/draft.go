package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Draft returns what is to be saved with files that have no job yet.
func (c *Comparison) Draft() job.Draft {
	if c.Job.Pair != nil {
		return job.Draft{Tables: []job.TableDraft{c.TableDraft()}}
	}
	draft := job.Draft{Key: c.Result.KeyNames(), Match: c.foundRules(), Renames: c.Renames, Checks: c.proposals}
	if c.Result.Itemised() {
		draft.Key = c.Job.Compare.Key
	}
	return draft
}

// matchesItems reports whether the sources are matched by amounts as they are. Their columns
// then keep their names, since a bank's and a ledger's are not the same ones.
func (c *Comparison) matchesItems(ctx context.Context, f *feeds.Feeds) bool {
	if !c.Job.Compare.Match.On() {
		return false
	}
	result, _, err := f.Compare(ctx, c.Request.KeepRows)
	if err != nil {
		return false // a new name may mend it, or else it shows again
	}
	defer result.Close()
	return result.Matching != nil && result.Matching.Rules.ByAmount()
}

// foundRules returns the roles and passes that were found for matching, if any were.
func (c *Comparison) foundRules() *match.Rules {
	if m := c.Result.Matching; m != nil && m.Inferred {
		return m.Rules
	}
	return nil
}

// TableDraft is the part of the draft that is about the comparison's table, which is one of many.
func (c *Comparison) TableDraft() job.TableDraft {
	draft := job.TableDraft{Name: c.Job.TableName(), Sources: c.Job.SourceNames()}
	draft.Renames, draft.Checks = c.Renames, c.proposals
	draft.Match = c.foundRules()
	// A declared key lasts by itself, and with no rows there was nothing to find one by.
	if r := c.Result; r.KeyFound && !r.KeyDeclared && !r.Empty() {
		draft.Key = r.KeyNames()
	}
	for _, setting := range c.Request.Overrides.Settings {
		if setting.Table == draft.Name {
			draft.Answers = append(draft.Answers, setting)
		}
	}
	return draft
}

// Saved saves the files as a job, unless they have one, and returns the same
// comparison under that job. Closing either closes both.
func (c *Comparison) Saved(draft job.Draft) (*Comparison, error) {
	if c.Job.Path != "" {
		return c, nil
	}
	j, err := c.Job.SaveOrJoin(draft)
	if err != nil {
		return nil, err
	}
	return c.Under(j)
}

// Under returns the same comparison under the job that its files were just saved as. Closing either closes both.
func (c *Comparison) Under(j *job.Job) (_ *Comparison, err error) {
	saved := *c
	saved.Request = c.Request.Under(j)
	saved.Departure = Departure{}
	saved.Job, err = saved.Request.Effective()
	return &saved, err
}

// SharedColumns returns, by source, the columns that another source has too or
// that are ignored, and counts the rest.
func (c *Comparison) SharedColumns() (shared [][]string, others int) {
	shared = make([][]string, len(c.Result.Sources))
	for _, column := range c.Result.Columns {
		if column.In.Len() == 1 && column.Role == compare.Compared {
			others++
			continue
		}
		if column.Item {
			continue
		}
		for source := range column.In.All() {
			shared[source] = append(shared[source], column.Name)
		}
	}
	return shared, others
}

func (c *Comparison) renameNotes() []note.Note {
	var notes []note.Note
	for s, matches := range c.Renames {
		name := c.Job.Sources[s].Name
		tell := func(cause note.Cause, format string, some []mapping.Match) {
			if len(some) > 0 {
				count := words.Count(len(some), "column")
				n := note.Warn(cause, format, name, count, words.Quote(some[0].From), words.Quote(some[0].To))
				notes = append(notes, n.About(name))
			}
		}
		strong, weak := mapping.ByStrength(matches)
		tell("renamed-columns", "%s: renamed %s, such as %s to %s; check the job, which gives the evidence", strong)
		tell("guessed-columns", "%s: did not rename %s with weaker evidence, such as %s to %s; "+
			"the job has a comment on each", weak)
	}
	return notes
}

// withGuesses adds the matches that were too weak to be made to an error that they might have spared.
func (c *Comparison) withGuesses(err error) error {
	var guesses []string
	_, weak := mapping.ByStrength(slices.Concat(c.Renames...))
	for _, m := range weak {
		guesses = append(guesses, words.Quote(m.From)+" may be "+words.Quote(m.To)+" ("+m.Evidence()+")")
	}
	if len(guesses) == 0 || !errors.As(err, new(compare.ColumnError)) {
		return err
	}
	return fmt.Errorf("%w. The evidence is too weak to rename more, but %s", err, words.List(guesses))
}
