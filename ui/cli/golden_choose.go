package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

type chooseFlags struct {
	readingFlags
	source, value, reason, author string
	forget, current               bool
}

func chooseCommand() *cobra.Command {
	var f chooseFlags
	command := &cobra.Command{
		Use:   "choose JOB ID --source NAME --reason TEXT",
		Short: "Choose the value of one field, for as long as the sources' values stay the same",
		Long: `Choose which value of a difference goes into the golden record. Choices are kept in
NAME.choices.yaml beside the job, which you may also edit by hand.`,
		Example: `  tieout golden choose bonds 3f9a1c07 --source gamma --reason "matches the prospectus"`,
		Args:    needs(2),
		RunE:    f.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.source, "source", "", "the `NAME` of the source that is right")
	flags.StringVar(&f.value, "value", "", "the right `TEXT`, if no source has it")
	flags.StringVar(&f.reason, "reason", "", "`TEXT` that says why")
	flags.StringVar(&f.author, "author", "", authorHelp)
	flags.BoolVar(&f.forget, "forget", false, "remove the choice, so that the job's policy decides again")
	flags.BoolVar(&f.current, "current", false, currentHelp)
	f.registerAsOf(command)
	return command
}

func (f *chooseFlags) run(command *cobra.Command, args []string) error {
	if !f.forget && (f.source != "") == command.Flags().Changed("value") {
		return errors.New("give either --source NAME or --value TEXT")
	}
	last := len(args) - 1
	request, err := f.jobRequest(args[:last])
	if err != nil {
		return err
	}
	if err := refuseManyTables(command.Context(), request); err != nil {
		return err
	}
	session := newSession(f.author)
	defer session.Close()
	r, err := openReview(command.Context(), session, request)
	if err != nil {
		return err
	}
	picked, err := pickDifferences(tableset.Of(r), args[last:])
	if err != nil {
		return err
	}
	field, err := choices.Field(r.Result, picked[0].differences[0])
	if err != nil {
		return err
	}
	if f.forget {
		return forgetChoice(r, field, f.reason)
	}
	change, err := field.Choose(f.source, f.value, f.reason)
	if err != nil {
		return err
	}
	if !f.current {
		if err := refuseMoved(command.Context(), picked, f.asOf != ""); err != nil {
			return err
		}
	}
	if r, err = r.Commit(review.Edit{Choices: change}); err != nil {
		return err
	}
	say(fmt.Sprintf("Chose %s for %s", cmp.Or(f.source, words.Quote(f.value)), field.Describe()))
	say("  " + field.DescribePin())
	tellNotes(r.Approvals.Notes())
	return nil
}

func forgetChoice(r *review.Review, field *choices.Choice, reason string) error {
	chosen, err := choices.Load(r.Job)
	if err != nil {
		return err
	}
	if !field.IsAmong(chosen) {
		return fmt.Errorf("there is no choice for %s", field.Describe())
	}
	change := field.Forget()
	change.Why = reason
	if _, err := r.Commit(review.Edit{Choices: change}); err != nil {
		return err
	}
	say("Forgot the choice for " + field.Describe())
	return nil
}
