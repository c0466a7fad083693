package cli

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/store"
)

type pruneFlags struct {
	before string
	keep   int
	runs   []int
	dryRun bool

	author, reason string
}

func pruneCommand() *cobra.Command {
	var f pruneFlags
	command := &cobra.Command{
		Use:   "prune JOB --before DATE | --keep DAYS | --run NUMBER",
		Short: "Delete old runs from a job's history",
		Long: `Delete runs for good, with the rows that no other run shares. Nothing else ever
deletes a run. For unused suppressions, see tieout suppress prune.`,
		Example: `  tieout prune pipeline --before 2026-01-01 --dry-run
  tieout prune pipeline --keep 250`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			return new(readingFlags).withHistory(command.Context(), args, func(_ reconcile.Request, h *history.History) error {
				runs, err := f.pick(h)
				if err != nil {
					return err
				}
				if len(runs) == 0 {
					fmt.Println("No run is that old.")
					return nil
				}
				what := store.DescribeRuns(runs)
				size := h.Size()
				if f.dryRun {
					fmt.Printf("Would delete %s, and keep %s.\n", what, words.Number(len(h.Runs)-len(runs)))
					return nil
				}
				if err := h.Remove(command.Context(), runs, newSession(f.author).Author, f.reason); err != nil {
					return err
				}
				freed := humanize.IBytes(uint64(max(0, size-h.Size())))
				fmt.Printf("Deleted %s, which freed %s; %s kept.\n", what, freed, words.Number(len(h.Runs)))
				return nil
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.before, "before", "", "delete the runs from before this `DATE`")
	flags.IntVar(&f.keep, "keep", 0, "delete all but the runs of the last `DAYS` that have one")
	flags.IntSliceVar(&f.runs, "run", nil, "delete the runs with these `NUMBERS`")
	flags.StringVar(&f.reason, "reason", "", "`TEXT` that says why, for the log")
	flags.StringVar(&f.author, "author", "", authorHelp)
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what would go, and delete nothing")
	return command
}

func (f *pruneFlags) pick(h *history.History) ([]*history.Run, error) {
	switch {
	case f.before != "" && f.keep == 0 && f.runs == nil:
		date, err := words.ParseDate(f.before)
		if err != nil {
			return nil, fmt.Errorf("--before: %w", err)
		}
		runs, err := h.OlderThan(date)
		if err != nil {
			return nil, fmt.Errorf("--before: %w", err)
		}
		return runs, nil
	case f.keep > 0 && f.before == "" && f.runs == nil:
		return h.BeforeLast(f.keep)
	case f.runs != nil && f.before == "" && f.keep == 0:
		return h.Numbered(f.runs)
	}
	return nil, errors.New("say which runs to delete, " +
		"with one of --before DATE, --keep DAYS (at least 1) and --run NUMBER")
}
