package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// choiceFlags pick suppressions.
type choiceFlags struct {
	suppress.Filter
	all bool
}

func (f *choiceFlags) register(command *cobra.Command, edits bool) {
	flags := command.Flags()
	flags.BoolVar(&f.States[suppress.Unused], "unused", false, "those that match no difference")
	flags.BoolVar(&f.States[suppress.Expired], "expired", false, "those that have expired")
	flags.BoolVar(&f.States[suppress.Changed], "changed", false, "those whose difference has other values now")
	flags.BoolVar(&f.States[suppress.Active], "active", false, "those that cover a difference")
	flags.BoolVar(&f.States[suppress.Waiting], "waiting", false, "those that wait for approval")
	flags.BoolVar(&f.States[suppress.Rejected], "rejected", false, "those that were rejected")
	flags.StringVar(&f.Verdict, "with-verdict", "", "those with the verdict `NAME`")
	inTable := "those for the table with this `NAME`, or a glob"
	if edits {
		inTable += ", and for no other"
	}
	flags.StringVar(&f.Table, "in-table", "", inTable)
	flags.StringVar(&f.Column, "in-column", "", "those about this `COLUMN`")
	flags.StringVar(&f.Author, "by", "", "those signed by `AUTHOR`")
	if edits {
		flags.BoolVar(&f.all, "all", false, "every suppression")
	}
}

// open returns the list of the job in the arguments, and the entries that their ids and the flags pick.
func (f *choiceFlags) open(
	ctx context.Context,
	session *review.Session,
	flags *comparisonFlags,
	args []string,
	verb string,
) (list *tableset.List, chosen []*suppress.Entry, err error) {
	subject, typed := cutIDs(args)
	if len(typed) == 0 && *f == (choiceFlags{}) {
		return nil, nil, fmt.Errorf("give the ids of the suppressions to %s, which tieout suppress list shows, "+
			"or a filter such as --expired, or --all", verb)
	}
	request, err := savedJobRequest(flags, subject)
	if err != nil {
		return nil, nil, err
	}
	if verb == "remove" && !f.NeedsUses() {
		list, err = tableset.ReadList(session, request) // comparing may take minutes, and would tell nothing
	} else {
		list, err = openList(ctx, session, request)
	}
	if err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(list.Entries))
	for i, entry := range list.Entries {
		ids[i] = entry.ID
	}
	named, err := pick(typed, ids, "suppression", "tieout suppress list shows them")
	if err != nil {
		return nil, nil, err
	}
	picked, err := list.Pick(f.Filter)
	if err != nil {
		return nil, nil, err
	}
	for _, i := range picked {
		if _, found := slices.BinarySearch(named, i); found || len(typed) == 0 {
			chosen = append(chosen, list.Entries[i])
		}
	}
	chosen = f.withoutWider(chosen)
	if len(chosen) == 0 {
		fmt.Fprintln(results, "No suppression fits, so there is nothing to "+verb+".")
	}
	return list, chosen, nil
}

// withoutWider leaves out the patterns that are also for other tables than those asked for, and says so.
func (f *choiceFlags) withoutWider(entries []*suppress.Entry) []*suppress.Entry {
	if f.Table == "" {
		return entries
	}
	within := itemsAt(entries, suppress.Filter{Table: f.Table, Wholly: true}.Pick(entries, nil, time.Time{}))
	if n := len(entries) - len(within); n > 0 {
		tellNote(fmt.Sprintf("left %s that %s also for other tables; give %s id without --in-table",
			words.Count(n, "pattern"), words.Pick(n, "is", "are"), words.Pick(n, "its", "each one's")))
	}
	return within
}
