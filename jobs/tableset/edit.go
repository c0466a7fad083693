package tableset

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// step is an edit that can be undone, with those before it.
type step struct {
	review.Reversal
	// tables are those that an edit of the job was for, or nil for all.
	tables []string
	before *step
}

// Draft returns what is to be saved with sources that have no job yet.
func (s *Set) Draft() job.Draft {
	if r := s.One(); r != nil {
		return r.Draft()
	}
	draft := job.Draft{Tables: []job.TableDraft{}}
	for r := range s.Reviews() {
		draft.Tables = append(draft.Tables, r.TableDraft())
	}
	return draft
}

// With returns the set of many tables after one table's review was edited. From then on
// it is for the set to undo that.
func (s *Set) With(r *review.Review) (*Set, error) {
	name := r.Job.TableName()
	old, err := s.Table(name)
	if err != nil {
		return nil, err
	}
	next, err := s.under(r.Request.Job)
	if err != nil {
		return nil, err
	}
	next = next.relaid(r.Listed)
	edited := *old
	edited.Review = r
	next.Tables[slices.Index(s.Tables, old)] = &edited
	if reversal, ok := r.ReversalTo(old.Review); ok {
		next.undo = &step{Reversal: reversal, tables: []string{name}, before: s.undo}
	}
	return next, nil
}

// Commit writes a change of the suppressions, signed by the session's author. Of many tables,
// its entries must name theirs. The first edit of sources that have no job saves one for them.
func (s *Set) Commit(what string, change suppress.Change) (*Set, error) {
	edit := review.Edit{What: what, Suppressions: change}
	if r := s.One(); r != nil {
		next, err := r.Commit(edit)
		if err != nil {
			return nil, err
		}
		return Of(next), nil
	}
	// An edit that is not sound must not leave a new job behind.
	if _, err := suppress.List.Preview(nil, suppress.Change{Add: change.Add}); err != nil {
		return nil, err
	}
	saved, err := s.saved()
	if err != nil {
		return nil, err
	}
	entries, reverse, err := review.Write(saved.Job, s.Listed.All(), edit, s.Session.Signature())
	if err != nil {
		return nil, err
	}
	next := saved.relaid(suppress.IndexTables(entries))
	next.undo = &step{Reversal: review.Reversal{Edit: reverse}, before: s.undo}
	return next, nil
}

// Undo takes back the last edit of many tables, and says which that was.
func (s *Set) Undo(ctx context.Context, progress *table.Progress) (*Set, string, error) {
	if s.undo == nil {
		return nil, "", review.ErrNothingToUndo
	}
	next, err := s.reverse(ctx, s.undo, progress)
	if err != nil {
		return nil, "", err
	}
	next.undo = s.undo.before
	return next, s.undo.What, nil
}

func (s *Set) reverse(ctx context.Context, last *step, progress *table.Progress) (*Set, error) {
	if last.Revision == nil {
		// What comes back keeps the signature that it had, even if that was none.
		entries, _, err := review.Write(s.Job, s.Listed.All(), last.Edit, yamllist.Signature{})
		if err != nil {
			return nil, err
		}
		return s.relaid(suppress.IndexTables(entries)), nil
	}
	p, err := s.try(ctx, last.Revision.Reversed(), last.tables, progress)
	if err != nil {
		return nil, err
	}
	return p.After, p.revision.Commit()
}

func (s *Set) saved() (*Set, error) {
	if s.Job.Path != "" {
		return s, nil
	}
	j, err := s.Job.SaveOrJoin(s.Draft())
	if err != nil {
		return nil, err
	}
	return s.under(j)
}

// under returns a copy of the set for a later version of its job. The tables keep their results.
func (s *Set) under(j *job.Job) (next *Set, err error) {
	next = new(*s)
	next.Request = s.Request.Under(j)
	if next.Job, err = next.Request.Effective(); err != nil {
		return nil, err
	}
	firstSaved := s.Job.Path == "" && j.Path != ""
	next.Tables = s.changed(func(r *review.Review) *review.Review {
		if !firstSaved || err != nil {
			return r
		}
		moved := *r
		moved.Comparison, err = r.Comparison.Under(j)
		return &moved
	})
	return next, err
}

// relaid returns a copy of the set under another list of suppressions.
func (s *Set) relaid(list *suppress.ByTable) *Set {
	next := *s
	next.Listed = list
	next.Tables = s.changed(func(r *review.Review) *review.Review { return r.Relaid(list) })
	return &next
}

// changed returns copies of the tables, with what change makes of their reviews.
func (s *Set) changed(change func(*review.Review) *review.Review) []*Table {
	tables := make([]*Table, len(s.Tables))
	for i, t := range s.Tables {
		tables[i] = new(*t)
		if t.Review != nil {
			tables[i].Review = change(t.Review)
		}
	}
	return tables
}
