package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
)

func initCommand() *cobra.Command {
	var flags comparisonFlags
	var path string
	var common bool
	command := &cobra.Command{
		Use:   "init A B [C...]",
		Short: "Write a commented job from files",
		Long: `Write a job that compares the files, with the key that is found for them and the
flags that you give. Columns that seem to correspond, by their names or their
values, are renamed to match the first file's.

A date in a file's name becomes {date}. Two files of one feed, a business day
apart, become {previous} and {date}, so that each day is compared with the last.`,
		Example: `  tieout init legacy=old-2027-01-04.xlsx replica=new-2027-01-04.xlsx -o pipeline
  tieout init alpha=a.csv beta=b.xml gamma=c.json --common -o bonds
  tieout init before=2027-01-04.csv after=2027-01-05.csv -o prices`,
		RunE: func(command *cobra.Command, args []string) error {
			if namesJob(args) {
				return errors.New("init makes a job from files; give two or more, or two days of one feed, and name the job with -o")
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
			r.Job.FollowFeed()
			treatLoneColumns(r, common)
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
			fmt.Println("Open it with:", words.Printable(commandFor(saved, r)))
			tellVariables(saved)
			return nil
		},
	}
	flags.register(command)
	_ = command.Flags().MarkHidden("no-job") // init never uses one
	command.Flags().BoolVar(&common, "common", false, "select only the columns that two or more of the files have")
	command.Flags().StringVarP(&path, "output", "o", "", "the job's `NAME` or file (default: from the files' names)")
	return command
}

// treatLoneColumns leaves out the columns that one source alone has, or says how to.
func treatLoneColumns(r *review.Review, leaveOut bool) {
	shared := slices.DeleteFunc(slices.Clone(r.Result.Columns), func(c compare.Column) bool { return c.In.Len() == 1 && c.Role != compare.Ignored })
	lone := len(r.Result.Columns) - len(shared)
	if lone == 0 {
		return
	}
	if !leaveOut {
		tellNotes([]string{"a column that only one file has is an open difference; to leave out the " + words.Number(lone) + " here, use init --common"})
		return
	}
	for _, column := range shared {
		for i := range r.Job.Sources {
			if source := &r.Job.Sources[i]; column.In.Has(i) {
				source.Selected = append(source.Selected, column.Name)
			}
		}
	}
	tellNotes([]string{"left out " + words.Count(lone, "column") + " that only one file has"})
}

// commandFor returns the command that opens a new job on the files that it was made from.
func commandFor(saved *job.Job, r *review.Review) string {
	name := strings.TrimSuffix(saved.Path, job.Suffix)
	if strings.ContainsAny(name, " &()") {
		name = `"` + name + `"`
	}
	if day := r.Job.DateOfFiles(); saved.ReadsByDate() && !day.IsZero() && !day.Equal(r.Today) {
		name += " --as-of " + day.Format(time.DateOnly)
	}
	return "tieout " + name
}

// proposeAndCompare renames the columns that seem to correspond, and compares.
func proposeAndCompare(ctx context.Context, request review.Request) (*review.Review, error) {
	var progress table.Progress
	defer showProgress(&progress)()
	feeds := feeds.Open(request.Job, request.AsOf, &progress)
	defer feeds.Close()
	proposals, err := feeds.RenameAlike(ctx)
	if err != nil {
		return nil, err
	}
	for i, matches := range proposals {
		source := &request.Job.Sources[i]
		source.Renames = matches
		if len(matches) > 0 {
			request.Notes = append(request.Notes, fmt.Sprintf("%s: renamed %s, such as %s to %s; check the job, which gives the evidence",
				source.Name, words.Count(len(matches), "column"), words.Quote(matches[0].From), words.Quote(matches[0].To)))
		}
	}
	return review.FromFeeds(ctx, request, feeds)
}
