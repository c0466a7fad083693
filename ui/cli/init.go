package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/tableset"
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
Of workbooks, folders or databases with many tables, one job holds them all.

A date in a file's name becomes {date}. Two deliveries in a row of one feed
become {previous} and {date}, so that each delivery is compared with the last.
A count in a trailer, or the day's date in a title, becomes a check of each file.`,
		Example: `  tieout init legacy=old-2027-01-04.xlsx replica=new-2027-01-04.xlsx -o pipeline
  tieout init alpha=a.csv beta=b.xml gamma=c.json --common -o bonds
  tieout init before=2027-01-04.csv after=2027-01-05.csv -o prices
  tieout init old/ new/ --ignore loaded_at -o migration`,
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
			request.ProposeChecks = true
			session := newSession("")
			defer session.Close()
			s, err := openSet(command.Context(), session, request)
			if err != nil {
				return err
			}
			notes := s.AllNotes()
			for i := range notes {
				notes[i].Text = strings.TrimSuffix(notes[i].Text, compare.MatchKeepOffer)
			}
			tellNotes(notes)
			draft := s.Draft()
			draft.FollowFeed = true
			selectColumns(&draft, s, common)
			if path == "" {
				path = s.Job.Name()
			}
			if !job.IsFileName(path) {
				path += job.Suffix
			}
			saved, err := s.Job.Save(path, draft)
			if err != nil {
				return err
			}
			sayf("Wrote %s with %s.\n", words.Printable(saved.Path), keysOf(s))
			tellFailures(s)
			fmt.Fprintln(results, "Open it with:", words.Printable(commandFor(saved, s)))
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

// selectColumns has a draft keep only the columns that two sources
// have, if the others are to be left out. Otherwise it says how to do that.
func selectColumns(draft *job.Draft, s *tableset.Set, leaveOut bool) {
	others := 0
	for i, r := range slices.Collect(s.Reviews()) {
		shared, own := r.SharedColumns()
		others += own
		switch {
		case own == 0 || !leaveOut:
		case s.One() != nil:
			draft.Selected = shared
		default:
			draft.Tables[i].Selected = shared
		}
	}
	switch {
	case others == 0:
	case leaveOut:
		tellNote("left out " + words.Count(others, "column") + " that only one file has")
	default:
		tellNote("a column that only one file has is an open difference; " +
			"to leave out the " + words.Number(others) + " here, use init --common")
	}
}

// keysOf says what aligns the rows, and how many it pairs.
func keysOf(s *tableset.Set) string {
	paired := words.Count(s.Figures().Rows.Paired, "row")
	if r := s.One(); r != nil {
		if m := r.Result.Matching; m != nil && m.Itemised {
			byKind, all := m.Counts()
			all.Confirmed -= byKind[match.Balance].Confirmed
			return fmt.Sprintf("%s of matching, which confirm %s and suggest %s", words.Count(len(m.Rules.Passes), "pass"),
				words.Count(all.Confirmed, "match"), words.Number(all.Suggested))
		}
		if names := r.Result.KeyNames(); len(names) > 0 {
			return "the key " + words.Printable(strings.Join(names, ", ")) + ", which pairs " + paired
		}
		return "no key, which pairs " + paired
	}
	keyed := 0
	for r := range s.Reviews() {
		if len(r.Result.KeyNames()) > 0 && !r.Result.Empty() {
			keyed++
		}
	}
	return fmt.Sprintf(
		"keys for %s of %s, which pair %s",
		words.Number(keyed),
		words.Count(len(s.Tables), "table"),
		paired,
	)
}

// tellFailures names the tables that a new job could say nothing about.
func tellFailures(s *tableset.Set) {
	for _, t := range s.Tables {
		switch {
		case t.Err != nil:
			tellNote(fmt.Sprintf("%s could not be compared, so it has no key yet: %v", words.Quote(t.Name), t.Err))
		case t.MissingFrom != nil:
			tellNote(words.Quote(t.Name) + " is missing from " + words.List(t.MissingFrom))
		}
	}
}

// commandFor returns the command that opens a new job on the files that it was made from.
func commandFor(saved *job.Job, s *tableset.Set) string {
	name := strings.TrimSuffix(saved.Path, job.Suffix)
	if strings.ContainsAny(name, " &()") {
		name = `"` + name + `"`
	}
	if day := s.Job.DateOfFiles(); saved.ReadsByDate() && !day.IsZero() && !day.Equal(s.Session.Today) {
		name += " --as-of " + day.Format(time.DateOnly)
	}
	return "tieout " + name
}
