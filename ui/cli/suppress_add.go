package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

type addFlags struct {
	comparison comparisonFlags
	entryFlags
	tables  []string
	current bool
}

func suppressAddCommand() *cobra.Command {
	var flags addFlags
	command := &cobra.Command{
		Use:   "add JOB [ID...] --verdict NAME --reason TEXT",
		Short: "Tag differences by their ids, or by a pattern",
		Long: `Suppress the differences with the given ids, which "tieout compare" prints, for as
long as their values stay the same. The start of an id is enough. Without ids, add a
pattern, which in a job of many tables needs --in-table. Files may stand in place of
JOB, and are then saved as one.`,
		Example: `  tieout suppress add pipeline 3f9a1c07 --verdict THEIR_BUG --reason "repeats the last invoice"
  tieout suppress add pipeline --column fee --when 'gap <= 0.01' --cap 500 --expires 30d \
      --verdict ROUNDING --reason "they round each line" --dry-run
  tieout suppress add migration --in-table '*' --column updated_at --verdict TIMING --reason "set on load"`,
		Args: needs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.register(command)
	flags.registerTables(command)
	command.Flags().BoolVar(&flags.current, "current", false, currentHelp)
	flags.comparison.registerQuietly(command)
	return command
}

func (f *addFlags) registerTables(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.tables, "in-table", nil,
		"a pattern: in the table with this `NAME`, or those that fit a glob such as '*' (repeatable)")
}

// open compares the sources of the latest delivery, unless a date is given.
func (f *addFlags) open(ctx context.Context, session *review.Session, subject []string) (*tableset.Set, error) {
	request, err := f.comparison.request(subject)
	if err != nil {
		return nil, err
	}
	return openLatest(ctx, session, request, f.comparison.asOf != "")
}

func openLatest(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	dateGiven bool,
) (*tableset.Set, error) {
	if latest := request.AtLatestDelivery(); !dateGiven && !latest.AsOf.Equal(request.AsOf) {
		request = latest
		tellNotes(request.Notes)
	}
	s, err := openSet(ctx, session, request)
	if err == nil {
		tellFailed(s)
	}
	return s, err
}

func (f *addFlags) tag(byID bool) (tag review.Tag, err error) {
	usual := suppress.Pinned
	switch {
	case f.verdict == "" || f.reason == "":
		return tag, errors.New("a suppression needs --verdict to name the cause, and --reason to say why it is acceptable")
	case !byID && !f.shapesPattern():
		return tag, errors.New("give the ids of the differences to tag, which tieout compare shows, " +
			"or a pattern with --column, --kind, --key-glob or --when")
	case !byID:
		usual = suppress.Pattern
	}
	tag = review.Tag{Verdict: f.verdict, Reason: f.reason}
	if tag.Scope, err = f.readScope(usual); err != nil {
		return tag, err
	}
	if tag.Scope != suppress.Pattern && len(f.tables) > 0 {
		return tag, errors.New("an id belongs to its table already; remove --in-table, or add --scope pattern")
	}
	return tag, nil
}

func (f *addFlags) run(ctx context.Context, args []string) error {
	subject, typed := cutIDs(args)
	session := newSession(f.author)
	defer session.Close()
	tag, err := f.tag(len(typed) > 0)
	if err != nil {
		return err
	}
	s, err := f.open(ctx, session, subject)
	if err != nil {
		return err
	}
	if tag.Expires, err = review.ParseExpiry(f.expires, s.AsOf); err != nil {
		return err
	}
	change, err := f.change(ctx, s, typed, tag)
	if err != nil {
		return err
	}
	for i := range change.Add {
		if err := f.place(&change.Add[i].Target, s); err != nil {
			return err
		}
		if err := f.shape(&change.Add[i].Target, s); err != nil {
			return err
		}
	}
	if tag.Scope == suppress.Pattern {
		if change, err = s.Restating(change.Add); err != nil {
			return err
		}
		if change.Len() == 0 {
			tell("the list has this pattern already")
		}
	}
	return saveChange(s.List(), change, nil, f.dryRun)
}

// place gives a pattern its tables. None is taken for all unasked, since that would hide the most.
func (f *addFlags) place(t *suppress.Target, s *tableset.Set) (err error) {
	if len(f.tables) > 0 {
		if t.Tables, err = s.TablesFor(f.tables, t.Scope); err != nil {
			return fmt.Errorf("--in-table: %w", err)
		}
	}
	if len(t.Tables) == 0 && s.One() == nil {
		return errors.New("these sources hold many tables; say which the pattern is for with --in-table NAME, " +
			"or --in-table '*' for all")
	}
	return nil
}

// change tags the differences with the given ids. Without any, it adds a pattern that is yet to be shaped.
func (f *addFlags) change(
	ctx context.Context,
	s *tableset.Set,
	ids []string,
	tag review.Tag,
) (all suppress.Change, err error) {
	if len(ids) == 0 {
		note, err := tag.Note(s.Job.Allowed, s.AsOf)
		return suppress.Change{Add: []suppress.Entry{{Target: suppress.Target{Scope: suppress.Pattern}, Note: note}}}, err
	}
	picked, err := pickDifferences(s, ids)
	if err == nil && tag.Scope == suppress.Pinned && !f.current {
		err = refuseMoved(ctx, picked, f.comparison.asOf != "")
	}
	if err != nil {
		return all, err
	}
	for _, p := range picked {
		change, err := p.review.Tagging(p.differences, tag)
		if err != nil {
			return all, err
		}
		all.Include(change)
	}
	return all, nil
}

// pickedIn are some differences of one table, by their positions.
type pickedIn struct {
	review      *review.Review
	differences []int
}

// pickDifferences returns the differences whose ids were typed, for each table that has any.
func pickDifferences(s *tableset.Set, typed []string) ([]pickedIn, error) {
	var ids []string
	for r := range s.Reviews() {
		inspector := r.Result.Inspect()
		for i := range r.Result.Differences {
			ids = append(ids, inspector.ID(&r.Result.Differences[i]))
		}
	}
	positions, err := pick(typed, ids, "difference", "it may be gone, and tieout compare shows those there are now")
	if err != nil {
		return nil, err
	}
	var picked []pickedIn
	first := 0
	for r := range s.Reviews() {
		end := first + len(r.Result.Differences)
		var own []int
		for len(positions) > 0 && positions[0] < end {
			own = append(own, positions[0]-first)
			positions = positions[1:]
		}
		if own != nil {
			picked = append(picked, pickedIn{r, own})
		}
		first = end
	}
	return picked, nil
}
