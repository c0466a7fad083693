package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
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

With --from, each business day of a period is run in turn and gets one line. A day
that fails does not stop the others, and the exit status is the worst of them all.

Exit status: 0 nothing is open, 1 something is open or there were no rows, 2 error.`,
		Example: `  tieout run pipeline
  tieout run pipeline --as-of 2027-01-04 replica=corrected.csv
  tieout run pipeline --from 2027-01-04 --to 2027-01-15`,
		RunE: func(command *cobra.Command, args []string) error {
			request, err := (&readingFlags{asOf: flags.asOf}).jobRequest(args)
			if err == nil {
				err = cmp.Or(flags.apply(request.Job), out.check())
			}
			if err != nil {
				return err
			}
			if period.given() {
				if len(args) > 1 || out.given() || flags.asOf != "" {
					return errors.New("--from and --to run the job's own files and reports; leave out NAME=PATH, --as-of, --format and -o")
				}
				return period.run(command.Context(), request, flags.leniency())
			}
			return runJob(command.Context(), request, flags.leniency(), &out)
		},
	}
	period.register(command)
	out.register(command, reports.Formats)
	flags.registerQuietly(command)
	return command
}

// leniency says how the flags make a run less strict than its job, if they do.
func (f *comparisonFlags) leniency() string {
	if len(f.ignore)+len(f.tolerances)+len(f.ignoreCase) > 0 || f.valuesOnly {
		return "flags made it less strict than the job"
	}
	return ""
}

func runJob(ctx context.Context, request review.Request, partial string, out *outputFlags) error {
	request.Job.Compare.Totals = out.forPeople()
	outcome, err := record(ctx, request, partial)
	if outcome == nil {
		return err
	}
	status := printRun(ctx, outcome.Review, out)
	if outcome.Run.Partial != "" && len(outcome.Run.Sources) > 1 && outcome.Review.Clean() {
		tellNotes([]string{"the gate will not count this run as clean: " + outcome.Run.Partial})
	}
	tellNotes(outcome.Notes)
	tell("recorded " + outcome.Run.String())
	for _, name := range outcome.Published {
		tell("wrote " + name)
	}
	return cmp.Or(err, status)
}

func record(ctx context.Context, request review.Request, partial string) (*publish.Outcome, error) {
	var progress table.Progress
	defer showProgress(&progress)()
	return publish.Run(ctx, history.Recording{Request: request, At: time.Now(), Partial: partial, Progress: &progress})
}

// printRun is printReview, but for one source alone it claims no match.
func printRun(ctx context.Context, r *review.Review, out *outputFlags) error {
	if source := r.Result.Sources[0]; len(r.Result.Sources) == 1 && len(r.Result.Differences) == 0 && !out.given() {
		tellNotes(r.AllNotes())
		fmt.Printf("%s: %s, and no other source to compare with\n", source.Name, words.Count(source.Rows, "row"))
		return statusOf(r)
	}
	return printReview(ctx, r, out)
}
