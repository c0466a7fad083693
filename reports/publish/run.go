// Package publish does what a job does each day: it records a run, and publishes the
// job's reports and outputs. The command line and the watcher both use it.
package publish

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/reports"
)

// Outcome is a recorded run, and what became of its reports and outputs.
type Outcome struct {
	Review *review.Review
	Run    *history.Run
	// Published names the files and tables that were written.
	Published []string
	Notes     []string
}

// Run compares, records and publishes. If only publishing fails, there is an
// outcome as well as an error.
func Run(ctx context.Context, what history.Recording) (*Outcome, error) {
	j := what.Request.Job
	if err := CheckJob(j); err != nil {
		return nil, err
	}
	h, err := history.Open(ctx, j)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	j.Compare.Totals = j.Compare.Totals || slices.ContainsFunc(j.Reports, showsTotals)
	feeds := feeds.Open(j, what.Request.AsOf, what.Progress)
	defer feeds.Close()
	r, err := h.Record(ctx, what, feeds)
	if err != nil {
		return nil, err
	}
	return publishRun(ctx, h, r, feeds)
}

// showsTotals reports whether a report is worth the further pass that control totals take.
func showsTotals(report job.Report) bool {
	format, _ := formatOf(reports.Formats, report.Format, report.Path)
	return report.Kind == job.Differences && reports.ForPeople(format)
}

// Republish writes the reports and outputs of a run that was recorded but not
// published. Its outputs come from the feeds as they are now.
func Republish(ctx context.Context, request review.Request, run int) (*Outcome, error) {
	h, err := history.Open(ctx, request.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	r, err := review.Open(ctx, history.Request(request, history.Selector{Run: run}), nil)
	if err != nil {
		return nil, err
	}
	feeds := feeds.Open(r.Job, r.AsOf, nil)
	defer feeds.Close()
	return publishRun(ctx, h, r, feeds)
}

func publishRun(ctx context.Context, h *history.History, r *review.Review, feeds *feeds.Feeds) (*Outcome, error) {
	run, err := h.Find(history.Selector{Run: r.Run})
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Review: r, Run: run}
	p := &publisher{Outcome: outcome, history: h, rows: NewRows(r.Job, feeds)}
	defer p.rows.Close()
	if err = p.addReports(ctx); err == nil {
		err = p.addOutputs(ctx)
	}
	if err == nil {
		p.batch.Inputs = append(h.Files(), r.Inputs()...)
		outcome.Published, err = p.batch.Publish(ctx)
	}
	if err != nil {
		err = fmt.Errorf("%s is recorded, but its reports and outputs are not published: %w", run, err)
	}
	return outcome, err
}

type publisher struct {
	*Outcome
	history *history.History
	rows    *Rows
	batch   output.Batch
}

func formatOf(formats output.Formats, name, path string) (output.Format, error) {
	if name != "" {
		return formats.Named(name)
	}
	return formats.OfPath(path)
}

func at(j *job.Job, line int, err error) error {
	if err == nil {
		return nil
	}
	return &yamlfile.Error{File: j.Path, Line: line, Err: err}
}

func (p *publisher) addReports(ctx context.Context) error {
	j, date := p.Review.Job, p.Review.AsOf
	for _, report := range j.Reports {
		asked := Report{Kind: report.Kind, Request: p.Review.Request, Which: history.Selector{Run: p.Run.ID}, review: p.Review}
		if asked.Filter.Source, asked.Filter.To = report.Source, date; report.Kind != job.Scorecard {
			asked.Filter.From = date
		}
		document, _, err := asked.Build(ctx, p.history)
		if err != nil {
			return at(j, report.Line, err)
		}
		path, errPath := j.Destination(report.Path, date)
		format, errFormat := formatOf(reports.Formats, report.Format, path)
		if err := cmp.Or(errPath, errFormat); err != nil {
			return at(j, report.Line, err)
		}
		p.batch.AddFile(path, func(w io.Writer) error { return reports.Write(ctx, w, format, document) })
	}
	return nil
}

func (p *publisher) addOutputs(ctx context.Context) error {
	j := p.Review.Job
	if len(j.Outputs) == 0 {
		return nil
	}
	// A feed that came empty must not wipe out what yesterday's run published.
	for _, source := range p.Run.Sources {
		if source.Rows == 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("the outputs are left as they were, because source %q has no rows", source.Name))
			return nil
		}
	}
	if last := p.history.Runs[len(p.history.Runs)-1]; last.Date.After(p.Run.Date) {
		p.rows.Superseded = last.Day()
	}
	notes, err := p.rows.AddOutputs(ctx, &p.batch, j.Outputs, p.Review.AsOf)
	p.Notes = append(p.Notes, notes...)
	return err
}
