package publish

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
)

// Publisher gathers files and database tables, and writes all of them or none. It
// holds back any output that would lose what is there.
type Publisher struct {
	// Notes tell of the golden record, and of outputs that were left.
	Notes []note.Note
	// Left is set once an output is left as it was, because a later run wrote it.
	Left bool

	job      *job.Job
	feeds    *feeds.Feeds
	progress *table.Progress
	// key is that of the sources, if it is known.
	key []string
	// renewed is set if the feeds are no longer those of the run that is being published.
	renewed bool
	batch   output.Batch

	// These are set once the golden record is asked for.
	aligned    *compare.Result
	golden     *choices.Golden
	tableNotes []note.Note
}

// NewPublisher returns a publisher of the rows of a job's feeds. Close it before
// them. They may be nil if no rows will be asked for.
func NewPublisher(j *job.Job, f *feeds.Feeds, progress *table.Progress) *Publisher {
	return &Publisher{job: j, feeds: f, progress: progress, key: j.Compare.Key}
}

// Close releases the golden record.
func (p *Publisher) Close() {
	if p.aligned != nil {
		p.aligned.Close()
	}
}

// Held is the error of outputs that are not written, because the feeds are not fit for that.
type Held struct {
	Why string
}

func (h Held) Error() string { return "the outputs are left as they were, because " + h.Why }

// holdIfEmpty keeps a feed that came empty from wiping out what yesterday's run published.
func holdIfEmpty(source string) error {
	if source == "" {
		return nil
	}
	return Held{Why: "source " + words.Quote(source) + " has no rows"}
}

// HoldIfShort returns Held if a feed is empty, was cut short, or fails a check, or if flags did what takes approval.
func HoldIfShort(r *review.Review) error {
	if err := holdIfEmpty(r.Shortfall.Empty); err != nil {
		return err
	}
	if why := r.WhyHeld(r.Outcome); why != "" {
		return Held{Why: why + "; if that is right, tag the check and run again"}
	}
	if r.Departure.Loosened && r.Job.Approval.Required() {
		return Held{Why: "flags made this run less strict than the job, which nobody has approved; change the job instead"}
	}
	return nil
}

// IsOutput reports whether a file is one of a job's outputs on a date.
func IsOutput(j *job.Job, path string, date time.Time) bool {
	return slices.ContainsFunc(j.Outputs, func(o job.Output) bool {
		own, err := j.Destination(o.Path, date)
		return o.Path != "" && err == nil && atomicfile.SamePlace(own, path)
	})
}

// AddFile adds a file with what write produces, unless it would replace something of the job's.
func (p *Publisher) AddFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return p.addFile(ctx, p.job, path, write)
}

func (p *Publisher) addFile(ctx context.Context, j *job.Job, path string, write func(io.Writer) error) error {
	if err := guard.File(ctx, j, path); err != nil {
		return err
	}
	p.batch.AddFile(path, func(w io.Writer) error {
		p.progress.Begin("writing " + filepath.Base(path))
		return write(p.progress.Counting(w))
	})
	return nil
}

// AddOutputs adds the job's own outputs. r is the review whose feeds the publisher has.
func (p *Publisher) AddOutputs(ctx context.Context, h *history.History, r *review.Review) error {
	if len(r.Job.Outputs) == 0 {
		return nil
	}
	if err := HoldIfShort(r); err != nil {
		return err
	}
	p.key = r.Result.AlignedOn()
	for _, o := range r.Job.Outputs {
		if later := laterRun(h, &o, r.AsOf); later != nil {
			p.Left = true
			p.Notes = append(p.Notes, note.Warn("output-superseded", "%s is left as it was, because a run as of %s is recorded",
				cmp.Or(o.Path, o.Table), later.Day()))
			continue
		}
		if p.renewed && o.Mode == output.Append {
			// Their rows are another delivery's, which its own run appends.
			const text = "%s may lack the rows as of %s, whose files have changed since; run that date with its own files"
			p.Notes = append(p.Notes, note.Warn("output-missed", text, o.Table, r.AsOf.Format(time.DateOnly)))
			continue
		}
		t, err := p.Table(ctx, &o)
		if err != nil {
			return err
		}
		if o.URL == "" {
			err = p.addOutputFile(ctx, &o, t)
		} else {
			err = p.addTable(ctx, r.Job, &o, t)
		}
		if err != nil {
			return at(r.Job, o.Line, err)
		}
	}
	return nil
}

// laterRun returns the run, if there is one, whose rows an output of an earlier date would replace.
func laterRun(h *history.History, o *job.Output, date time.Time) *history.Run {
	if len(h.Runs) == 0 || o.Mode == output.Append || strings.Contains(cmp.Or(o.Path, o.Table), "{date") {
		return nil
	}
	if last := h.Runs[len(h.Runs)-1]; last.Date.After(date) {
		return last
	}
	return nil
}

// AddTable adds a database table that the command line names. r is the review
// whose feeds the publisher has, which only the rows of one source can do without.
func (p *Publisher) AddTable(ctx context.Context, o *job.Output, r *review.Review) error {
	t, err := p.Table(ctx, o)
	if err != nil {
		return err
	}
	filled, err := t.Filled()
	switch {
	case err != nil:
	case r != nil:
		err = HoldIfShort(r)
	case !filled:
		err = holdIfEmpty(o.Source)
	}
	if err != nil {
		return err
	}
	// Like every path on the command line, it is not relative to the job.
	return p.addTable(ctx, new(job.Job), o, t)
}

func (p *Publisher) addOutputFile(ctx context.Context, o *job.Output, t output.Table) error {
	path, format, err := destination(p.job, output.TableFormats, o.Path, o.Format, p.feeds.AsOf())
	if err != nil {
		return err
	}
	return p.addFile(ctx, p.job.Carrying(o), path, func(w io.Writer) error {
		return output.WriteTable(ctx, w, format, t, output.Options{Raw: o.Raw, Nested: o.Nested})
	})
}

// addTable adds a database table, whose URL is relative to base.
func (p *Publisher) addTable(ctx context.Context, base *job.Job, o *job.Output, t output.Table) error {
	url, name, err := base.Database(o, p.feeds.AsOf())
	if err != nil {
		return err
	}
	if err := guard.Table(ctx, p.job, url, name, p.feeds.AsOf()); err != nil {
		return err
	}
	origin := p.job.Name()
	switch {
	case o.Source != "":
		origin += "/" + o.Source
	case o.Explain:
		origin += " explained"
	}
	p.batch.AddTable(output.Destination{URL: url, Table: name, Mode: o.Mode, Origin: origin, AsOf: p.feeds.AsOf()}, t)
	return nil
}

// Publish writes all that was added, and returns the names of what was written.
func (p *Publisher) Publish(ctx context.Context) ([]string, error) {
	published, err := p.batch.Publish(ctx)
	for _, table := range p.batch.Repeated {
		p.Notes = append(p.Notes, note.Inform("appended-before", "%s has these rows as of %s already, so none is added",
			table, table.AsOf.Format(time.DateOnly)))
	}
	return published, err
}
