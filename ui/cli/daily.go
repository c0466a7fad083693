package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports"
)

// dailyCommands are those that record runs, or read the record.
func dailyCommands() []*cobra.Command {
	return []*cobra.Command{
		runCommand(), reviewCommand(), historyCommand(), reportCommand(), gateCommand(),
		signCommand(), evidenceCommand(), verifyCommand(),
		goldenCommand(), queryCommand(), watchCommand(), checkCommand(), pruneCommand(),
	}
}

// jobRequest is requestForJob for a command that takes no files in the place of a job.
func (f *readingFlags) jobRequest(args []string) (reconcile.Request, error) {
	if len(args) > 0 && isFile(args[0]) && !job.IsFileName(args[0]) {
		return reconcile.Request{}, fmt.Errorf("%s: this is not a job; write one for your files with tieout init", args[0])
	}
	return f.requestForJob(args)
}

// recordedFlags pick a recorded run.
type recordedFlags struct {
	readingFlags
	run int
}

func (f *recordedFlags) register(command *cobra.Command) {
	command.Flags().SortFlags = false
	command.Flags().StringVar(&f.asOf, "as-of", "", "take the last run of this `DATE` (default: the latest run)")
	command.Flags().IntVar(&f.run, "run", 0, "take the run with this `NUMBER`")
}

func (f *recordedFlags) selector(request reconcile.Request) (history.Selector, error) {
	which := history.Selector{Run: f.run}
	if f.asOf != "" {
		which.Date = request.AsOf
		if f.run != 0 {
			return which, errors.New("--as-of and --run each pick a run; give one")
		}
	}
	return which, nil
}

// withHistory calls use with the history of the job that the arguments name.
func (f *readingFlags) withHistory(
	ctx context.Context,
	args []string,
	use func(reconcile.Request, *history.History) error,
) error {
	request, err := f.jobRequest(args)
	if err != nil {
		return err
	}
	h, err := history.Open(ctx, request.Job)
	if err != nil {
		return err
	}
	defer h.Close()
	follow("reading the history", h.Progress())
	return use(request, h)
}

// writeReport sends a report of the history to each target. On a terminal and in
// data, its notes go to standard error.
func (f *outputFlags) writeReport(ctx context.Context, h *history.History, document *reports.Document) error {
	tellNotes(document.Notes)
	if format, _ := f.formatOf(f.targets()[0]); len(f.paths) == 0 && format == output.Text {
		document.Notes = nil
	}
	return f.write(ctx, h.Job, document)
}

// atMost checks that a command has no more than n arguments.
func atMost(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > n {
			return fmt.Errorf("%s has too many arguments; see %[1]s --help", command.CommandPath())
		}
		return nil
	}
}
