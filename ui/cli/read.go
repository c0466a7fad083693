package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

type readFlags struct {
	readingFlags
	out   outputFlags
	trace []string
}

func readCommand() *cobra.Command {
	var flags readFlags
	command := &cobra.Command{
		Use:   "read FILE... | JOB SOURCE",
		Short: "Print a source as tieout reads it, or convert it",
		Long: `Print one source after its rules, or write it in another format. Rows keep their
order, and local spellings become plain ones. Several files form one table.`,
		Example: `  tieout read feed.xml
  tieout read positions.csv.gz -o positions.parquet
  tieout read bonds alpha --format json --nested
  tieout read bonds alpha --trace XS0123456789`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.out.register(command, output.TableFormats)
	flags.out.offerNesting(command)
	command.Flags().StringArrayVar(&flags.trace, "trace", nil,
		"show what each rule and merge does to the row with this `KEY`, or COLUMN=VALUE")
	flags.register(command)
	return command
}

// request returns what to read, and the name of the source in it that the arguments mean.
func (f *readFlags) request(args []string) (request reconcile.Request, name string, err error) {
	if !job.IsFileName(args[0]) && (isFile(args[0]) || !exists(args[0]+job.Suffix)) {
		source := job.Source{Name: "source"}
		for _, arg := range args {
			source.Given = append(source.Given, job.ParseArgument(arg).Path)
		}
		request, err = f.requestFor(&job.Job{Sources: []job.Source{source}}, job.Overrides{})
		return request, source.Name, err
	}
	if len(args) > 1 && job.IsSourceName(args[1]) {
		name = args[1]
		args = slices.Concat(args[:1], args[2:])
	}
	request, err = f.requestForJob(args)
	switch {
	case err != nil || name != "":
		return request, name, err
	case len(request.Job.Sources) > 1:
		return request, "", errors.New("say which source of the job to read; " + words.Suggest("", request.Job.SourceNames()))
	}
	return request, request.Job.Sources[0].Name, nil
}

func (f *readFlags) run(ctx context.Context, args []string) error {
	request, name, err := f.request(args)
	if err != nil {
		return err
	}
	if err := f.out.check(); err != nil {
		return err
	}
	if request.Job.ComparesMany() {
		if request, err = tableset.OneTable(ctx, request); err != nil {
			return err
		}
	}
	opened, err := request.Feeds(doing("reading"))
	if err != nil {
		return err
	}
	defer opened.Close()
	if len(f.trace) > 0 {
		return f.printTrace(ctx, opened, name)
	}
	source, err := opened.Source(ctx, name)
	if err != nil {
		return err
	}
	rows, notes, err := opened.Export(ctx, source, opened.Job().Compare.Key, f.out.writesAny(output.Format.UsesValues))
	if err != nil {
		return err
	}
	tellNotes(notes)
	err = f.out.writeWith(ctx, request.Job, func(w io.Writer, format output.Format) error {
		write := func(w io.Writer) error { return output.WriteTable(ctx, w, format, rows, f.out.options) }
		if source.Steps != nil && slices.Contains(f.out.targets(), stdout) {
			return output.WholeOrNothing(w, write) // a rule may abort at the last row
		}
		return write(w)
	})
	if err != nil || source.Rejected == nil {
		return err
	}
	return tellRejected(source)
}

// tellRejected lists the rows that a source's rules left out as faulty.
func tellRejected(source *feeds.Source) error {
	const most = 20
	rejected, count := source.FirstRejected(most)
	if count == 0 {
		return nil
	}
	for _, row := range rejected {
		tell(fmt.Sprintf("%s: rejected: %s", row.Place, row.Message()))
	}
	tell(words.Count(count, "row") + " rejected in all")
	return errOpen
}
