package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

type addFlags struct {
	comparison comparisonFlags
	entryFlags
	current bool
}

func suppressAddCommand() *cobra.Command {
	var flags addFlags
	command := &cobra.Command{
		Use:   "add JOB [ID...] --verdict NAME --reason TEXT",
		Short: "Suppress differences by their ids, or by a pattern",
		Long: `Suppress the differences with the given ids, which "tieout compare" prints, for as
long as their values stay the same. The start of an id is enough. Without ids, add a
pattern. Files may stand in place of JOB, and are then saved as one.`,
		Example: `  tieout suppress add pipeline 3f9a1c07 --verdict THEIR_BUG --reason "repeats the last invoice"
  tieout suppress add pipeline --column fee --when 'gap <= 0.01' --cap 500 --expires 30d \
      --verdict ROUNDING --reason "they round each line" --dry-run`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.current, "current", false, currentHelp)
	flags.comparison.registerQuietly(command)
	return command
}

func (f *addFlags) tag(session *review.Session, byID bool) (tag review.Tag, err error) {
	usual := suppress.Pinned
	switch {
	case f.verdict == "" || f.reason == "":
		return tag, errors.New("a suppression needs --verdict to name the cause, and --reason to say why it is acceptable")
	case !byID && !f.shapesPattern():
		return tag, errors.New("give the ids of the differences to suppress, which tieout compare shows, " +
			"or a pattern with --column, --kind, --key-glob or --when")
	case !byID:
		usual = suppress.Pattern
	}
	tag = review.Tag{Verdict: f.verdict, Reason: f.reason}
	if tag.Scope, err = f.readScope(usual); err != nil {
		return tag, err
	}
	tag.Expires, err = session.ParseExpiry(f.expires)
	return tag, err
}

func (f *addFlags) run(ctx context.Context, args []string) error {
	subject, typed := cutIDs(args)
	request, err := f.comparison.request(subject)
	if err != nil {
		return err
	}
	session := newSession(f.author)
	defer session.Close()
	tag, err := f.tag(session, len(typed) > 0)
	if err != nil {
		return err
	}
	if latest := request.AtLatestDelivery(); f.comparison.asOf == "" && !latest.AsOf.Equal(request.AsOf) {
		request = latest
		tellNotes(request.Notes)
	}
	r, err := openReview(ctx, session, request)
	if err != nil {
		return err
	}
	change, err := f.change(ctx, r, typed, tag)
	if err != nil {
		return err
	}
	for i := range change.Add {
		if err := f.shape(&change.Add[i].Target, r); err != nil {
			return err
		}
	}
	if tag.Scope == suppress.Pattern {
		if change, err = r.Restating(change.Add); err != nil {
			return err
		}
		if change.Len() == 0 {
			tell("the list has this pattern already")
		}
	}
	return saveChange(r.List(), change, nil, f.dryRun)
}

// change tags the differences with the given ids. Without any, it adds a pattern that is yet to be shaped.
func (f *addFlags) change(
	ctx context.Context,
	r *review.Review,
	ids []string,
	tag review.Tag,
) (suppress.Change, error) {
	if len(ids) == 0 {
		note, err := r.Note(tag)
		return suppress.Change{Add: []suppress.Entry{{Target: suppress.Target{Scope: suppress.Pattern}, Note: note}}}, err
	}
	picked, err := pickDifferences(r, ids)
	if err == nil && tag.Scope == suppress.Pinned && !f.current {
		err = refuseMoved(ctx, r, picked, f.comparison.asOf != "")
	}
	if err != nil {
		return suppress.Change{}, err
	}
	return r.Tagging(picked, tag)
}

// pickDifferences returns the positions of the differences whose ids were typed.
func pickDifferences(r *review.Review, typed []string) ([]int, error) {
	inspector := r.Result.Inspect()
	ids := make([]string, len(r.Result.Differences))
	for i := range ids {
		ids[i] = inspector.ID(&r.Result.Differences[i])
	}
	return pick(typed, ids, "difference", "it may be gone, and tieout compare shows those there are now")
}
