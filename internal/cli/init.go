package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/job"
	"github.com/tieout-dev/tieout/internal/reconcile"
	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

func initCommand() *cobra.Command {
	var flags comparisonFlags
	var path string
	command := &cobra.Command{
		Use:   "init A B [C...]",
		Short: "Write a commented job from files",
		Long: `Write a job that compares the files, with the key that is found for them and the
flags that you give. A date in a file's name becomes {date}. Columns that seem to
correspond, by their names or their values, are renamed to match the first file's.`,
		Example: "  tieout init legacy=old-2027-01-04.xlsx replica=new-2027-01-04.xlsx -o pipeline",
		Args:    needs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if namesJob(args) {
				return errors.New("init makes a job from files; give two or more, and name the job with -o")
			}
			flags.noJob = true
			request, err := flags.request(args)
			if err != nil {
				return err
			}
			r, err := proposeAndCompare(command.Context(), request)
			if err != nil {
				return err
			}
			tellNotes(r.AllNotes())
			if path == "" {
				path = r.Job.Name()
			}
			if !job.IsFileName(path) {
				path += job.Suffix
			}
			saved, err := r.Job.Save(path, r.Result)
			if err != nil {
				return err
			}
			key := "no key"
			if names := r.Result.KeyNames(); len(names) > 0 {
				key = "the key " + words.Printable(strings.Join(names, ", "))
			}
			fmt.Printf("Wrote %s with %s, which pairs %s.\n", words.Printable(saved.Path), key, words.Count(r.Result.Rows.Paired, "row"))
			tellVariables(saved)
			return nil
		},
	}
	flags.register(command)
	_ = command.Flags().MarkHidden("no-job") // init never uses one
	command.Flags().StringVarP(&path, "output", "o", "", "the job's `NAME` or file (default: from the files' names)")
	return command
}

// proposeAndCompare renames the columns that seem to correspond, and compares.
func proposeAndCompare(ctx context.Context, request review.Request) (*review.Review, error) {
	var progress table.Progress
	defer showProgress(&progress)()
	feeds := reconcile.Open(request.Job, request.AsOf, &progress)
	defer feeds.Close()
	proposals, err := feeds.RenameAlike(ctx)
	if err != nil {
		return nil, err
	}
	for i, matches := range proposals {
		source := &request.Job.Sources[i]
		source.Renames = matches
		for _, m := range matches {
			request.Notes = append(request.Notes, fmt.Sprintf("%s: column %s is taken for %s (%s); check it in the job", source.Name, words.Quote(m.From), words.Quote(m.To), m.Evidence()))
		}
	}
	return review.FromFeeds(ctx, request, feeds)
}
