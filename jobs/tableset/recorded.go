package tableset

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
)

// findRecorded lists the tables of a recorded run, and touches no source.
func (p *Plan) findRecorded(ctx context.Context) error {
	h, err := history.Open(ctx, p.Job)
	if err != nil {
		return err
	}
	defer h.Close()
	run, err := h.Find(*p.Request.Recorded)
	if err != nil || run.Tables == nil {
		return err
	}
	// Every table must come from this run, whatever is recorded meanwhile.
	p.Request = p.Request.OfRun(history.Selector{Run: run.ID})
	p.Request.AsOf = run.Date
	p.run = run
	tables, err := h.TablesOf(ctx, run)
	if err != nil {
		return err
	}
	for _, t := range tables {
		p.Pairs = append(p.Pairs, history.PairOf(p.Job, t.Table, t.MissingFrom))
	}
	p.Skipped, p.Notes, err = h.AnnexOf(ctx, run)
	p.Notes = append(h.NotesOn(ctx, run), p.Notes...)
	return err
}

func (p *Plan) names() []string {
	names := make([]string, len(p.Pairs))
	for i, pair := range p.Pairs {
		names[i] = pair.Name
	}
	return names
}

// Narrow skips all the tables of a recorded run but those that fit some names or globs.
func (p *Plan) Narrow(wanted []string) error {
	if !p.Many() {
		return errors.New("the run compared one table, so there are none to choose from")
	}
	names, err := history.Pick(p.names(), wanted)
	if err != nil {
		return err
	}
	var kept []*job.Pair
	for _, pair := range p.Pairs {
		if len(kept) < len(names) && names[len(kept)] == pair.Name {
			kept = append(kept, pair)
		} else {
			p.Skipped = append(p.Skipped, pair.Name)
		}
	}
	p.Pairs = kept
	slices.SortFunc(p.Skipped, ByName)
	return nil
}

// OpenTable is Open for the one table that a request's pair names. It looks for
// the table again, since the pair of a recorded run does not say where it is.
func OpenTable(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	progress *table.Progress,
) (*review.Review, error) {
	if request.Pair == nil || request.Recorded != nil {
		return session.Open(ctx, request, progress)
	}
	name := request.Pair.Name
	request.Pair = nil
	p, err := Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	at := table.FindName(p.names(), name)
	if at < 0 {
		return nil, fmt.Errorf("the sources now have no table %s to compare", words.Quote(name))
	}
	request.Pair = p.Pairs[at]
	return session.Open(ctx, request, progress)
}
