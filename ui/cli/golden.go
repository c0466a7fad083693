package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/reports/publish"
)

type goldenFlags struct {
	readingFlags
	out     outputFlags
	into    job.Output
	mode    string
	publish bool
}

func goldenCommand() *cobra.Command {
	var f goldenFlags
	command := &cobra.Command{
		Use:   "golden JOB [NAME=PATH...]",
		Short: "Write the best value of every field",
		Long: `Write a row for every key, with each field from the source that the job's golden
policy or an analyst's choice picks. It reads the sources as they are now, and
records nothing.

Exit status: 0 written, 1 there were no rows or some were rejected, 2 error.`,
		Example: `  tieout golden bonds -o bonds.parquet
  tieout golden bonds --explain
  tieout golden bonds --into '${MASTER_DB}' --table bond --mode replace`,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
	}
	flags := command.Flags()
	f.out.register(command, output.TableFormats)
	flags.BoolVar(&f.into.Explain, "explain", false, "list every field with the source and the rule behind it")
	flags.StringVar(&f.into.Source, "source", "", "write the rows of the source with this `NAME` instead")
	flags.StringVar(&f.into.URL, "into", "", "write to the database at this `URL`, in one transaction")
	flags.StringVar(&f.into.Table, "table", "", "the `NAME` of its table")
	flags.StringVar(&f.mode, "mode", "", "`MODE` for a table that exists: replace its rows, or append to them")
	flags.BoolVar(&f.publish, "publish", false, "write the outputs that the job lists")
	f.registerAsOf(command)
	command.AddCommand(chooseCommand())
	return command
}

func (f *goldenFlags) check(j *job.Job) (err error) {
	switch {
	case (f.into.URL == "") != (f.into.Table == "") || f.mode != "" && f.into.URL == "":
		return errors.New("to write to a database, give both --into URL and --table NAME")
	case f.into.Explain && f.into.Source != "":
		return errors.New("only the golden record can be explained; leave out --explain or --source")
	case f.publish && len(j.Outputs) == 0:
		return fmt.Errorf("%s: the job lists no outputs; add some, or name a file with -o", j.Path)
	case f.mode != "":
		f.into.Mode, err = output.ParseMode(f.mode)
	}
	return cmp.Or(err, f.out.check(), publish.CheckJob(j))
}

func (f *goldenFlags) run(ctx context.Context, args []string) error {
	request, err := f.jobRequest(args)
	if err == nil {
		err = f.check(request.Job)
	}
	if err != nil {
		return err
	}
	var progress table.Progress
	feeds := feeds.Open(request.Job, request.AsOf, &progress)
	defer feeds.Close()
	rows := publish.NewRows(request.Job, feeds)
	defer rows.Close()
	stop := showProgress(&progress)
	t, notes, err := rows.Table(ctx, f.into.Source, f.into.Explain)
	if stop(); err != nil {
		return err
	}
	status := tellAligned(rows.Aligned)
	tellNotes(notes)
	if f.out.toStdout() || !f.out.given() && !f.publish && f.into.URL == "" {
		only := outputFlags{formats: f.out.formats, format: f.out.format}
		err = only.writeWith(nil, func(w io.Writer, format output.Format) error {
			return output.WriteTable(ctx, w, format, t, f.out.options)
		})
	}
	if err == nil {
		err = f.write(ctx, request.Job, request.AsOf, rows, t, feeds)
	}
	return cmp.Or(err, status)
}

// tellAligned says what the golden record lacks, and returns the exit status for that.
func tellAligned(aligned *compare.Result) error {
	if aligned == nil {
		return nil
	}
	tellNotes(aligned.Notes)
	status := error(nil)
	for _, source := range aligned.Sources {
		if source.Rejected > 0 {
			tellNotes([]string{fmt.Sprintf("the rules of %s rejected %s, which tieout compare lists", source.Name, words.Count(source.Rejected, "row"))})
		} else if source.Rows == 0 {
			tellNotes([]string{source.Name + " has no rows"})
		}
		if source.Rejected > 0 || aligned.Empty() {
			status = errOpen
		}
	}
	return status
}

// write publishes every file and table that was asked for, or none.
func (f *goldenFlags) write(ctx context.Context, j *job.Job, date time.Time, rows *publish.Rows, t output.Table, feeds *feeds.Feeds) error {
	var batch output.Batch
	for _, path := range slices.DeleteFunc(slices.Clone(f.out.paths), func(path string) bool { return path == stdout }) {
		format, _ := f.out.formatOf(path)
		batch.AddFile(path, func(w io.Writer) error { return output.WriteTable(ctx, w, format, t, f.out.options) })
	}
	if (f.publish || f.into.URL != "") && rows.Aligned != nil && rows.Aligned.Empty() {
		return errors.New("no source has a row, so the outputs are left as they were")
	}
	if f.into.URL != "" {
		// Like every path on the command line, it is not relative to the job.
		url, name, err := new(job.Job).Database(&f.into, date)
		if err = cmp.Or(err, rows.CheckNotRead(url, name, date)); err != nil {
			return fmt.Errorf("--into: %w", err)
		}
		batch.AddTable(url, name, f.into.Mode, t)
	}
	if f.publish {
		notes, err := rows.AddOutputs(ctx, &batch, j.Outputs, date)
		if tellNotes(notes); err != nil {
			return err
		}
	}
	batch.Inputs = append(feeds.Paths(), j.ChoicesPath(), history.Path(j))
	published, err := batch.Publish(ctx)
	for _, name := range published {
		tell("wrote " + name)
	}
	return err
}
