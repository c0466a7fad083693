package cli

import (
	"context"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

func suppressExportCommand() *cobra.Command {
	var out outputFlags
	command := &cobra.Command{
		Use:     "export JOB [FILE]",
		Short:   "Write the list as CSV or XLSX, to be edited and imported again",
		Example: "  tieout suppress export pipeline -o suppressions.xlsx",
		Args:    cobra.MatchAll(needs(1), atMost(2)),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := savedJobRequest(&comparisonFlags{}, args[:1])
			if err != nil {
				return err
			}
			list, err := tableset.ReadList(newSession(""), request)
			if err != nil {
				return err
			}
			out.paths = append(out.paths, args[1:]...)
			if !out.given() {
				out.format = string(output.CSV)
			}
			return out.writeWith(command.Context(), request.Job, func(w io.Writer, format output.Format) error {
				return output.WriteTable(command.Context(), w, format, suppress.Sheet(list.Entries), out.options)
			})
		},
	}
	out.register(command, output.Formats{output.CSV, output.TSV, output.XLSX})
	return command
}

type importFlags struct {
	comparison             comparisonFlags
	from                   tableset.Import
	verdict, scope, author string
	dryRun                 bool
}

func suppressImportCommand() *cobra.Command {
	var f importFlags
	command := &cobra.Command{
		Use:   "import JOB FILE",
		Short: "Add the suppressions in a spreadsheet, or those typed into an XLSX report",
		Long: `Read a list that is kept as CSV or XLSX, or the verdicts, reasons, owners and comments that
were typed into an XLSX report. The values in the file are pinned, not today's. A row that is in
the list already changes nothing, and one that is not sound refuses the whole import.`,
		Example: `  tieout suppress import pipeline report.xlsx --dry-run
  tieout suppress import pipeline known-issues.csv --scope any-value`,
		Args: needs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return f.run(command.Context(), args[:len(args)-1], args[len(args)-1])
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.verdict, "verdict", "",
		"the verdict `NAME` of rows that have none; without it they stay open, as INVESTIGATING")
	flags.StringVar(&f.scope, "scope", suppress.Pinned.String(), "the `SCOPE` of rows that have none")
	flags.StringVar(&f.from.Table, "in-table", "", "of many tables, the `NAME` of that for rows that have none")
	flags.StringVar(&f.author, "author", "",
		"the `NAME` that signs rows without an author (default: $TIEOUT_AUTHOR, or your user name)")
	flags.StringVar(&f.from.Options.Sheet, "sheet", "", "the `NAME` of the sheet that holds the list")
	flags.StringVar(&f.from.Options.Encoding, "encoding", "", "the `NAME` of the file's encoding, if it is not UTF-8")
	flags.BoolVar(&f.from.Replace, "replace", false, "also remove the suppressions that the file lacks")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what would change, and save nothing")
	f.comparison.registerQuietly(command)
	return command
}

func (f *importFlags) run(ctx context.Context, subject []string, path string) error {
	request, err := f.comparison.request(subject)
	if err != nil {
		return err
	}
	f.from.Path = path
	if f.verdict != "" {
		if f.from.Verdict, err = request.Job.Allowed.Parse(f.verdict); err != nil {
			return err
		}
	}
	if f.from.Scope, err = suppress.ParseScope(f.scope); err != nil {
		return err
	}
	session := newSession(f.author)
	defer session.Close()
	list, err := openList(ctx, session, request)
	if err != nil {
		return err
	}
	importing, err := list.Import(ctx, f.from)
	if err != nil {
		return err
	}
	tellNotes(importing.Notes)
	if importing.Change.Len()+len(importing.Removed) == 0 {
		sayf("Nothing to import: the file has %s, and none is new.\n", words.Count(importing.Rows, "suppression"))
		return nil
	}
	importing.Change.Why = "imported from " + filepath.Base(path)
	return saveChange(list, importing.Change, importing.Removed, f.dryRun)
}
