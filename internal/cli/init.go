package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/job"
	"github.com/tieout-dev/tieout/internal/words"
)

func initCommand() *cobra.Command {
	var flags comparisonFlags
	var path string
	command := &cobra.Command{
		Use:   "init A B [C...]",
		Short: "Write a commented job from files",
		Long: `Write a job that compares the files, with the key that is found for them and the
flags that you give. A date in a file's name becomes {date}.`,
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
			r, err := openReview(command.Context(), request)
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
