package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/reports/publish"
)

type reportFlags struct {
	recordedFlags
	out      outputFlags
	report   publish.Report
	from, to string
}

func reportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "report JOB KIND",
		Short: "Report on the recorded runs",
		Long: `Report on the recorded runs, without reading the feeds. KIND is one of:

  differences    the result of one run
  ageing         its open differences by age, and those resolved since the day before
  suppressions   the suppression list, and what each entry covers in that run
  statement      the reconciliation statement of that run, or of the files if none is recorded
  changes        each field that a source changed from one day to the next
  arrivals       the rows that are new, terminated or expired
  scorecard      coverage, agreement and outliers, by source and column

or the name of one of the job's own reports or queries. Those and the first four are about
the latest run, unless --as-of or --run picks another. The rest cover every day.`,
		Example: `  tieout report bonds changes --source alpha --key XS0123456789
  tieout report bonds arrivals --from 2027-01-04 -o arrivals.xlsx
  tieout report bonds differences --as-of 2027-01-04 -o bonds.pdf`,
		Args: cobra.MatchAll(needs(1), atMost(2)),
		RunE: func(command *cobra.Command, args []string) error {
			f.report.Kind = args[len(args)-1]
			if len(args) == 1 && (job.IsFileName(args[0]) || exists(args[0]+job.Suffix)) {
				return errors.New("say which report; " + words.Suggest("", new(job.Daily).ReportKinds()))
			}
			ctx := command.Context()
			return f.withHistory(ctx, args[:len(args)-1], func(request reconcile.Request, h *history.History) error {
				if err := publish.CheckKind(h.Job, f.report.Kind); err != nil {
					return err
				}
				if err := f.checkApplicable(command, h.Job); err != nil {
					return err
				}
				if err := f.parseSelection(request); err != nil {
					return err
				}
				if err := f.out.check(); err != nil {
					return err
				}
				return f.write(ctx, request, h)
			})
		},
	}
	flags := command.Flags()
	f.register(command)
	flags.StringVar(&f.report.Filter.Source, "source", "", "only the source with this `NAME`")
	flags.StringArrayVar(&f.report.Filter.Tables, "table", nil,
		"of many tables, only those with this `NAME`, or that fit it as a glob (repeatable)")
	flags.StringArrayVar(&f.report.Filter.Key, "key", nil, "only the row with this `KEY`; repeat it for each part")
	flags.StringArrayVar(&f.report.Filter.Columns, "column", nil, "only changes in this `COLUMN` (repeatable)")
	flags.StringVar(&f.from, "from", "", "only the days from this `DATE`")
	flags.StringVar(&f.to, "to", "", "only the days up to this `DATE`")
	flags.BoolVar(&f.report.Filter.EveryRun, "every-run", false, "go from run to run, and not from day to day")
	flags.BoolVar(&f.report.All, "all", false, "have ageing list explained differences too")
	registerVerdicts(command, &f.report.Verdicts, &f.report.Internal)
	registerWork(command, &f.report.Work)
	f.out.register(command, reports.Formats)
	return command
}

// checkApplicable refuses a filter that the report would ignore.
func (f *reportFlags) checkApplicable(command *cobra.Command, j *job.Job) error {
	var own []string
	switch f.report.Kind {
	case job.Changes:
		own = []string{"source", "from", "to", "key", "every-run", "column"}
	case job.Arrivals:
		own = []string{"source", "from", "to", "key", "every-run"}
	case job.Scorecard:
		own = []string{"source", "from", "to"}
	case job.Ageing:
		own = []string{"run", "all", "owner", "min-age"}
	default:
		own = []string{"run"}
	}
	if j.ListsDifferences(f.report.Kind) {
		own = append(own, "verdict", "internal", "owner", "min-age")
	}
	if !slices.ContainsFunc(j.Queries, func(q job.Query) bool { return q.Name == f.report.Kind }) {
		own = append(own, "table")
	}
	filters := []string{
		"source", "table", "from", "to", "key", "every-run", "column", "run", "all",
		"verdict", "internal", "owner", "min-age",
	}
	for _, name := range filters {
		if command.Flags().Changed(name) && !slices.Contains(own, name) {
			return fmt.Errorf("--%s does not apply to the report %s; see tieout report --help", name, words.Quote(f.report.Kind))
		}
	}
	return nil
}

// parseSelection gives the report the period and the run that the flags pick.
func (f *reportFlags) parseSelection(request reconcile.Request) (err error) {
	period := &f.report.Filter.Period
	if f.from != "" {
		if period.From, err = words.ParseDate(f.from); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
	}
	// A report on many days, as of a date, ends there.
	if to := cmp.Or(f.to, f.asOf); to != "" {
		if period.To, err = words.ParseDate(to); err != nil {
			return fmt.Errorf("--to: %w", err)
		}
	}
	if !period.To.IsZero() && period.To.Before(period.From) {
		return errors.New("the last day is before the first; swap --from and --to")
	}
	f.report.Which, err = f.selector(request)
	return err
}

func (f *reportFlags) write(ctx context.Context, request reconcile.Request, h *history.History) error {
	session := newSession("")
	defer session.Close()
	if f.report.Kind == job.Suppressions && len(h.Runs) == 0 {
		list, err := tableset.ReadList(session, request)
		if err != nil {
			return err
		}
		tellNote("hits are not counted, because no run is recorded")
		return f.out.writeReport(ctx, h, reports.Suppressions(list.Entries, nil))
	}
	var about *tableset.Set
	if f.report.OfOneRun(h.Job) {
		var err error
		if about, err = f.load(ctx, session, request, len(h.Runs) > 0); err != nil {
			return err
		}
	}
	document, err := f.report.Build(ctx, h, about)
	if err != nil {
		return err
	}
	if err := f.out.writeReport(ctx, h, document); err != nil {
		return err
	}
	if !h.Job.ListsDifferences(f.report.Kind) {
		return nil
	}
	return statusOfSet(about)
}

// load returns the run that the flags pick, with the tables that they do. A statement needs none to be recorded.
func (f *reportFlags) load(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	recorded bool,
) (*tableset.Set, error) {
	if recorded || f.report.Which.Run != 0 || !request.Job.IsStatement(f.report.Kind) {
		request = request.OfRun(f.report.Which)
	}
	plan, err := tableset.Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if wanted := f.report.Filter.Tables; wanted != nil {
		if err := plan.Narrow(wanted); err != nil {
			return nil, fmt.Errorf("--table: %w", err)
		}
	}
	return plan.Compare(ctx, session, nil, nil)
}
