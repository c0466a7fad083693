package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// choiceFlags pick suppressions. An entry must be in one of the states, and fit all the rest.
type choiceFlags struct {
	states                  [suppress.Faulty + 1]bool
	verdict, column, author string
	all                     bool
}

func (f *choiceFlags) register(command *cobra.Command, edits bool) {
	flags := command.Flags()
	flags.BoolVar(&f.states[suppress.Unused], "unused", false, "those that match no difference")
	flags.BoolVar(&f.states[suppress.Expired], "expired", false, "those that have expired")
	flags.BoolVar(&f.states[suppress.Changed], "changed", false, "those whose difference has other values now")
	flags.BoolVar(&f.states[suppress.Active], "active", false, "those that cover a difference")
	flags.StringVar(&f.verdict, "with-verdict", "", "those with the verdict `NAME`")
	flags.StringVar(&f.column, "in-column", "", "those about this `COLUMN`")
	flags.StringVar(&f.author, "by", "", "those signed by `AUTHOR`")
	if edits {
		flags.BoolVar(&f.all, "all", false, "every suppression")
	}
}

func (f *choiceFlags) needsUses() bool {
	return f.states[suppress.Unused] || f.states[suppress.Changed] || f.states[suppress.Active]
}

// filter returns the positions of the entries that the flags pick.
func (f *choiceFlags) filter(s *listState) (picked []int, err error) {
	byState := slices.Contains(f.states[:], true)
	if s.review == nil && f.needsUses() {
		return nil, fmt.Errorf("the sources must be compared to tell which suppressions are in use: %w", s.trouble)
	}
	for i, entry := range s.entries {
		inState := f.states[suppress.Expired] && entry.Expired(s.AsOf) || s.uses != nil && f.states[s.uses[i].State]
		if (!byState || inState) && (f.verdict == "" || entry.Verdict == suppress.VerdictName(f.verdict)) &&
			(f.column == "" || table.FoldName(entry.Column) == table.FoldName(f.column)) && (f.author == "" || entry.Author == f.author) {
			picked = append(picked, i)
		}
	}
	return picked, nil
}

// open returns the list of the job in the arguments, and the entries that their ids and the flags pick.
func (f *choiceFlags) open(ctx context.Context, flags *comparisonFlags, args []string, verb string) (s *listState, chosen []*suppress.Entry, err error) {
	subject, typed := cutIDs(args)
	if len(typed) == 0 && *f == (choiceFlags{}) {
		return nil, nil, fmt.Errorf("give the ids of the suppressions to %s, which tieout suppress list shows, or a filter such as --expired, or --all", verb)
	}
	request, err := savedJobRequest(flags, subject)
	if err != nil {
		return nil, nil, err
	}
	if verb == "remove" && !f.needsUses() {
		s, err = readList(request) // comparing may take minutes, and would tell nothing
	} else {
		s, err = openList(ctx, request)
	}
	if err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(s.entries))
	for i, entry := range s.entries {
		ids[i] = entry.ID
	}
	named, err := pick(typed, ids, "suppression", "tieout suppress list shows them")
	if err != nil {
		return nil, nil, err
	}
	picked, err := f.filter(s)
	for _, i := range picked {
		if _, found := slices.BinarySearch(named, i); found || len(typed) == 0 {
			chosen = append(chosen, s.entries[i])
		}
	}
	if err == nil && len(chosen) == 0 {
		fmt.Println("No suppression fits, so there is nothing to " + verb + ".")
	}
	return s, chosen, err
}
