package tableset

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
)

// Plan is the tables of a request, found and paired, and not yet compared. Close it when done.
type Plan struct {
	Request reconcile.Request
	// Job is the whole job, under the request's overrides.
	Job *job.Job
	// Pairs are in the order of their names. They are nil if the sources are one table each.
	Pairs []*job.Pair
	// Skipped names the tables that the job or the flags leave out.
	Skipped []string
	// Renames are guesses at which of the tables that some source lacks are one. None has been made.
	Renames []Rename
	Notes   []note.Note

	shelf *sources.Shelf
	// picks are the names and globs that were given for tables.
	picks []pick
	// run is the recorded run of many tables that is to be loaded, if one is.
	run *history.Run
}

// Many reports whether the sources hold many tables.
func (p *Plan) Many() bool { return p.Pairs != nil }

// Close releases what was opened to list the tables.
func (p *Plan) Close() { p.shelf.Close() }

// LeavesOut reports whether the job or the flags would leave out a table of some name.
func (p *Plan) LeavesOut(name string) bool {
	picksIt := func(pick pick) bool { return pick.fits(name) }
	return p.Job.Skips(name) || p.picks != nil && !slices.ContainsFunc(p.picks, picksIt)
}

// Find lists the tables of a request's sources, and pairs them. Those of a recorded run come from the history.
func Find(ctx context.Context, request reconcile.Request) (*Plan, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	p := &Plan{Request: request, Job: j, shelf: new(sources.Shelf)}
	if request.Recorded != nil {
		err = p.findRecorded(ctx)
	} else {
		err = p.find(ctx)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Plan) find(ctx context.Context) error {
	held, err := holdingsOf(ctx, p.Job, p.Request.AsOf, p.shelf)
	many := p.Job.ComparesMany() || p.hadMany(ctx, held)
	if err == nil && !many {
		many, err = held.areMany(ctx, p.Job.Path != "")
	}
	switch {
	case err != nil:
		return err
	case !many:
		p.shelf.ForOne()
		return nil
	case len(held) < 2 || len(held) > compare.MaxSources:
		return fmt.Errorf("many tables are compared between 2 and %d sources, and there %s",
			compare.MaxSources, words.Pick(len(held), "is ", "are ")+words.Number(len(held)))
	}
	if err := p.Job.CheckMany(); err != nil {
		return err
	}
	if err := held.list(ctx); err != nil {
		return err
	}
	if err := p.pair(ctx, held); err != nil {
		return err
	}
	if err := p.addVanished(ctx); err != nil {
		return err
	}
	return p.checkJob()
}

func (p *Plan) pair(ctx context.Context, held holdings) error {
	if err := held.checkMember(); err != nil {
		return err
	}
	held.gather()
	held.nameSingles()
	held.addBlank()
	selection := selectionOf(held)
	notes, err := held.rename(p.Job, p.Request.AsOf)
	if err != nil {
		return err
	}
	p.Notes = notes
	held.tieSingles()
	held.joinParts(ctx)
	groups := pairUp(held)
	callAsInJob(groups, p.Job)
	if !slices.ContainsFunc(groups, (*group).isTable) && selection.outside == nil {
		return fmt.Errorf("there is no table in %s; check the paths and URLs", words.List(held.places()))
	}
	chosen, err := selection.apply(groups)
	if err != nil {
		return err
	}
	p.picks, p.Skipped = selection.byName, selection.outside
	var compared []*group
	var views []string
	for _, g := range groups {
		switch {
		case g.isView() && !selection.names[g]:
			if chosen[g] {
				views = append(views, g.name)
			}
		case !chosen[g] || p.Job.Skips(g.name):
			p.Skipped = append(p.Skipped, g.name)
		default:
			compared = append(compared, g)
			p.Pairs = append(p.Pairs, g.pair())
		}
	}
	slices.SortFunc(p.Skipped, ByName)
	p.Skipped = slices.Compact(p.Skipped)
	if views != nil {
		const format = "views have no rows of their own, and were not compared: %s; --table chooses them"
		p.Notes = append(p.Notes, note.Inform("views-left-out", format, words.QuoteAll(views)))
	}
	if !slices.ContainsFunc(compared, (*group).isTable) {
		return errors.New("there is no table left to compare, since all are skipped or are views; name one with --table")
	}
	if err := held.checkDistinct(p.Pairs); err != nil {
		return err
	}
	held.fillAbsent(p.Pairs)
	p.suggestRenames(ctx, compared)
	p.Notes = slices.Concat(p.Notes, joinNotes(compared), seriesNotes(compared, len(held)))
	return ctx.Err()
}

// OneTable returns a request for work that takes one table. Of many, the flags must pick one.
func OneTable(ctx context.Context, request reconcile.Request) (reconcile.Request, error) {
	p, err := Find(ctx, request)
	if err != nil {
		return request, err
	}
	defer p.Close()
	switch len(p.Pairs) {
	case 0:
	case 1:
		request.Pair = p.Pairs[0]
		if len(request.Pair.Locations) < len(p.Job.Sources) {
			return request, fmt.Errorf("table %s is not in every source; choose another", words.Quote(request.Pair.Name))
		}
	default:
		return request, fmt.Errorf("the sources hold %s, and one table is needed here; choose with --table NAME",
			words.QuoteAll(p.names()))
	}
	return request, nil
}
