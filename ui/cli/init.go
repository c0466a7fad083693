package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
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
flags that you give. Columns whose values agree row by row are renamed to match
the first file's. Weaker guesses, such as a like name, become comments.

A date in a file's name becomes {date}. Two files of one feed, a business day
apart, become {previous} and {date}, so that each day is compared with the last.`,
		Example: `  tieout init legacy=old-2027-01-04.xlsx replica=new-2027-01-04.xlsx -o pipeline
  tieout init alpha=a.csv beta=b.xml gamma=c.json --common -o bonds
  tieout init before=2027-01-04.csv after=2027-01-05.csv -o prices`,
		RunE: func(command *cobra.Command, args []string) error {
			if namesJob(args) {
				return errors.New("init makes a job from files; " +
					"give two or more, or two days of one feed, and name the job with -o")
			}
			flags.noJob = true
			request, err := flags.request(args)
			if err != nil {
				return err
			}
			request.MapColumns = true
			session := newSession("")
			defer session.Close()
			r, err := openReview(command.Context(), session, request)
			if err != nil {
				return err
			}
			tellNotes(r.AllNotes())
			draft := r.Draft()
			draft.FollowFeed = true
			draft.Selected = selectColumns(r, common)
			if path == "" {
				path = r.Job.Name()
			}
			if !job.IsFileName(path) {
				path += job.Suffix
			}
			saved, err := r.Job.Save(path, draft)
			if err != nil {
				return err
			}
			key := "no key"
			if names := r.Result.KeyNames(); len(names) > 0 {
				key = "the key " + words.Printable(strings.Join(names, ", "))
			}
			fmt.Printf("Wrote %s with %s, which pairs %s.\n", words.Printable(saved.Path), key,
				words.Count(r.Result.Rows.Paired, "row"))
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

// selectColumns returns, by source, the columns to keep if those that one source
// alone has are to be left out. Otherwise it says how to do that.
func selectColumns(r *review.Review, leaveOut bool) [][]string {
	shared, others := r.SharedColumns()
	switch {
	case others == 0:
		return nil
	case !leaveOut:
		tellNote("a column that only one file has is an open difference; " +
			"to leave out the " + words.Number(others) + " here, use init --common")
		return nil
	}
	tellNote("left out " + words.Count(others, "column") + " that only one file has")
	return shared
}

// commandFor returns the command that opens a new job on the files that it was made from.
func commandFor(saved *job.Job, r *review.Review) string {
	name := strings.TrimSuffix(saved.Path, job.Suffix)
	if strings.ContainsAny(name, " &()") {
		name = `"` + name + `"`
	}
	if day := r.Job.DateOfFiles(); saved.ReadsByDate() && !day.IsZero() && !day.Equal(r.Session.Today) {
		name += " --as-of " + day.Format(time.DateOnly)
	}
	return "tieout " + name
}
