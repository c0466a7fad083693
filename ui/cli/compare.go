package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
)

func compareCommand() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	var explain, quick bool
	command := &cobra.Command{
		Use:   "compare A B [C...] | JOB [NAME=PATH...]",
		Short: "Compare sources, and print or write the result",
		Long: `Compare sources, and print a summary or write the whole result. Nothing is recorded.

If a job in the current folder matches the files, its settings and suppressions apply.

Exit status: 0 nothing is open, 1 something is open or there were no rows, 2 error.
With --quick, 0 says only that counts and columns agree.`,
		Example: `  tieout compare ours.csv theirs.xlsx --key isin --tolerance 0.01
  tieout compare alpha=a.csv beta=b.csv gamma=c.csv --separator 'beta=;'
  tieout compare pipeline --as-of 2027-01-04 -o pipeline.xlsx
  tieout compare "$OLD_DB" "$NEW_DB" --quick
  git difftool -y -x 'tieout compare' -- '*.csv'`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := refuseClashes(command); err != nil {
				return err
			}
			request, err := flags.request(args)
			switch {
			case err != nil:
				return err
			case explain:
				request.Totals = out.forPeople()
				return printSQL(command.Context(), request)
			case quick:
				return printQuickLook(command.Context(), request, &out)
			}
			return printComparison(command.Context(), request, &out)
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&explain, "explain", false,
		"print the SQL that PostgreSQL or Trino would run, and compare nothing")
	command.Flags().BoolVar(&quick, "quick", false, "compare only the numbers of rows and the names of columns")
	out.maxOpen.register(command)
	out.register(command, reports.Formats)
	out.layout.register(command)
	return command
}

func printComparison(ctx context.Context, request reconcile.Request, out *outputFlags) error {
	if _, err := out.layout.of(request.Job); err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	request.Totals = out.forPeople()
	session := newSession("")
	defer session.Close()
	s, err := openSet(ctx, session, request)
	if err != nil {
		return err
	}
	return out.maxOpen.relax(s, printSet(ctx, s, out))
}

// printSet writes a result where the flags say, and prints its summary unless
// standard output is taken.
func printSet(ctx context.Context, s *tableset.Set, out *outputFlags) error {
	tellNotes(s.AllNotes())
	doing("summing up")
	if out.given() {
		layout, _ := out.layout.of(s.Job) // it has been checked
		document, err := reports.OfSet(ctx, s, layout)
		if err != nil {
			return err
		}
		if err := out.write(ctx, s.Job, document); err != nil {
			return err
		}
	}
	if !out.toStdout() {
		if err := reports.SetSummary(ctx, results, s, terminalWidth(), useColour()); err != nil {
			return err
		}
	}
	return statusOfSet(s)
}

func statusOfSet(s *tableset.Set) error {
	if err := s.Err(); err != nil {
		return err
	}
	if !s.Figures().Status.Clean() {
		return errOpen
	}
	return nil
}

func openSet(ctx context.Context, session *review.Session, request reconcile.Request) (*tableset.Set, error) {
	return tableset.Open(ctx, session, request, doing("comparing"))
}

func openReview(ctx context.Context, session *review.Session, request reconcile.Request) (*review.Review, error) {
	return session.Open(ctx, request, doing("comparing"))
}
