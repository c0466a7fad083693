package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/reports"
)

type logFlags struct {
	audit.Filter
	from, to string
	out      outputFlags
}

func logCommand() *cobra.Command {
	var f logFlags
	command := &cobra.Command{
		Use:   "log JOB",
		Short: "Show all that was done in a job, by whom, when and why",
		Long: `Show every tag, edit, removal, undo, redo, approval, rejection, choice, match, edit
of the job, run and prune, oldest first. What was edited by hand is entered when next
seen, as now.

Exit status: 0 the log is as it was written, 2 it is not, or another error.`,
		Example: `  tieout log pipeline --last 20
  tieout log pipeline --id 3f9a1c07
  tieout log pipeline --action approve,reject --from 2027-01-01 -o january.xlsx`,
		Args: atMost(1),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.Actions, "action", nil, "only these `ACTIONS`, such as tag, remove, approve, job or run")
	flags.StringVar(&f.Author, "by", "", "only what `AUTHOR` did")
	flags.BoolVar(&f.Outside, "by-hand", false, "only what was edited by hand, or came by git")
	flags.StringVar(&f.from, "from", "", "only what was entered on this `DATE` or later")
	flags.StringVar(&f.to, "to", "", "only what was entered on this `DATE` or earlier")
	flags.StringVar(&f.ID, "id", "", "only what was done to the item with this `ID`")
	flags.StringVar(&f.Text, "find", "", "only the items and entries that hold this `TEXT`, such as a key")
	flags.IntSliceVar(&f.Numbers, "entry", nil, "only the items of the entries with these `NUMBERS`")
	flags.BoolVar(&f.Details, "details", false, "a row for each item, where an entry is about several")
	flags.IntVar(&f.Last, "last", 0, "only the last `N` rows")
	f.out.register(command, reports.Formats)
	return command
}

func (f *logFlags) run(command *cobra.Command, args []string) error {
	ctx := command.Context()
	if err := f.readDates(); err != nil {
		return err
	}
	j, err := job.ToDecide(openJob(args))
	if err != nil {
		return err
	}
	log, err := audit.OpenLog(ctx, j)
	if err != nil {
		return err
	}
	defer log.Close()
	for _, action := range f.Actions {
		if known := log.Actions(); !slices.Contains(known, action) {
			return fmt.Errorf("--action: there is no action %s; %s", words.Quote(action), words.Suggest(action, known))
		}
	}
	rows, err := log.Rows(ctx, f.Filter)
	if err != nil {
		return err
	}
	document := reports.Log(log, rows, f.Detailed())
	if format, _ := f.out.formatOf(f.out.targets()[0]); format == output.Text || !reports.ForPeople(format) {
		tellNotes(document.Notes[min(1, len(log.Faults)):]) // the first fault is the error
		document.Notes, document.Facts = nil, nil
	}
	if err := f.out.write(ctx, j, document); err != nil || log.Faults == nil {
		return err
	}
	return log.Faults[0]
}

func (f *logFlags) readDates() (err error) {
	if f.from != "" {
		if f.From, err = words.ParseDate(f.from); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
	}
	if f.to != "" {
		if f.To, err = words.ParseDate(f.to); err != nil {
			return fmt.Errorf("--to: %w", err)
		}
	}
	return nil
}
