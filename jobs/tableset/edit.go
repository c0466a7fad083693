package tableset

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// step takes back an edit.
type step struct {
	review.Reversal
	// reach is set for an edit of the job, or of one table.
	reach reach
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

// RequestOf returns the request that compares one of the tables.
func (s *Set) RequestOf(t *Table) reconcile.Request {
	request := s.Request
	request.Pair = t.pair
	request.Notes = nil // they are the whole's
	return request
}

// Editable returns the review of one of many tables, or nil if there is none of just
// that name. If an edit of it is the first, the job is saved with the keys of all.
func (s *Set) Editable(name string) *review.Review {
	t := s.Named(name)
	if t == nil || t.Review == nil {
		return nil
	}
	if s.Job.Path != "" {
		return t.Review
	}
	r := *t.Review
	r.WholeDraft = new(s.Draft())
	return &r
}

// With returns the set of many tables after one table's review was edited. From then on
// it is for the set to undo that.
func (s *Set) With(r *review.Review) (next *Set, err error) {
	name := r.Job.TableName()
	old := s.Named(name)
	if old == nil || old.Review == nil {
		return nil, fmt.Errorf("the table %s is no longer compared", words.Quote(name))
	}
	next = s
	// Otherwise the table's job may be older than the set's, by edits for other tables.
	if r.Request.Job != old.Review.Request.Job {
		if next, err = s.under(r.Request.Job); err != nil {
			return nil, err
		}
	}
	next = next.Relaid(r.Listed)
	next.Named(name).Review = r
	if reversal, ok := r.ReversalTo(old.Review); ok {
		reversal.What += " in " + name
		next.trail = s.trail.After(step{reversal, reach{tables: []string{name}}})
	}
	return next, nil
}

// CommitIn writes an edit of one table, which has a review, and no name unless it is one of many.
func (s *Set) CommitIn(ctx context.Context, name string, edit review.Edit, progress *table.Progress) (*Set, error) {
	r := s.One()
	if r == nil {
		r = s.Editable(name)
	}
	next, err := r.CommitContext(ctx, edit, progress)
	switch {
	case err != nil:
		return nil, err
	case s.One() != nil:
		return Of(next), nil
	}
	return s.With(next)
}

// TagMissing explains that some sources lack the named tables.
func (s *Set) TagMissing(names []string, tag review.Tag) (*Set, error) {
	var all suppress.Change
	for _, name := range names {
		change, err := s.Named(name).Review.Tagging([]int{0}, tag) // see Result.LacksTable
		if err != nil {
			return nil, err
		}
		change.Add[0].Tables = []string{name}
		all.Include(change)
	}
	return s.Commit("tag of "+words.Count(len(names), "missing table"), all)
}

// Commit writes a change of the suppressions, signed by the session's author. Of many tables,
// its entries must name theirs. The first edit of sources that have no job saves one for them.
func (s *Set) Commit(what string, change suppress.Change) (*Set, error) {
	edit := review.Edit{What: what, Suppressions: change}
	if s.One() != nil {
		return s.CommitIn(context.Background(), "", edit, nil) // it compares nothing
	}
	// An edit that is not sound must not leave a new job behind.
	if _, err := suppress.List.Preview(nil, suppress.Change{Add: change.Add}); err != nil {
		return nil, err
	}
	saved, err := s.Saved()
	if err != nil {
		return nil, err
	}
	entries, reverse, err := s.Session.Write(saved.Job, s.Listed.All(), edit)
	if err != nil {
		return nil, err
	}
	next := saved.Relaid(suppress.IndexTables(entries))
	next.trail = s.trail.After(step{Reversal: review.Reversal{Edit: reverse}})
	return next, nil
}

// CanRetrace reports whether there is an edit to undo, or to redo.
func (s *Set) CanRetrace(way audit.Way) bool {
	if r := s.One(); r != nil {
		return r.CanRetrace(way)
	}
	_, found := s.trail.Next(way)
	return found
}

// Retrace undoes the last edit or redoes the last that was undone, whichever tables it was for, and says which it was.
func (s *Set) Retrace(ctx context.Context, way audit.Way, progress *table.Progress) (*Set, string, error) {
	if r := s.One(); r != nil {
		next, what, err := r.Retrace(ctx, way, progress)
		if err != nil {
			return nil, "", err
		}
		return Of(next), what, nil
	}
	last, found := s.trail.Next(way)
	if !found {
		return nil, "", review.ErrEndOfTrail
	}
	last.Way = way
	next, back, err := s.take(ctx, last, progress)
	if err != nil {
		return nil, "", err
	}
	next.trail = s.trail.Retraced(way, step{back, last.reach})
	return next, last.What, nil
}

// take writes a step, and returns the set after it and what takes it back.
func (s *Set) take(ctx context.Context, last step, progress *table.Progress) (*Set, review.Reversal, error) {
	if last.Revision == nil {
		entries, reverse, err := s.Session.Write(s.Job, s.Listed.All(), last.Edit)
		if err != nil {
			return nil, review.Reversal{}, err
		}
		next := s.Relaid(suppress.IndexTables(entries))
		if last.Matches.Len() > 0 {
			err = next.compareAgain(ctx, last.reach.tables, progress)
		}
		return next, review.Reversal{Edit: reverse}, err
	}
	p, err := s.try(ctx, last.Revision.Reversed(), last.reach, progress)
	if err != nil {
		return nil, review.Reversal{}, err
	}
	next, err := p.write(s, last.What, s.Session.Editor().Retracing(last.Way))
	return next, p.reversal(last.What), err
}

// Saved returns the set under a job that has a file. Sources that have none get one.
func (s *Set) Saved() (*Set, error) {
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
		moved.Comparison, err = r.Under(j)
		return &moved
	})
	return next, err
}

// Relaid returns a copy of the set under another list of suppressions.
func (s *Set) Relaid(list *suppress.ByTable) *Set {
	next := *s
	next.Listed = list
	next.approvals = audit.Count(s.Job, list.All())
	next.Tables = s.changed(func(r *review.Review) *review.Review { return r.Relaid(list) })
	return &next
}

// Results returns those of the tables that have a review.
func (s *Set) Results() []*compare.Result {
	var results []*compare.Result
	for r := range s.Reviews() {
		results = append(results, r.Result)
	}
	return results
}

// Filled returns a copy of a pending set, with some tables that have since been compared.
func (s *Set) Filled(finished []*Table) *Set {
	next := *s
	next.Tables = s.changed(func(r *review.Review) *review.Review { return r })
	for _, t := range finished {
		*next.Named(t.Name) = *t
	}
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
