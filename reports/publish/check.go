package publish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/query"
	"github.com/tieout-dev/tieout/reports"
)

// CheckJob finds the mistakes in a job's daily settings that show without its
// feeds, so that none comes to light only after a run is recorded.
func CheckJob(j *job.Job) error {
	var errs []error
	for _, report := range j.Reports {
		errs = append(errs, at(j, report.Line, checkReport(j, report)))
	}
	for _, o := range j.Outputs {
		errs = append(errs, at(j, o.Line, checkOutput(o)))
		if o.Source != "" {
			_, err := j.Source(o.Source)
			errs = append(errs, at(j, o.Line, err))
		}
	}
	in := func(field string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", j.Path, field, err))
		}
	}
	for _, saved := range j.Queries {
		_, err := query.Check(saved.SQL)
		in("query "+words.Quote(saved.Name), err)
	}
	in("golden", checkSources(j, j.Golden.Prefer...))
	for _, column := range j.Golden.Columns {
		in("golden", checkSources(j, column.Prefer...))
	}
	in("wait_for", checkSources(j, j.Watch.WaitFor...))
	return cmp.Or(errs...)
}

func checkOutput(o job.Output) (err error) {
	var format output.Format
	if o.Path != "" {
		format, err = formatOf(output.TableFormats, o.Format, o.Path)
	}
	if err == nil && o.Nested && !format.Nests() {
		return errors.New("only JSON, JSON Lines and XML can be nested; remove nested, or write one of those")
	}
	return err
}

func checkReport(j *job.Job, report job.Report) error {
	if err := CheckKind(j, report.Kind); err != nil {
		return err
	}
	if _, err := formatOf(reports.Formats, report.Format, report.Path); err != nil {
		return err
	}
	if report.Source == "" {
		return nil
	}
	if !slices.Contains([]string{job.Changes, job.Arrivals, job.Scorecard}, report.Kind) {
		return fmt.Errorf("the report %s is not about one source; remove source", words.Quote(report.Kind))
	}
	return checkSources(j, report.Source)
}

func checkSources(j *job.Job, names ...string) error {
	for _, name := range names {
		if known := j.SourceNames(); !slices.Contains(known, name) {
			return fmt.Errorf("there is no source %s; %s", words.Quote(name), words.Suggest(name, known))
		}
	}
	return nil
}
