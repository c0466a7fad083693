package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

func suppressCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "suppress",
		Short: "Add, list and remove a job's suppressions",
		Long: `A suppression is a saved verdict on a difference. They are kept in
NAME.suppressions.yaml beside the job, which you may also edit by hand.`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return command.Help()
			}
			return fmt.Errorf("suppress has no command %s; %s", words.Quote(args[0]), words.Suggest(args[0], commandNames(command)))
		},
	}
	command.AddCommand(suppressAddCommand(), suppressListCommand(), suppressRemoveCommand(), suppressPruneCommand())
	return command
}

var idForm = words.Pattern(`^[0-9a-f]{4,16}(-\d+)?$`)

// cutIDs parts the ids at the end of the arguments from the job or files before them.
func cutIDs(args []string) (subject, ids []string) {
	at := len(args)
	for at > 1 && !exists(args[at-1]) && (idForm().MatchString(args[at-1]) || !strings.ContainsAny(args[at-1], "=./")) {
		at--
	}
	return args[:at], args[at:]
}

// pick returns the position of the id that each of typed is, or starts.
func pick(typed, ids []string, what, remedy string) ([]int, error) {
	exact := make(map[string]int, len(ids))
	for i, id := range ids {
		exact[id] = i
	}
	var picked []int
	for _, text := range typed {
		at, found := exact[text]
		if !found {
			starts := func(id string) bool { return len(text) >= 4 && strings.HasPrefix(id, text) }
			if at = slices.IndexFunc(ids, starts); at < 0 {
				return nil, fmt.Errorf("there is no %s with the id %s; %s", what, words.Quote(text), remedy)
			}
			if slices.ContainsFunc(ids[at+1:], starts) {
				return nil, fmt.Errorf("more than one id starts with %s; give more of it", words.Quote(text))
			}
		}
		picked = append(picked, at)
	}
	slices.Sort(picked)
	return slices.Compact(picked), nil
}

func suppressListCommand() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "list JOB",
		Short: "List the suppressions, and what each covers now",
		RunE: func(command *cobra.Command, args []string) error {
			request, entries, err := loadList(&flags, args)
			if err != nil {
				return err
			}
			inputs := request.Job.Files()
			var uses []suppress.Use
			switch r, err := openReview(command.Context(), request); {
			case err == nil:
				entries, uses, inputs = r.Entries, r.Outcome.Uses, r.Inputs()
			case command.Context().Err() != nil:
				return err
			default:
				tellNotes([]string{"hits are not counted, because " + err.Error()})
			}
			return out.write(command.Context(), reports.Suppressions(entries, uses), inputs)
		},
	}
	out.register(command, reports.Formats)
	flags.registerQuietly(command)
	return command
}

// loadList reads the list of the job that the arguments name, without reading its sources.
func loadList(flags *comparisonFlags, args []string) (review.Request, []*suppress.Entry, error) {
	request, err := flags.request(args)
	if err != nil {
		return request, nil, err
	}
	if request.Job.Path == "" {
		return request, nil, errors.New("no job in this folder matches these files, so they have no suppressions")
	}
	entries, err := suppress.Load(request.Job.ListPath())
	return request, entries, err
}

func suppressRemoveCommand() *cobra.Command {
	var flags comparisonFlags
	command := &cobra.Command{
		Use:   "remove JOB ID...",
		Short: "Remove suppressions, so that their differences are open again",
		Args:  needs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			subject, typed := cutIDs(args)
			request, entries, err := loadList(&flags, subject)
			if err != nil {
				return err
			}
			ids := make([]string, len(entries))
			for i, entry := range entries {
				ids[i] = entry.ID
			}
			picked, err := pick(typed, ids, "suppression", "tieout suppress list shows them")
			if err != nil {
				return err
			}
			if len(picked) == 0 {
				return errors.New("give the ids of the suppressions to remove; tieout suppress list shows them")
			}
			var change suppress.Change
			for _, i := range picked {
				change.Remove = append(change.Remove, ids[i])
			}
			_, undo, err := suppress.Edit(request.Job.ListPath(), change)
			if err == nil {
				printEntries("Removed", undo.Add)
			}
			return err
		},
	}
	flags.registerQuietly(command)
	return command
}

func suppressPruneCommand() *cobra.Command {
	var flags readingFlags
	var dryRun bool
	command := &cobra.Command{
		Use:   "prune JOB",
		Short: "Remove the suppressions that are unused or have expired",
		Long: `Compare the job's own sources, and remove the suppressions that match nothing or
have expired. It refuses to judge from a run that looks partial.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := (&comparisonFlags{readingFlags: flags}).request(args)
			if err != nil {
				return err
			}
			r, err := openReview(command.Context(), request)
			if err != nil {
				return err
			}
			prunable, err := r.Prunable()
			if err != nil {
				return err
			}
			if len(prunable) == 0 {
				fmt.Println("No suppression is unused or has expired.")
				return nil
			}
			var change suppress.Change
			var removed []suppress.Entry
			for _, entry := range prunable {
				change.Remove, removed = append(change.Remove, entry.ID), append(removed, *entry)
			}
			if dryRun {
				printEntries("Would remove", removed)
			} else if _, err = r.Edit("prune", change); err == nil {
				printEntries("Removed", removed)
			}
			return err
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list them, and remove nothing")
	flags.registerAsOf(command)
	return command
}

// printEntries says what was done to some entries, and what each is pinned to.
func printEntries(done string, entries []suppress.Entry) {
	for _, entry := range entries {
		fmt.Println(words.Printable(fmt.Sprintf("%s %s  %s  %s: %s", done, entry.ID, entry.Describe(), entry.Verdict, entry.Reason)))
		fmt.Println(words.Printable("  " + entry.DescribePin()))
	}
}
