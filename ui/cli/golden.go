package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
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

Exit status: 0 written, 1 there were no rows, some were rejected or an output was
left as it was, 2 error.`,
		Example: `  tieout golden bonds -o bonds.parquet
  tieout golden bonds --columns isin,coupon,call --nested -o bonds.xml
  tieout golden bonds --explain
  tieout golden bonds --into '${MASTER_DB}' --table bond --mode replace`,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
	}
	flags := command.Flags()
	f.out.register(command, output.TableFormats)
	f.out.forPrograms(command)
	f.out.offerNesting(command)
	flags.StringSliceVar(&f.into.Columns, "columns", nil, "write only these `COLUMNS`, in this order")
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

func (f *goldenFlags) check(j *job.Job) error {
	switch {
	case (f.into.URL == "") != (f.into.Table == "") || f.mode != "" && f.into.URL == "":
		return errors.New("to write to a database, give both --into URL and --table NAME")
	case f.into.Explain && f.into.Source != "":
		return errors.New("--explain is for the golden record; leave out --explain or --source")
	case f.publish && len(j.Outputs) == 0:
		return fmt.Errorf("%s: the job lists no outputs; add some, or name a file with -o", j.Path)
	}
	if f.mode != "" {
		mode, err := output.ParseMode(f.mode)
		if err != nil {
			return err
		}
		f.into.Mode = mode
	}
	if err := f.out.check(); err != nil {
		return err
	}
	return publish.CheckJob(j)
}

func (f *goldenFlags) run(ctx context.Context, args []string) error {
	request, err := f.jobRequest(args)
	if err != nil {
		return err
	}
	if err := f.check(request.Job); err != nil {
		return err
	}
	if err := refuseManyTables(ctx, request); err != nil {
		return err
	}
	progress := doing("reading")
	session := newSession("")
	defer session.Close()

	// Whether outputs may be written depends on how its sources compare.
	var r *review.Review
	var opened *feeds.Feeds
	isOutput := func(path string) bool { return publish.IsOutput(request.Job, path, request.AsOf) }
	overwrites := slices.ContainsFunc(f.out.paths, isOutput)
	if f.publish || overwrites || f.into.URL != "" && (f.into.Source == "" || request.Job.HasChecks()) {
		request.KeepRows = true
		if r, err = session.Open(ctx, request, progress); err != nil {
			return err
		}
		if overwrites {
			if err := publish.HoldIfShort(r); err != nil {
				return err
			}
		}
		opened = r.Feeds
	} else {
		if opened, err = request.Feeds(progress); err != nil {
			return err
		}
		defer opened.Close()
	}
	p := publish.NewPublisher(request.Job, opened, progress)
	defer p.Close()
	t, err := p.Table(ctx, &f.into)
	if err != nil {
		return err
	}
	gaps, incomplete := p.GoldenGaps()
	tellNotes(gaps)
	err = f.write(ctx, p, t, r)
	if err == nil && (incomplete || p.Left) {
		return errOpen
	}
	return err
}

// refuseManyTables keeps the golden record from being made of the first of many tables alone.
func refuseManyTables(ctx context.Context, request reconcile.Request) error {
	plan, err := tableset.Find(ctx, request)
	if err != nil {
		return err
	}
	defer plan.Close()
	if plan.Many() {
		return fmt.Errorf("%s: %w", request.Job.Path, choices.ErrManyTables)
	}
	return nil
}

// write publishes every file and table that was asked for, or none.
func (f *goldenFlags) write(ctx context.Context, p *publish.Publisher, t output.Table, r *review.Review) error {
	defer func() { tellNotes(p.Notes) }()
	if err := f.gather(ctx, p, t, r); err != nil {
		return err
	}
	if f.out.toStdout() || !f.out.given() && !f.publish && f.into.URL == "" {
		format, _ := f.out.formatOf(stdout) // it has been checked
		if err := output.WriteTable(ctx, standardOutput(), format, t, f.out.options); err != nil {
			return err
		}
	}
	published, err := p.Publish(ctx)
	for _, name := range published {
		tell("wrote " + name)
	}
	return err
}

func (f *goldenFlags) gather(ctx context.Context, p *publish.Publisher, t output.Table, r *review.Review) error {
	for _, path := range f.out.paths {
		if path == stdout {
			continue
		}
		format, _ := f.out.formatOf(path) // it has been checked
		err := p.AddFile(ctx, path, func(w io.Writer) error { return output.WriteTable(ctx, w, format, t, f.out.options) })
		if err != nil {
			return err
		}
	}
	if f.into.URL != "" {
		if err := p.AddTable(ctx, &f.into, r); err != nil {
			return fmt.Errorf("--into: %w", err)
		}
	}
	if !f.publish {
		return nil
	}
	h, err := history.Open(ctx, r.Job)
	if err != nil {
		return err
	}
	defer h.Close()
	return p.AddOutputs(ctx, h, r)
}
