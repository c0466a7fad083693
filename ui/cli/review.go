package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/reports"
)

func reviewCommand() *cobra.Command {
	var flags recordedFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "review JOB",
		Short: "Open a recorded run in the workbench",
		Long: `Open a recorded run without reading the feeds again. Today's suppressions are laid
over it; the run itself never changes. Without a terminal, or with --format or
-o, the result is printed.`,
		Example: `  tieout review pipeline
  tieout review pipeline --as-of 2027-01-04`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := flags.jobRequest(args)
			if err != nil {
				return err
			}
			which, err := flags.selector(request)
			if err != nil {
				return err
			}
			return openOrPrint(command, request.OfRun(which), &out)
		},
	}
	flags.register(command)
	out.register(command, reports.Formats)
	return command
}
