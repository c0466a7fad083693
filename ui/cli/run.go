package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/reports/publish"
)

func runCommand() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	var period periodFlags
	command := &cobra.Command{
		Use:   "run JOB [NAME=PATH...]",
		Short: "Compare, record the run, and write the job's reports",
		Long: `Compare a job's sources, and add the run to its history: the inputs and their
hashes, the job, the differences with their verdicts, and every source's rows.
Then write the job's reports and outputs. The last run of a date stands for that day.
Many tables are one run. It is recorded even if one of them cannot be read.

With --from, each business day of a period is run in turn and gets one line. A day
that fails does not stop the others, and the exit status is the worst of them all.
A job with {previous} in a path is run for each delivery instead, on whatever day it
came. Notes name the days and the deliveries that were passed over.

Exit status: 0 nothing is open, 1 something is open or there were no rows, 2 error.`,
		Example: `  tieout run pipeline
  tieout run pipeline --as-of 2027-01-04 replica=corrected.csv
  tieout run pipeline --from 2027-01-04 --to 2027-01-15`,
		RunE: func(command *cobra.Command, args []string) error {
			request, err := flags.jobRequest(args)
			if err != nil {
				return err
			}
			if err := out.checkFor(command.Context(), request.Job); err != nil {
				return err
			}
			if period.given() {
				if len(args) > 1 || out.given() || flags.asOf != "" {
					return errors.New("--from and --to run the job's own files and reports; " +
						"leave out NAME=PATH, --as-of, --format and -o")
				}
				return period.run(command.Context(), request)
			}
			return runJob(command.Context(), request, &out)
		},
	}
	period.register(command)
	out.register(command, reports.Formats)
	flags.registerQuietly(command)
	return command
}

func runJob(ctx context.Context, request reconcile.Request, out *outputFlags) error {
	request.Totals = out.forPeople()
	session := newSession("")
	defer session.Close()
	outcome, err := record(ctx, session, request)
	if outcome == nil {
		return err
	}
	status := printRun(ctx, outcome.Set, out)
	if outcome.Run.Partial != "" && len(outcome.Run.Sources) > 1 && status == nil {
		tellNote("the gate will not count this run as clean: " + outcome.Run.Partial)
	}
	tellNotes(outcome.Remarks)
	tell("recorded " + outcome.Run.String())
	for _, name := range outcome.Published {
		tell("wrote " + name)
	}
	return cmp.Or(err, status)
}

func record(ctx context.Context, session *review.Session, request reconcile.Request) (*publish.Outcome, error) {
	return publish.Run(ctx, session, request, time.Now(), doing("comparing"))
}

// printRun is printSet, but for one source alone it claims no match.
func printRun(ctx context.Context, s *tableset.Set, out *outputFlags) error {
	r := s.One()
	if r == nil || len(r.Result.Sources) > 1 || len(r.Result.Differences) > 0 || out.given() {
		return printSet(ctx, s, out)
	}
	tellNotes(s.AllNotes())
	source := r.Result.Sources[0]
	sayf("%s: %s, and no other source to compare with\n", source.Name, words.Count(source.Rows, "row"))
	return statusOfSet(s)
}
