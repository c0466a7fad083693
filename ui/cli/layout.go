package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

// layoutFlags pick the differences that a report lists, and how.
type layoutFlags struct {
	verdicts []string
	internal bool
	work     job.Work
	report   string
}

func (f *layoutFlags) register(command *cobra.Command) {
	registerVerdicts(command, &f.verdicts, &f.internal)
	registerWork(command, &f.work)
	command.Flags().StringVar(&f.report, "report", "", "write the job's own report with this `NAME`")
}

func registerVerdicts(command *cobra.Command, into *[]string, internal *bool) {
	flags := command.Flags()
	flags.StringSliceVar(into, "verdict", nil, "list only the differences with these `VERDICTS`, for an outside party")
	flags.BoolVar(internal, "internal", false, "with --verdict, keep the summary, the notes and the whole records")
}

func registerWork(command *cobra.Command, into *job.Work) {
	flags := command.Flags()
	flags.StringArrayVar(&into.Owners, "owner", nil,
		"list only the open differences that are assigned to `NAME`, or to nobody (repeatable)")
	flags.IntVar(&into.MinAge, "min-age", 0, "list only the open differences that are at least so many `DAYS` old")
}

func (f *layoutFlags) given() bool { return f.report != "" || len(f.verdicts) > 0 || f.work.Narrows() }

func (f *layoutFlags) of(j *job.Job) (job.Layout, error) {
	layout, own := j.Layout(f.report, f.verdicts)
	layout.Work = f.work
	layout.Internal = layout.Internal || f.internal
	if own || f.report == "" || f.report == job.Differences {
		return layout, nil
	}
	var names []string
	for _, l := range j.Layouts {
		names = append(names, l.Name)
	}
	return layout, fmt.Errorf("--report: the job defines no report %s; %s", words.Quote(f.report),
		words.Suggest(f.report, names))
}
