package publish

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Rows makes the tables that outputs hold: the golden record, and the sources after their rules.
type Rows struct {
	// Aligned is nil until the golden record is asked for.
	Aligned *compare.Result
	// Superseded is the date of a later run, whose outputs an earlier one must not replace.
	Superseded string

	job    *job.Job
	feeds  *feeds.Feeds
	golden *history.Golden
}

// NewRows returns the tables of a job's feeds. Close it before them.
func NewRows(j *job.Job, feeds *feeds.Feeds) *Rows { return &Rows{job: j, feeds: feeds} }

// Close releases the golden record.
func (r *Rows) Close() {
	if r.Aligned != nil {
		r.Aligned.Close()
	}
}

// Table returns the rows of a source, or of the golden record if it is empty, with notes on them.
func (r *Rows) Table(ctx context.Context, source string, explain bool) (t output.Table, notes []string, err error) {
	if source != "" {
		opened, err := r.feeds.Source(ctx, source)
		if err != nil {
			return t, nil, err
		}
		t, _, err = r.feeds.Plain(ctx, opened, true)
		return t, nil, err
	}
	if r.golden == nil {
		if r.Aligned, err = r.feeds.Align(ctx); err != nil {
			return t, nil, err
		}
		if r.Aligned.WholeRows && len(r.Aligned.Sources) > 1 {
			return t, nil, fmt.Errorf("%s: no key was found, so there are no fields to choose among; give the job a key", r.job.Path)
		}
		if r.golden, err = history.NewGolden(r.job, r.Aligned); err != nil {
			return t, nil, err
		}
		notes = r.golden.Notes()
	}
	if explain {
		return r.golden.Explained(), notes, nil
	}
	return r.golden.Rows(), notes, nil
}

// AddOutputs adds outputs to a batch, with a date for their names.
func (r *Rows) AddOutputs(ctx context.Context, batch *output.Batch, outputs []job.Output, date time.Time) (notes []string, err error) {
	for _, o := range outputs {
		if name := cmp.Or(o.Path, o.Table); r.Superseded != "" && o.Mode != output.Append && !strings.Contains(name, "{date") {
			notes = append(notes, fmt.Sprintf("%s is left as it was, because a run as of %s is recorded", name, r.Superseded))
			continue
		}
		t, more, err := r.Table(ctx, o.Source, o.Explain)
		if err != nil {
			return nil, err
		}
		if notes = append(notes, more...); o.URL == "" {
			err = r.addFile(ctx, batch, &o, t, date)
		} else {
			err = r.addTable(batch, &o, t, date)
		}
		if err != nil {
			return nil, at(r.job, o.Line, err)
		}
	}
	return notes, nil
}

func (r *Rows) addFile(ctx context.Context, batch *output.Batch, o *job.Output, t output.Table, date time.Time) error {
	path, errPath := r.job.Destination(o.Path, date)
	format, errFormat := formatOf(output.TableFormats, o.Format, path)
	batch.AddFile(path, func(w io.Writer) error { return output.WriteTable(ctx, w, format, t, output.Options{}) })
	return cmp.Or(errPath, errFormat)
}

func (r *Rows) addTable(batch *output.Batch, o *job.Output, t output.Table, date time.Time) error {
	url, name, err := r.job.Database(o, date)
	if err != nil {
		return err
	}
	batch.AddTable(url, name, o.Mode, t)
	return r.CheckNotRead(url, name, date)
}

// CheckNotRead refuses to write to the history, or to a database table that the job reads.
func (r *Rows) CheckNotRead(url, name string, date time.Time) error {
	file, isFile := sqldb.SQLitePath(url)
	if isFile && atomicfile.Same(file, history.Path(r.job)) {
		return fmt.Errorf("%s is the job's history; write to another database", file)
	}
	bare := func(name string) string {
		return strings.ToLower(strings.Trim(name[strings.LastIndex(name, ".")+1:], "\"`[] "))
	}
	for _, source := range slices.Concat(r.job.Sources, r.job.Tables) {
		paths, options, _ := r.job.Resolve(&source, date) // what cannot be found is not read
		for _, path := range paths {
			own, _ := sqldb.SQLitePath(path)
			same := sqldb.IsURL(path) && sqldb.Redact(path) == sqldb.Redact(url) || isFile && atomicfile.Same(file, cmp.Or(own, path))
			if same && options.Query == "" && (options.Table == "" || bare(options.Table) == bare(name)) {
				return fmt.Errorf("the table %s is what %s reads, and writing would change it; choose another table", words.Quote(name), words.Quote(source.Name))
			}
		}
	}
	return nil
}
