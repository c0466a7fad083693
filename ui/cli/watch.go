package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/ui/watch"
)

func watchCommand() *cobra.Command {
	options := watch.Options{Log: os.Stderr, Now: time.Now}
	var settle string
	var flags readingFlags
	command := &cobra.Command{
		Use:   "watch JOB...",
		Short: "Run jobs when their feeds arrive, or on their schedule",
		Long: `Run each job once all its feeds have arrived and stopped changing, or at the times
of its schedule. Each run is logged on standard error, as is a feed that is late or
cannot be read. What was missed while stopped is made up for, and no delivery is
run twice.

With --once, the exit status is 0 if nothing was left open, 1 if something was, and
2 if a run failed.`,
		Example: `  tieout watch pipeline bonds
  tieout watch pipeline --once      for cron: run what is due, and exit`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			options.Author = author()
			if settle != "" {
				if options.Settle, err = job.ParseSettle(settle); err != nil {
					return fmt.Errorf("--settle: %w", err)
				}
			}
			var jobs []*job.Job
			jobArgs := slices.Collect(slices.Chunk(args, 1))
			if len(args) == 0 {
				jobArgs = [][]string{nil} // the folder's one job
			}
			for _, one := range jobArgs {
				request, err := flags.jobRequest(one)
				if err != nil {
					return err
				}
				jobs = append(jobs, request.Job)
			}
			meter.stop() // it mostly waits, and has its log
			if !options.Once {
				defer exit.Hold()() // a signal is its usual end, and no failure
			}
			summary, err := watch.Watch(command.Context(), jobs, options)
			switch {
			case err != nil || !options.Once:
				return err
			case command.Context().Err() != nil || summary.Failed:
				return errors.New("not everything that was due has been done; the log above says why")
			case summary.Open:
				return errOpen
			}
			return nil
		},
	}
	command.Flags().BoolVar(&options.Once, "once", false, "run what is due now, and exit")
	command.Flags().StringVar(&settle, "settle", "",
		"wait until the feeds have not changed for this `TIME` (default: the job's, or 10s)")
	command.Flags().StringVar(&flags.memory, "memory", "", "use temporary files past this `SIZE`, such as 2GiB")
	return command
}
