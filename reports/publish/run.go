// Package publish does what a job does each day: it records a run, and writes the
// job's reports and outputs. Every command that writes a job's outputs goes through it.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
)

// Outcome is a recorded run, and what became of its reports and outputs. Its
// comparisons stay open until its session closes them.
type Outcome struct {
	*tableset.Set
	// Published names the files and tables that were written.
	Published []string
	// Remarks tell of the outputs, and of any sign-off that the run voids.
	Remarks []note.Note
}

// Standing is the run's figures in one line.
func (o *Outcome) Standing() string {
	run := o.Run
	line := fmt.Sprintf("%s open, %s explained; paired %s, overall %s",
		words.Number(run.Open), words.Number(run.Explained), run.Cells.Paired(), run.Cells.Overall())
	if tables := history.OpenIn(run); tables != "" {
		line += "; open in " + tables
	}
	return line
}

// Failures says why tables could not be compared, where no summary is shown to do that.
func (o *Outcome) Failures() error {
	for _, t := range o.Tables {
		if t.Err != nil {
			return fmt.Errorf("%s is recorded, but %w. In %s: %w", o.Run, o.Err(), words.Quote(t.Name), t.Err)
		}
	}
	return nil
}

// Run compares, records and publishes. at is the moment at which the run starts.
// If only publishing fails, there is an outcome as well as an error.
func Run(
	ctx context.Context,
	s *review.Session,
	request reconcile.Request,
	at time.Time,
	progress *table.Progress,
) (*Outcome, error) {
	if err := CheckJob(request.Job); err != nil {
		return nil, err
	}
	h, err := history.Open(ctx, request.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	request.Totals = request.Totals || slices.ContainsFunc(request.Job.Reports, showsTotals)
	recorded, err := tableset.Record(ctx, s, request, h, at, progress)
	if err != nil {
		return nil, err
	}
	outcome, err := publishRun(ctx, h, recorded, recorded.One(), progress)
	if outcome != nil {
		outcome.Remarks = append(outcome.Remarks, signoff.VoidedBy(ctx, h, recorded.Run)...)
	}
	return outcome, err
}

// Republish writes the reports and outputs of a run that was recorded but not
// published. Its outputs come from the feeds as they are now.
func Republish(ctx context.Context, s *review.Session, request reconcile.Request, run int) (*Outcome, error) {
	h, err := history.Open(ctx, request.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	recorded, err := tableset.Open(ctx, s, request.OfRun(history.Selector{Run: run}), nil)
	if err != nil {
		return nil, err
	}
	if len(request.Job.Outputs) == 0 || recorded.One() == nil {
		return publishRun(ctx, h, recorded, nil, nil)
	}
	request.AsOf = recorded.AsOf
	request.KeepRows = true
	now, err := s.Open(ctx, request, nil)
	if err != nil {
		return &Outcome{Set: recorded}, unpublished(recorded, err)
	}
	return publishRun(ctx, h, recorded, now, nil)
}

// publishRun writes the reports of a recorded run, and the outputs of a review that has
// kept its rows. That is nil for many tables, which have no outputs.
func publishRun(
	ctx context.Context,
	h *history.History,
	recorded *tableset.Set,
	rows *review.Review,
	progress *table.Progress,
) (*Outcome, error) {
	progress.Begin("preparing reports and outputs")
	outcome := &Outcome{Set: recorded}
	p := NewPublisher(recorded.Job, nil, progress)
	if rows != nil {
		p = NewPublisher(rows.Job, rows.Feeds, progress)
		p.renewed = !slices.EqualFunc(recorded.One().Hashes, rows.Hashes, slices.Equal)
	}
	defer p.Close()
	err := p.addReports(ctx, h, recorded)
	if err == nil && rows != nil {
		err = p.AddOutputs(ctx, h, rows)
	}
	if held := (Held{}); errors.As(err, &held) {
		p.Notes = append(p.Notes, note.Warn("outputs-held", "%v", held))
		err = nil
	}
	if err == nil {
		outcome.Published, err = p.Publish(ctx)
	}
	outcome.Remarks = p.Notes
	return outcome, unpublished(recorded, err)
}

func unpublished(r *tableset.Set, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s is recorded, but its reports and outputs are not published: %w", r.Run, err)
}

// whyUnfit says what keeps a run's rows from being passed on, or is empty.
func whyUnfit(j *job.Job, run *history.Run) string {
	switch {
	case run.OpenChecks > 0:
		return "a check failed"
	case run.Partial == reconcile.Loosened && j.Approval.Required():
		return "flags loosened the job without approval"
	}
	return ""
}

func (p *Publisher) addReports(ctx context.Context, h *history.History, r *tableset.Set) error {
	j := r.Job
	for _, report := range j.Reports {
		if why := whyUnfit(j, r.Run); why != "" && j.TellsOfFeeds(report.Kind) {
			const text = "%s is not written, because %s and the report tells of the feeds' rows"
			p.Notes = append(p.Notes, note.Warn("report-held", text, report.Path, why))
			continue
		}
		asked := Report{Kind: report.Kind, Which: history.Selector{Run: r.Run.ID}}
		asked.Filter.Source = report.Source
		asked.Filter.To = r.AsOf
		if report.Kind != job.Scorecard {
			asked.Filter.From = r.AsOf
		}
		document, err := asked.Build(ctx, h, r)
		if err != nil {
			return at(j, report.Line, err)
		}
		path, format, err := destination(j, reports.Formats, report.Path, report.Format, r.AsOf)
		if err != nil {
			return at(j, report.Line, err)
		}
		document.Options.Raw = report.Raw
		document.Full = report.Full
		err = p.AddFile(ctx, path, func(w io.Writer) error { return reports.Write(ctx, w, format, document) })
		if err != nil {
			return at(j, report.Line, err)
		}
	}
	return nil
}

// destination returns the file and the format that a report or an output has on a date.
func destination(
	j *job.Job,
	formats output.Formats,
	pattern, name string,
	date time.Time,
) (string, output.Format, error) {
	path, err := j.Destination(pattern, date)
	if err != nil {
		return "", "", err
	}
	format, err := formatOf(formats, name, path)
	return path, format, err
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

// showsTotals reports whether a report is worth the further pass that control totals take.
func showsTotals(report job.Report) bool {
	format, _ := formatOf(reports.Formats, report.Format, report.Path)
	return report.Kind == job.Differences && reports.ForPeople(format)
}
