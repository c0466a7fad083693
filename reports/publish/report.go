package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/query"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

// Report asks for a report on the recorded runs.
type Report struct {
	// Kind is one of the job's ReportKinds.
	Kind string
	// Which picks the run of a report on one run, and Filter the part of the history for the others.
	Which  history.Selector
	Filter history.Filter
	// All has ageing list explained differences too.
	All bool
	// Verdicts, if set, pick the differences that a report of them lists.
	Verdicts []string
	// Internal is as in a layout.
	Internal bool
	// Work narrows such a report, or ageing, by owner and age.
	Work job.Work
}

// CheckKind fails if a job has no report of a kind.
func CheckKind(j *job.Job, kind string) error {
	if kinds := j.ReportKinds(); !slices.Contains(kinds, kind) {
		return fmt.Errorf("there is no report %s; %s", words.Quote(kind), words.Suggest(kind, kinds))
	}
	return nil
}

// OfOneRun reports whether the report needs the set of its run.
func (r Report) OfOneRun(j *job.Job) bool {
	return j.ListsDifferences(r.Kind) || r.Kind == job.Ageing || r.Kind == job.Suppressions || j.IsStatement(r.Kind)
}

// Build returns the report's document. about is the set of its run, if it needs one.
func (r Report) Build(ctx context.Context, h *history.History, about *tableset.Set) (*reports.Document, error) {
	if r.OfOneRun(h.Job) {
		return r.ofSet(ctx, h, about)
	}
	switch r.Kind {
	case job.Changes:
		return reports.Changes(ctx, h, r.Filter)
	case job.Arrivals:
		return reports.Arrivals(ctx, h, r.Filter)
	case job.Scorecard:
		return r.scorecard(ctx, h)
	}
	if err := CheckKind(h.Job, r.Kind); err != nil {
		return nil, err
	}
	saved := slices.IndexFunc(h.Job.Queries, func(q job.Query) bool { return q.Name == r.Kind })
	return Query(ctx, h, r.Which, h.Job.Queries[saved])
}

func (r Report) scorecard(ctx context.Context, h *history.History) (*reports.Document, error) {
	if err := h.NeedRuns(); err != nil {
		return nil, err
	}
	card, err := h.Scorecard(ctx, r.Filter)
	if err != nil {
		return nil, err
	}
	return reports.Scorecard(h, card, r.Filter.Period), nil
}

func (r Report) ofSet(ctx context.Context, h *history.History, about *tableset.Set) (*reports.Document, error) {
	switch r.Kind {
	case job.Ageing:
		return reports.Ageing(ctx, h, about, r.All, r.Work)
	case job.Suppressions:
		return r.suppressions(about), nil
	}
	if h.Job.IsStatement(r.Kind) {
		return reports.Statement(about)
	}
	layout, _ := h.Job.Layout(r.Kind, r.Verdicts)
	layout.Work = r.Work
	layout.Internal = layout.Internal || r.Internal
	return reports.OfSet(ctx, about, layout)
}

// suppressions lists them all, or those that are about the tables which the filter picked.
func (r Report) suppressions(about *tableset.Set) *reports.Document {
	if r.Filter.Tables == nil {
		return reports.Suppressions(about.Listed.All(), about.Uses())
	}
	picked := map[*suppress.Entry]bool{}
	for _, t := range about.Tables {
		for _, entry := range about.Listed.Of(t.Name) {
			picked[entry] = true
		}
	}
	var entries []*suppress.Entry
	uses := []suppress.Use{}
	for i, use := range about.Uses() {
		if entry := about.Listed.All()[i]; picked[entry] {
			entries = append(entries, entry)
			uses = append(uses, use)
		}
	}
	return reports.Suppressions(entries, uses)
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
