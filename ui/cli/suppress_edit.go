package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

type editFlags struct {
	comparison comparisonFlags
	entryFlags
	choice choiceFlags
}

func suppressEditCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use:   "edit JOB [ID...]",
		Short: "Change the verdict, reason, expiry, cap or scope of suppressions",
		Long: `Change the suppressions with the given ids, or those that the filters pick. What is
not given stays as it is. A scope can only be widened. Whoever changes more than the
expiry or the cap signs the entry.`,
		Example: `  tieout suppress edit pipeline --expired --expires 30d
  tieout suppress edit pipeline --with-verdict INVESTIGATING --verdict THEIR_BUG --reason "confirmed"
  tieout suppress edit pipeline 3f9a1c07 --scope pattern --key-glob 'XS*' --cap 40 --dry-run`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.register(command)
	flags.choice.register(command, true)
	flags.comparison.registerQuietly(command)
	return command
}

func (f *editFlags) run(ctx context.Context, args []string) error {
	if !f.shapesPattern() && !slices.ContainsFunc([]string{"verdict", "reason", "expires", "scope", "cap", "author"}, f.given) {
		return errors.New("say what to change, with --verdict, --reason, --expires, --cap or --scope")
	}
	s, chosen, err := f.choice.open(ctx, &f.comparison, args, "change")
	if err != nil || len(chosen) == 0 {
		return err
	}
	if f.shapesPattern() && s.review == nil {
		return s.trouble
	}
	s.Author = cmp.Or(f.author, s.Author)
	var change suppress.Change
	for _, old := range chosen {
		entry := *old
		if err := cmp.Or(f.retarget(&entry.Target, s.review, len(chosen) > 1), f.renote(&entry.Note, &s.Request)); err != nil {
			return fmt.Errorf("suppression %s: %w", old.ID, err)
		}
		change.Replace = append(change.Replace, entry)
	}
	return s.save(change, nil, f.dryRun)
}

func (f *editFlags) retarget(t *suppress.Target, r *review.Review, several bool) error {
	scope, err := f.readScope(t.Scope)
	switch {
	case err != nil:
		return err
	case scope < t.Scope:
		return fmt.Errorf("its scope is %s, and cannot be narrowed; remove it, and add the differences by their ids", t.Scope)
	case scope != suppress.Pattern && several:
		*t = t.Widened(scope) // a cap is for the patterns among them
		return nil
	}
	*t = t.Widened(scope)
	return f.shape(t, r)
}

func (f *editFlags) renote(note *suppress.Note, request *review.Request) (err error) {
	if f.shapesPattern() || slices.ContainsFunc([]string{"verdict", "reason", "scope", "author"}, f.given) {
		note.Author, note.Date = request.Author, request.Today
	}
	if f.given("reason") {
		note.Reason = f.reason
	}
	if f.given("verdict") {
		if note.Verdict, err = suppress.ParseVerdict(f.verdict); err != nil {
			return err
		}
	}
	if f.given("expires") {
		if note.Expires, err = request.ParseExpiry(f.expires); err == nil {
			_, err = request.Note(review.Tag{Verdict: note.Verdict, Expires: note.Expires})
		}
	}
	return err
}
