package cli

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/ui"
)

// Command returns the root of the command line.
func Command() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	root := &cobra.Command{
		Use:   "tieout [A B [C...] | JOB]",
		Short: "Reconcile tables, and remember what has been explained",
		Long: `tieout aligns the rows of two or more sources by key, shows their differences
field by field, and remembers the ones you tag so that later runs suppress them.

Given files or a job, it opens the workbench. Without a terminal, or with
--format or -o, it acts as "tieout compare". A source is PATH or NAME=PATH, and
"-" is standard input.

Exit status: 0 nothing is open, 1 something is open or there were no rows, 2 error.`,
		Example: `  tieout demo                             try it on a bundled example
  tieout legacy.xlsx replica.xlsx         review two files; the key is found
  tieout compare a.csv b.csv --key id     print the differences
  tieout pipeline                         open the job pipeline.tieout.yaml`,
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && len(job.In(".")) != 1 && interactive(&out) {
				return openStartScreen(command, &flags)
			}
			if len(args) == 0 && len(job.In(".")) == 0 {
				return command.Help()
			}
			if err := misspeltCommand(command, args); err != nil {
				return err
			}
			request, err := flags.request(args)
			if err != nil {
				return err
			}
			if flags.asOf == "" && interactive(&out) {
				request = request.AtLatestDelivery()
			}
			return openOrPrint(command, request, &out)
		},
	}
	flags.register(root)
	out.register(root, reports.Formats)
	root.PersistentPreRunE = refuseLoginAsOutput
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false
	root.AddCommand(demoCommand(), compareCommand(), initCommand(), readCommand(), testCommand(), suppressCommand())
	root.AddCommand(assignCommand(), commentCommand(), matchCommand())
	root.AddCommand(dailyCommands()...)
	root.AddCommand(controlCommands()...)
	root.AddCommand(schemaCommand())
	completeJobs(root)
	refuseRepeats(root)
	return root
}

// misspeltCommand catches a first argument that is neither a file nor a job, and is nearly a command.
func misspeltCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || exists(args[0]) || exists(args[0]+job.Suffix) {
		return nil
	}
	if nearest, ok := words.Nearest(args[0], commandNames(root)); ok {
		return fmt.Errorf("there is no command, file or job %s; did you mean tieout %s?", words.Quote(args[0]), nearest)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// interactive reports whether the user is there to work in the workbench.
func interactive(out *outputFlags) bool {
	return !out.given() && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

// openOrPrint opens the workbench if it can be used, and otherwise prints the result.
func openOrPrint(command *cobra.Command, request reconcile.Request, out *outputFlags) error {
	if !interactive(out) {
		return printComparison(command.Context(), request, out)
	}
	request.Totals = true
	meter.stop()
	s, err := ui.Run(command.Context(), newSession(""), request)
	return leaveWorkbench(command, request, s, err)
}

// leaveWorkbench tells how things stand once the workbench has closed.
func leaveWorkbench(command *cobra.Command, request reconcile.Request, s *tableset.Set, err error) error {
	switch {
	case err != nil:
		return err
	case command.Context().Err() != nil:
		return command.Context().Err()
	case s == nil:
		return fmt.Errorf("stopped before the sources were compared")
	}
	sayf("%s: %s\n", words.Printable(s.Job.Name()), standing(s))
	tellSaved(request.Job, s.Job)
	return statusOfSet(s)
}

// standing is a set in one line.
func standing(s *tableset.Set) string {
	f := s.Figures()
	line := fmt.Sprintf("%s open, %s explained; paired %s, overall %s",
		words.Number(f.Open), words.Number(f.Explained), f.Cells.Paired(), f.Cells.Overall())
	if s.One() != nil {
		return line
	}
	if leftOut := f.LeftOut(); leftOut != "" {
		line += ", " + leftOut
	}
	return words.Count(len(s.Tables), "table") + ", " + line
}

func tellSaved(before, after *job.Job) {
	if before.Path == "" && after.Path != "" {
		tell(fmt.Sprintf("saved the job %s, with its suppressions in %s", after.Path, after.ListPath()))
		tellVariables(after)
	}
}

func tellVariables(saved *job.Job) {
	if names := saved.Variables(); len(names) > 0 {
		tell("no password is saved; set " + words.List(names) + " in the environment to run the job")
	}
}

// release is set when a release is built.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
