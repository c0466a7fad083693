package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/store"
)

type pruneFlags struct {
	before string
	keep   int
	runs   []int
	dryRun bool
	signed bool

	author, reason string
}

func pruneCommand() *cobra.Command {
	var f pruneFlags
	command := &cobra.Command{
		Use:   "prune JOB --before DATE | --keep DAYS | --run NUMBER",
		Short: "Delete old runs from a job's history",
		Long: `Delete runs for good, with the rows that no other run shares. Nothing else ever
deletes a run. The runs of a signed day are kept, unless you give --signed.
For unused suppressions, see tieout suppress prune.`,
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
					say("No run is that old.")
					return nil
				}
				if runs, err = f.spareSigned(command.Context(), h, runs); err != nil || len(runs) == 0 {
					return err
				}
				what := store.DescribeRuns(runs)
				size := h.Size()
				if f.dryRun {
					sayf("Would delete %s, and keep %s.\n", what, words.Number(len(h.Runs)-len(runs)))
					return nil
				}
				follow("deleting", h.Progress())
				err = h.Remove(command.Context(), runs, newSession(f.author).Author, f.reason)
				if err != nil {
					return err
				}
				freed := humanize.IBytes(uint64(max(0, size-h.Size())))
				sayf("Deleted %s, which freed %s; %s kept.\n", what, freed, words.Number(len(h.Runs)))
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
	flags.BoolVar(&f.signed, "signed", false, "delete the runs of signed days too, which withdraws their sign-offs")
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

// spareSigned returns those of some runs that may go. With --signed that is all, and their sign-offs are withdrawn.
func (f *pruneFlags) spareSigned(ctx context.Context, h *history.History, runs []*history.Run) ([]*history.Run, error) {
	book, err := signoff.Open(ctx, h)
	if err != nil && !f.signed {
		return nil, fmt.Errorf("%w; to prune without knowing what is signed, add --signed", err)
	}
	signed, rest, signOffs := book.Part(runs)
	var names []string
	for _, s := range signOffs {
		names = append(names, s.String())
	}
	switch {
	case signed == nil:
		return runs, nil
	case !f.signed && f.runs != nil:
		return nil, fmt.Errorf(
			"%s is on a day of %s; to delete it and withdraw that, add --signed",
			signed[0],
			words.List(names),
		)
	case !f.signed:
		sayf("Keeping %s, for %s; --signed deletes those too.\n", store.DescribeRuns(signed), words.List(names))
		return rest, nil
	}
	for _, s := range signOffs {
		if f.dryRun {
			break
		}
		own := slices.DeleteFunc(slices.Clone(signed), func(run *history.Run) bool { return !s.Period().Has(run.Date) })
		if err := book.Withdraw(ctx, s, newSession(f.author).Author, "pruned "+store.DescribeRuns(own)); err != nil {
			return nil, err
		}
	}
	sayf("%s %s.\n", pickVerb(f.dryRun, "Withdrew", "Would withdraw"), words.List(names))
	return runs, nil
}
