package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/query"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/reports/publish"
)

func queryCommand() *cobra.Command {
	var flags recordedFlags
	var out outputFlags
	var tables bool
	command := &cobra.Command{
		Use:   "query JOB SQL",
		Short: "Ask the recorded runs a question in SQL",
		Long: `Run one SELECT, in SQLite's dialect, over a copy of the history. The tables are
runs, sources, inputs, differences, changes and arrivals, and each source by its
name. "NAME@2027-01-04" is a source on a date, and "NAME@all" on every day.

For a job of many tables, "NAME.TABLE" is a source's rows of one, the table tables
lists those of each run, and the others but runs have a column table_name.`,
		Example: `  tieout query bonds --tables
  tieout query bonds 'select date, verdict, count(*) from differences where last group by 1, 2'
  tieout query bonds 'select isin, coupon from "alpha@2027-01-04" where coupon > 5' -o high.xml`,
		Args: atMost(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			asked := job.Query{Name: "Query"}
			if !tables && len(args) == 0 {
				return errors.New("tieout query needs JOB SQL; see tieout query --help")
			}
			if !tables {
				last := len(args) - 1
				asked.SQL = args[last]
				args = args[:last]
			}
			return flags.withHistory(ctx, args, func(request reconcile.Request, h *history.History) error {
				which, err := flags.selector(request)
				if err != nil {
					return err
				}
				if err := out.check(); err != nil {
					return err
				}
				var document *reports.Document
				if tables {
					document, err = listTables(ctx, h, which)
				} else {
					document, err = publish.Query(ctx, h, which, asked)
				}
				if err != nil {
					return err
				}
				return out.writeReport(ctx, h, document)
			})
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&tables, "tables", false, "list the tables and their columns")
	out.register(command, reports.Formats)
	flags.registerMemory(command)
	return command
}

// listTables returns the tables that a query about a run can use.
func listTables(ctx context.Context, h *history.History, which history.Selector) (*reports.Document, error) {
	run, err := h.Find(which)
	if err != nil {
		return nil, err
	}
	list, err := query.Tables(ctx, h, run)
	if err != nil {
		return nil, err
	}
	return reports.OfTable(list), nil
}
