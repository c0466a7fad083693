package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

type editFlags struct {
	comparison comparisonFlags
	entryFlags
	choice choiceFlags
	tables []string
}

func suppressEditCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use:   "edit JOB [ID...]",
		Short: "Change the verdict, reason, expiry, cap or scope of suppressions",
		Long: `Change the suppressions with the given ids, or those that the filters pick. What is
not given stays as it is. A scope can only be widened. The entry keeps its author,
and names you as an editor.`,
		Example: `  tieout suppress edit pipeline --expired --expires 30d
  tieout suppress edit pipeline --with-verdict INVESTIGATING --verdict THEIR_BUG --reason "confirmed"
  tieout suppress edit pipeline 3f9a1c07 --scope pattern --key-glob 'XS*' --cap 40 --dry-run`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.register(command)
	command.Flags().StringArrayVar(&flags.tables, "set-table", nil,
		"make it for the table with this `NAME`, or a pattern for a glob (repeatable)")
	flags.choice.register(command, true)
	flags.comparison.registerQuietly(command)
	return command
}

func (f *editFlags) run(ctx context.Context, args []string) error {
	if !f.shapesPattern() &&
		!slices.ContainsFunc([]string{"verdict", "reason", "expires", "scope", "cap", "author", "set-table"}, f.given) {
		return errors.New("say what to change, with --verdict, --reason, --expires, --cap or --scope")
	}
	session := newSession(f.author)
	defer session.Close()
	list, chosen, err := f.choice.open(ctx, session, &f.comparison, args, "change")
	if err != nil || len(chosen) == 0 {
		return err
	}
	if (f.shapesPattern() || f.given("set-table")) && list.Set == nil {
		return list.Trouble
	}
	var change suppress.Change
	for _, old := range chosen {
		if old.FollowsUp() && len(chosen) > 1 && (f.given("verdict") || f.given("reason")) {
			continue
		}
		entry, err := f.revised(old, list, len(chosen) > 1)
		if err != nil {
			return fmt.Errorf("suppression %s: %w", old.ID, err)
		}
		change.Replace = append(change.Replace, entry)
	}
	return saveChange(list, change, nil, f.dryRun)
}

// revised returns an entry with what the flags change. several is set if they are for others too.
func (f *editFlags) revised(old *suppress.Entry, list *tableset.List, several bool) (suppress.Entry, error) {
	target, err := f.target(old.Target, list.Set, several)
	if err != nil {
		return suppress.Entry{}, err
	}
	said, err := f.note(old.Note, list)
	entry := old.Revised(target, said)
	if f.given("author") {
		entry.Unsign()
	}
	return entry, err
}

func (f *editFlags) target(t suppress.Target, s *tableset.Set, several bool) (suppress.Target, error) {
	scope, err := f.readScope(t.Scope)
	if err != nil {
		return t, err
	}
	if t, err = t.Rescoped(scope); err != nil {
		return t, err
	}
	if f.given("set-table") {
		named := slices.DeleteFunc(slices.Clone(f.tables), func(name string) bool { return name == "" })
		if t.Tables, err = s.TablesFor(named, scope); err != nil {
			return t, fmt.Errorf("--set-table: %w", err)
		}
	}
	if scope != suppress.Pattern && several {
		return t, nil // a cap is for the patterns among them
	}
	err = f.shape(&t, s)
	return t, err
}

func (f *editFlags) note(said suppress.Note, list *tableset.List) (_ suppress.Note, err error) {
	if f.given("reason") {
		said.Reason = f.reason
	}
	if f.given("verdict") {
		if said.Verdict, err = list.Job.Allowed.Parse(f.verdict); err != nil {
			return said, err
		}
	}
	if !f.given("expires") {
		return said, nil
	}
	if said.Expires, err = review.ParseExpiry(f.expires, list.AsOf); err != nil {
		return said, err
	}
	return said, review.CheckExpiry(said.Expires, list.AsOf)
}
