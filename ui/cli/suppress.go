package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

func suppressCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "suppress",
		Short: "Add, edit, list and remove a job's suppressions",
		Long: `A suppression is a saved verdict on a difference. They are kept in
NAME.suppressions.yaml beside the job, which you may also edit by hand.`,
		Args: cobra.ArbitraryArgs,
		RunE: runGroup,
	}
	command.AddCommand(suppressAddCommand(), suppressListCommand(), suppressEditCommand(), suppressRemoveCommand(),
		suppressPruneCommand(), suppressImportCommand(), suppressExportCommand(), suppressMergeCommand())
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
			at = slices.IndexFunc(ids, starts)
			if at < 0 {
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
	var choice choiceFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "list JOB",
		Short: "List the suppressions, and what each covers now",
		RunE: func(command *cobra.Command, args []string) error {
			request, err := savedJobRequest(&flags, args)
			if err != nil {
				return err
			}
			session := newSession("")
			defer session.Close()
			list, err := openList(command.Context(), session, request)
			if err != nil {
				return err
			}
			picked, err := list.Pick(choice.Filter)
			if err != nil {
				return err
			}
			uses := list.Uses()
			if list.Set != nil {
				uses = itemsAt(uses, picked)
			}
			return out.write(command.Context(), request.Job, reports.Suppressions(itemsAt(list.Entries, picked), uses))
		},
	}
	choice.register(command, false)
	out.register(command, reports.Formats)
	flags.registerQuietly(command)
	return command
}

func itemsAt[T any](all []T, positions []int) []T {
	items := make([]T, len(positions))
	for n, i := range positions {
		items[n] = all[i]
	}
	return items
}

func savedJobRequest(flags *comparisonFlags, args []string) (reconcile.Request, error) {
	request, err := flags.request(args)
	if err == nil && request.Job.Path == "" {
		err = errors.New("no job in this folder matches these files, so they have no suppressions")
	}
	return request, err
}

func suppressRemoveCommand() *cobra.Command {
	var flags comparisonFlags
	var choice choiceFlags
	var author, reason string
	var dryRun bool
	command := &cobra.Command{
		Use:   "remove JOB [ID...]",
		Short: "Remove suppressions, so that their differences are open again",
		Args:  needs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if choice.States[suppress.Unused] {
				return errors.New("tieout suppress prune removes the unused ones, once it has checked that the run is whole")
			}
			session := newSession(author)
			defer session.Close()
			list, chosen, err := choice.open(command.Context(), session, &flags, args, "remove")
			if err != nil || len(chosen) == 0 {
				return err
			}
			return saveChange(list, suppress.Change{Why: reason}, chosen, dryRun)
		},
	}
	choice.register(command, true)
	_ = command.Flags().MarkHidden("unused") // it was just defined
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` that says why, for the log")
	command.Flags().StringVar(&author, "author", "", authorHelp)
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list them, and remove nothing")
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
have expired. It refuses to judge from a run that looks partial, and keeps an entry
whose row or column some source lacks. Until a recorded run shows how large the
feeds should be, it also keeps patterns, and entries whose row is in no source.
Of many tables, each is judged by itself, and one that was not compared keeps its entries.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := (&comparisonFlags{readingFlags: flags}).request(args)
			if err != nil {
				return err
			}
			session := newSession("")
			defer session.Close()
			s, err := openSet(command.Context(), session, request)
			if err != nil {
				return err
			}
			prunable, kept, err := s.Prunable(command.Context(), doing("looking for unused suppressions"))
			if err != nil {
				return err
			}
			tellNotes(kept)
			if len(prunable) == 0 {
				say("There is nothing to prune.")
				return nil
			}
			return saveChange(s.List(), suppress.Change{Why: suppress.Pruned}, prunable, dryRun)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list them, and remove nothing")
	flags.registerAsOf(command)
	return command
}
