package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports"
)

func gateCommand() *cobra.Command {
	var flags readingFlags
	var out outputFlags
	var days int
	command := &cobra.Command{
		Use:   "gate JOB",
		Short: "Pass once enough business days in a row were clean",
		Long: `Count the clean business days in a row, back from today, and say what broke the
streak. A day is clean if its last run left nothing open. One with no run, or with
an empty or partial run, or with a table that could not be compared, is not. One
whose inputs were those of any earlier day, byte for byte, neither counts nor
breaks the streak. A day that failed still breaks it when it is later made a
holiday, and it starts again on the day that the job begins to compare less.
Days that were run again, or recorded late, are shown.

Exit status: 0 the streak is long enough, 1 it is not, 2 error.`,
		Example: `  tieout gate pipeline --days 10 && ./cut-over.sh
  tieout gate pipeline --as-of 2027-01-29 -o gate.pdf`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("days") && days < 1 {
				return errors.New("--days: a gate needs at least one day")
			}
			return flags.withHistory(command.Context(), args, func(request reconcile.Request, h *history.History) error {
				streak := h.Streak(command.Context(), request.AsOf, days)
				document := reports.Gate(h, streak, request.AsOf)
				document.Facts = append(document.Facts, reports.SignOffFacts(command.Context(), h, request.AsOf)...)
				err := out.writeReport(command.Context(), h, document)
				if err == nil && !streak.Passed() {
					tellNextStep(h, streak)
					return errOpen
				}
				return err
			})
		},
	}
	command.Flags().IntVar(&days, "days", 0, "the `NUMBER` of clean days needed (default: the job's, or 10)")
	command.Flags().StringVar(&flags.asOf, "as-of", "", "count back from this `DATE` (default: today)")
	out.register(command, reports.Formats)
	return command
}

// tellNextStep says what to do about the day that broke a streak, where that is not plain from its reason.
func tellNextStep(h *history.History, streak *history.Streak) {
	day := streak.Broken
	if day == nil {
		return
	}
	again := "tieout run " + h.Job.Name() + " --as-of " + day.Date.Format(time.DateOnly)
	switch last := h.Before(day.Date); {
	case day.Standing == history.Unclean:
		tellNote("a day is judged as it was recorded; once its differences are explained, record it again with " + again)
	case day.Standing == history.Missing && last != nil:
		tellNote("record that day with " + again + ", or count back from the run before it with --as-of " + last.Day())
	}
}
