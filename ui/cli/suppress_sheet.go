package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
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
			request, entries, err := loadList(&comparisonFlags{}, args[:1])
			if err != nil {
				return err
			}
			if out.paths = append(out.paths, args[1:]...); !out.given() {
				out.format = string(output.CSV)
			}
			inputs := append(request.Job.Files(), request.Job.DataFiles(request.AsOf)...)
			return out.writeWith(inputs, func(w io.Writer, format output.Format) error {
				return output.WriteTable(command.Context(), w, format, suppress.Sheet(entries), out.options)
			})
		},
	}
	out.register(command, output.Formats{output.CSV, output.TSV, output.XLSX})
	return command
}

type importFlags struct {
	comparison             comparisonFlags
	options                sources.Options
	verdict, scope, author string
	replace, dryRun        bool
}

func suppressImportCommand() *cobra.Command {
	var f importFlags
	command := &cobra.Command{
		Use:   "import JOB FILE",
		Short: "Add the suppressions in a spreadsheet, or those typed into an XLSX report",
		Long: `Read a list that is kept as CSV or XLSX, or the verdicts and reasons that were typed
into an XLSX report. The values in the file are pinned, not today's. A row that is in
the list already changes nothing, and one that is not sound refuses the whole import.`,
		Example: `  tieout suppress import pipeline report.xlsx --dry-run
  tieout suppress import pipeline known-issues.csv --scope any-value`,
		Args: needs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return f.run(command.Context(), args[:len(args)-1], args[len(args)-1])
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.verdict, "verdict", review.DefaultVerdict, "the verdict `NAME` of rows that have none")
	flags.StringVar(&f.scope, "scope", suppress.Pinned.String(), "the `SCOPE` of rows that have none")
	flags.StringVar(&f.author, "author", "", "the `NAME` that signs rows without an author (default: $TIEOUT_AUTHOR, or your user name)")
	flags.StringVar(&f.options.Sheet, "sheet", "", "the `NAME` of the sheet that holds the list")
	flags.StringVar(&f.options.Encoding, "encoding", "", "the `NAME` of the file's encoding, if it is not UTF-8")
	flags.BoolVar(&f.replace, "replace", false, "also remove the suppressions that the file lacks")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what would change, and save nothing")
	f.comparison.registerQuietly(command)
	return command
}

func (f *importFlags) run(ctx context.Context, subject []string, path string) error {
	request, errRequest := f.comparison.request(subject)
	verdict, errVerdict := suppress.ParseVerdict(f.verdict)
	scope, errScope := suppress.ParseScope(f.scope)
	if err := cmp.Or(errRequest, errVerdict, errScope); err != nil {
		return err
	}
	s, err := openList(ctx, request)
	if err != nil {
		return err
	}
	job := suppress.Importing{Key: s.Job.Compare.Key, Sources: s.Job.SourceNames(), Scope: scope, Verdict: verdict}
	if s.review != nil {
		job.Key = s.review.Result.KeyNames()
	}
	rows, notes, err := suppress.Import(ctx, path, f.options, job)
	if err = cmp.Or(err, s.checkImported(rows)); err != nil {
		return fmt.Errorf("%w; nothing was imported", err)
	}
	tellNotes(notes)
	if f.replace && (len(rows) == 0 || rows[0].Stamped) {
		return errors.New("--replace needs a whole list, and this is a report or has no rows; nothing was imported")
	}
	change, others, err := suppress.Merge(s.entries, s.uses, rows, suppress.Note{Author: cmp.Or(f.author, s.Author), Date: s.Today})
	if err != nil {
		return err
	}
	if !f.replace {
		others = nil
	}
	if len(change.Add)+len(change.Replace)+len(others) == 0 {
		fmt.Printf("Nothing to import: the file has %s, and none is new.\n", words.Count(len(rows), "suppression"))
		return nil
	}
	return s.save(change, others, f.dryRun)
}

// checkImported refuses a row whose column, key or formula is misspelt, unless the list has it already.
func (s *listState) checkImported(rows []suppress.Imported) error {
	if s.review == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, entry := range s.entries {
		listed[entry.Same()] = true
	}
	for _, row := range rows {
		if !listed[row.Same()] {
			if err := row.CheckNames(s.review.Result); err != nil {
				return fmt.Errorf("%s: %w", row.Place, err)
			}
		}
	}
	return nil
}
