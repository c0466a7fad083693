package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/reports/publish"
)

// periodFlags have a job run for many days.
type periodFlags struct {
	from, to string
}

func (f *periodFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.from, "from", "", "run each business day from this `DATE`")
	command.Flags().StringVar(&f.to, "to", "", "the last `DATE` to run (default: today)")
}

func (f *periodFlags) given() bool { return f.from != "" || f.to != "" }

// dates returns the ends of the period.
func (f *periodFlags) dates() (from, to time.Time, err error) {
	if f.from == "" {
		return from, to, errors.New("--to needs --from; for one day, use --as-of")
	}
	if from, err = words.ParseDate(f.from); err != nil {
		return from, to, fmt.Errorf("--from: %w", err)
	}
	if to, err = words.ParseDate(cmp.Or(f.to, time.Now().Format(time.DateOnly))); err != nil {
		return from, to, fmt.Errorf("--to: %w", err)
	}
	return from, to, nil
}

func (f *periodFlags) run(ctx context.Context, request reconcile.Request) error {
	from, to, err := f.dates()
	if err != nil {
		return err
	}
	j, err := request.Effective()
	if err != nil {
		return err
	}
	days, passedOver, err := j.DaysToRun(from, to)
	// They come last, where a long list of days does not push them out of sight.
	defer tellNotes(passedOver)
	if err != nil {
		return err
	}
	var status error
	var told []note.Note
	session := newSession("")
	defer session.Close()
	failed := 0
	for _, day := range days {
		request.AsOf = day
		session.Close() // nothing of the day before is needed
		outcome, err := record(ctx, session, request)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if outcome != nil {
			// A note on how a feed is read would otherwise come every day.
			before := len(told)
			notes := slices.Concat(outcome.AllNotes(), outcome.Remarks)
			notes = slices.DeleteFunc(notes, func(n note.Note) bool { return n.Cause == job.OlderDelivery }) // its line says
			told = note.AppendNew(told, notes...)
			tellNotes(told[before:])
			if statusOfSet(outcome.Set) != nil {
				status = errOpen
			}
			err = cmp.Or(err, outcome.Failures())
			say(dayLine(outcome))
		}
		if err != nil {
			failed++
			tell(err.Error())
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s of %s failed", words.Number(failed), words.Count(len(days), "day"))
	}
	return status
}

func dayLine(outcome *publish.Outcome) string {
	line := outcome.Run.Day() + ": " + outcome.Standing()
	if previous, found := outcome.Job.Previous(outcome.AsOf); found {
		line += "; against " + previous.Format(time.DateOnly)
	}
	if outcome.Run.Partial != "" {
		line += "; partial: " + outcome.Run.Partial
	}
	if len(outcome.Published) > 0 {
		line += "; wrote " + strings.Join(outcome.Published, ", ")
	}
	return line
}
