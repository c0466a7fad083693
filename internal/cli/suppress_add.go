package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

type addFlags struct {
	comparisonFlags
	verdict, reason, expires, scope, author string
	current                                 bool
}

func suppressAddCommand() *cobra.Command {
	var flags addFlags
	command := &cobra.Command{
		Use:   "add JOB ID... --verdict NAME --reason TEXT",
		Short: "Suppress differences, for as long as their values stay the same",
		Long: `Suppress the differences with the given ids, which "tieout compare" prints. The
start of an id is enough. Files may stand in place of JOB, and are then saved as one.`,
		Example: `  tieout suppress add pipeline 3f9a1c07 --verdict THEIR_BUG --reason "repeats the last invoice"`,
		Args:    needs(1),
		RunE:    flags.run,
	}
	command.Flags().StringVar(&flags.verdict, "verdict", "", "the `NAME` of the cause; INVESTIGATING keeps the difference open")
	command.Flags().StringVar(&flags.reason, "reason", "", "`TEXT` that says why it is acceptable")
	command.Flags().StringVar(&flags.expires, "expires", "", "the last `DATE` on which it applies")
	command.Flags().StringVar(&flags.scope, "scope", suppress.Pinned.String(), "`SCOPE`: pinned, any-value (this key and column) or pattern (the whole column)")
	command.Flags().StringVar(&flags.author, "author", "", "the `NAME` to sign with (default: $TIEOUT_AUTHOR, or your user name)")
	command.Flags().BoolVar(&flags.current, "current", false, currentHelp)
	flags.registerQuietly(command)
	return command
}

func (f *addFlags) tag() (tag review.Tag, err error) {
	if f.verdict == "" || f.reason == "" {
		return tag, errors.New("a suppression needs --verdict to name the cause, and --reason to say why it is acceptable")
	}
	tag = review.Tag{Verdict: f.verdict, Reason: f.reason}
	if tag.Scope, err = suppress.ParseScope(f.scope); err == nil && f.expires != "" {
		tag.Expires, err = words.ParseDate(f.expires)
	}
	return tag, err
}

func (f *addFlags) run(command *cobra.Command, args []string) error {
	tag, err := f.tag()
	if err != nil {
		return err
	}
	subject, typed := cutIDs(args)
	if len(typed) == 0 {
		return errors.New("give the ids of the differences to suppress; tieout compare shows them")
	}
	request, err := f.request(subject)
	if err != nil {
		return err
	}
	if f.author != "" {
		request.Author = f.author
	}
	r, err := openReview(command.Context(), request)
	if err != nil {
		return err
	}
	picked, err := pick(typed, differenceIDs(r.Result), "difference", "it may be gone, and tieout compare shows those there are now")
	if err == nil && tag.Scope == suppress.Pinned && !f.current {
		err = refuseMoved(command.Context(), r, picked, f.asOf != "")
	}
	if err != nil {
		return err
	}
	change, err := r.Tagging(picked, tag)
	if err != nil {
		return err
	}
	if r, err = r.Edit("tag", change); err != nil {
		return err
	}
	printEntries("Added", change.Add)
	fmt.Printf("%s open, %s explained\n", words.Number(r.Outcome.Open), words.Number(r.Outcome.Explained))
	tellSaved(request.Job, r)
	return nil
}

func differenceIDs(result *compare.Result) []string {
	ids, inspector := make([]string, len(result.Differences)), result.Inspect()
	for i := range result.Differences {
		ids[i] = inspector.ID(&result.Differences[i])
	}
	return ids
}
