package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// followUpFlags pick differences as suppress add does, and give them an owner or a comment.
type followUpFlags struct {
	addFlags
	review.FollowUp
}

func assignCommand() *cobra.Command {
	var f followUpFlags
	command := &cobra.Command{
		Use:   "assign JOB [ID...] --to NAME",
		Short: "Give differences an owner",
		Long: `Give an owner to the differences with the given ids, or to all that fit a pattern, now
and later. They stay open, and keep their owner when their values change or they are tagged.
--to nobody takes the owner away. "tieout compare JOB --owner NAME" lists someone's work.`,
		Example: `  tieout assign pipeline 3f9a1c07 --to billing --comment "please check the contract"
  tieout assign pipeline --column fee --to "fees desk"`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.Owner = strings.TrimSpace(f.Owner); f.Owner == "" {
				return errors.New("say who is to look into them with --to NAME, or take the owner away with --to nobody")
			}
			return f.run(command.Context(), args)
		},
	}
	command.Flags().StringVar(&f.Owner, "to", "", "the `NAME` of a person or a team, or nobody")
	command.Flags().StringVar(&f.Comment, "comment", "", "also add this `TEXT` as a comment")
	f.register(command)
	return command
}

func commentCommand() *cobra.Command {
	var f followUpFlags
	command := &cobra.Command{
		Use:   "comment JOB [ID...] --text TEXT",
		Short: "Add a comment to differences",
		Long: `Add a comment, with your name and today's date, to the differences with the given ids,
or to all that fit a pattern. It explains nothing. Reports and the workbench show it.`,
		Example: `  tieout comment pipeline 3f9a1c07 --text "asked the vendor; they answer on Friday"`,
		Args:    needs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if strings.TrimSpace(f.Comment) == "" {
				return errors.New("give the comment with --text")
			}
			return f.run(command.Context(), args)
		},
	}
	command.Flags().StringVar(&f.Comment, "text", "", "the `TEXT` of the comment")
	f.register(command)
	return command
}

func (f *followUpFlags) register(command *cobra.Command) {
	f.registerPattern(command)
	f.registerTables(command)
	f.registerSaving(command)
	f.comparison.registerQuietly(command)
}

func (f *followUpFlags) run(ctx context.Context, args []string) error {
	subject, ids := cutIDs(args)
	switch byPattern := f.shapesPattern() || len(f.tables) > 0; {
	case len(ids) == 0 && !f.shapesPattern():
		return errors.New("give the ids of the differences, which tieout compare shows, " +
			"or a pattern with --column, --kind, --key-glob or --when")
	case len(ids) > 0 && byPattern:
		return errors.New("give either ids or a pattern")
	}
	session := newSession(f.author)
	defer session.Close()
	s, err := f.open(ctx, session, subject)
	if err != nil {
		return err
	}
	change, err := f.change(s, ids)
	if err != nil {
		return err
	}
	return f.save(s, change)
}

func (f *followUpFlags) change(s *tableset.Set, ids []string) (change suppress.Change, err error) {
	if len(ids) > 0 {
		picked, err := pickDifferences(s, ids)
		for _, p := range picked {
			change.Include(p.review.FollowingUp(p.differences, f.FollowUp))
		}
		return change, err
	}
	target := suppress.Target{Scope: suppress.Pattern}
	if err := f.place(&target, s); err != nil {
		return change, err
	}
	if err := f.shape(&target, s); err != nil {
		return change, err
	}
	change = f.Assigning(s.Listed.All(), []suppress.Target{target})
	change.Include(f.Commenting(target, 0))
	return change, nil
}

func (f *followUpFlags) save(s *tableset.Set, change suppress.Change) error {
	var removed []*suppress.Entry
	if f.Owner != "" && suppress.IsNobody(f.Owner) {
		removed = suppress.Removed(s.Listed.All(), change)
		if len(removed) == 0 {
			tellNote("no owner was given to just these; tieout suppress list shows those that patterns give")
		}
		if len(removed)+len(change.Add) == 0 {
			return nil
		}
	}
	return saveChange(s.List(), change, removed, f.dryRun)
}

func printFollowUp(verb string, entry *suppress.Entry) {
	what, text := entry.Says()
	say(fmt.Sprintf("%s %s  %s  %s: %s", verb, entry.ID, entry.Describe(), what, text))
}
