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

// days returns the business days of the period.
func (f *periodFlags) days(request reconcile.Request) (days []time.Time, err error) {
	if f.from == "" {
		return nil, errors.New("--to needs --from; for one day, use --as-of")
	}
	from, err := words.ParseDate(f.from)
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	to, err := words.ParseDate(cmp.Or(f.to, time.Now().Format(time.DateOnly)))
	if err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	days = request.Job.Calendar.Days(from, to)
	if days == nil {
		return nil, fmt.Errorf("there is no business day from %s to %s; check the dates, and the job's weekend and holidays",
			f.from, to.Format(time.DateOnly))
	}
	return days, nil
}

func (f *periodFlags) run(ctx context.Context, request reconcile.Request) error {
	days, err := f.days(request)
	if err != nil {
		return err
	}
	j, err := request.Effective()
	if err != nil {
		return err
	}
	if !j.ReadsByDate() {
		return fmt.Errorf("%s: no source has {date}, so every day would read the same data; put it in their paths",
			request.Job.Path)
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
			told = note.AppendNew(told, slices.Concat(outcome.AllNotes(), outcome.Remarks)...)
			tellNotes(told[before:])
			if statusOfSet(outcome.Set) != nil {
				status = errOpen
			}
			err = cmp.Or(err, outcome.Failures())
			fmt.Println(words.Printable(dayLine(outcome)))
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
	if outcome.Run.Partial != "" {
		line += "; partial: " + outcome.Run.Partial
	}
	if len(outcome.Published) > 0 {
		line += "; wrote " + strings.Join(outcome.Published, ", ")
	}
	return line
}
