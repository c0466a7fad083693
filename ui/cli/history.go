package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports"
)

func historyCommand() *cobra.Command {
	var out outputFlags
	command := &cobra.Command{
		Use:   "history JOB",
		Short: "List a job's recorded runs",
		Args:  atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			return new(readingFlags).withHistory(command.Context(), args, func(_ reconcile.Request, h *history.History) error {
				if len(h.Runs) == 0 {
					tellNote("no run is recorded; record one with tieout run")
				}
				return out.writeReport(command.Context(), h, reports.Runs(h))
			})
		},
	}
	out.register(command, reports.Formats)
	return command
}
