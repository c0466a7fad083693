package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/query"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/reports"
)

// Report asks for a report on the recorded runs.
type Report struct {
	// Kind is one of the job's ReportKinds.
	Kind    string
	Request review.Request
	// Which picks the run of a report on one run, and Filter the part of the history for the others.
	Which  history.Selector
	Filter history.Filter
	// All has ageing list explained differences too.
	All bool
	// Verdicts, if set, pick the differences that a report of them lists.
	Verdicts []string

	// review is the run, if it is open already.
	review *review.Review
}

// CheckKind fails if a job has no report of a kind.
func CheckKind(j *job.Job, kind string) error {
	if kinds := j.ReportKinds(); !slices.Contains(kinds, kind) {
		return fmt.Errorf("there is no report %s; %s", words.Quote(kind), words.Suggest(kind, kinds))
	}
	return nil
}

// Build returns the report's document, and the review that it is about if it is about one run.
func (r Report) Build(ctx context.Context, h *history.History) (d *reports.Document, about *review.Review, err error) {
	kind := r.Kind
	if h.Job.ListsDifferences(kind) {
		kind = job.Differences
	}
	switch kind {
	case job.Changes:
		d, err = reports.Changes(ctx, h, r.Filter)
	case job.Arrivals:
		d, err = reports.Arrivals(ctx, h, r.Filter)
	case job.Scorecard:
		var card *history.Scorecard
		if err = h.NeedRuns(); err != nil {
			return nil, nil, err
		}
		if card, err = h.Scorecard(ctx, r.Filter.Source, r.Filter.Period); err == nil {
			d = reports.Scorecard(h, card, r.Filter.Period)
		}
	case job.Differences, job.Ageing, job.Suppressions:
		if about = r.review; about == nil {
			about, err = review.Open(ctx, history.Request(r.Request, r.Which), nil)
		}
		if err == nil {
			d, err = r.ofReview(ctx, h, about)
		}
	default:
		if err = CheckKind(h.Job, r.Kind); err == nil {
			saved := h.Job.Queries[slices.IndexFunc(h.Job.Queries, func(q job.Query) bool { return q.Name == r.Kind })]
			d, err = Query(ctx, h, r.Which, saved)
		}
	}
	return d, about, err
}

func (r Report) ofReview(ctx context.Context, h *history.History, about *review.Review) (*reports.Document, error) {
	switch r.Kind {
	case job.Ageing:
		return reports.Ageing(ctx, h, about, r.All)
	case job.Suppressions:
		return reports.Suppressions(about.Entries, about.Outcome.Uses), nil
	}
	layout, _ := h.Job.Layout(r.Kind, r.Verdicts)
	return reports.LaidOut(ctx, about, layout)
}

// Query returns the answer to a query, in which the names of sources stand for their rows in one run.
func Query(ctx context.Context, h *history.History, which history.Selector, q job.Query) (*reports.Document, error) {
	run, err := h.Find(which)
	if err != nil {
		return nil, err
	}
	t, notes, err := query.Run(ctx, h, run, q.SQL)
	t.Name = q.Name
	d := reports.OfTable(t)
	d.Notes = notes
	return d, err
}
