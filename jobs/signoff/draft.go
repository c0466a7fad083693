package signoff

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/store"
)

// OfRun returns the record of one run, which nobody has signed yet.
func OfRun(ctx context.Context, h *history.History, run *history.Run) (*SignOff, error) {
	if err := checkStands(h, run); err != nil {
		return nil, err
	}
	return draft(ctx, h, Record{}, h.Streak(ctx, run.Date, 1).Days[:1])
}

func checkStands(h *history.History, run *history.Run) error {
	if last := h.On(run.Date); last != run {
		return fmt.Errorf("%s no longer stands for its day, which was run again; take run %d", run, last.ID)
	}
	return nil
}

// notPassedError says why a streak cannot be signed.
type notPassedError struct{ *history.Streak }

func (e notPassedError) Error() string {
	text := fmt.Sprintf("the gate is not passed, with %s in a row of the %d needed",
		words.Count(e.Clean, "clean business day"), e.Needed)
	if day := e.Broken; day != nil {
		text += " (" + day.Date.Format(time.DateOnly) + ": " + day.Reason() + ")"
	}
	return text
}

// OfStreak returns the record of the streak that ends with a run, if it passes the job's gate.
func OfStreak(ctx context.Context, h *history.History, last *history.Run) (*SignOff, error) {
	if err := checkStands(h, last); err != nil {
		return nil, err
	}
	streak := h.Streak(ctx, last.Date, 0)
	if !streak.Passed() {
		return nil, notPassedError{streak}
	}
	days := slices.DeleteFunc(slices.Clone(streak.Days), func(day history.Day) bool { return !day.InStreak })
	for days[len(days)-1].Run == nil {
		days = days[:len(days)-1]
	}
	record := Record{Clean: streak.Clean, Needed: streak.Needed}
	if day := streak.Broken; day != nil {
		record.note("Last broken", day.Date.Format(time.DateOnly)+": "+day.Reason())
	}
	if day := streak.Restarted; day != nil {
		record.note("Started again", day.Date.Format(time.DateOnly)+": "+words.List(day.Loosened))
	}
	record.Caveats = append(record.Caveats, streak.Caveats()...)
	return draft(ctx, h, record, days)
}

func (r *Record) note(label, text string) {
	if text != "" {
		r.Caveats = append(r.Caveats, history.Caveat{Label: label, Text: text})
	}
}

// draft completes a record of some days, which go back from the latest.
func draft(ctx context.Context, h *history.History, r Record, days []history.Day) (*SignOff, error) {
	r.Version, r.Job = recordVersion, h.Job.Name()
	sealer := &store.Sealer{Reader: h.Stored()}
	var runs []*history.Run
	for _, day := range slices.Backward(days) {
		sealed, err := seal(ctx, sealer, &day)
		if err != nil {
			return nil, err
		}
		r.Days = append(r.Days, sealed)
		if day.Run != nil {
			runs = append(runs, day.Run)
		}
	}
	if err := r.bindJob(ctx, h, runs[len(runs)-1]); err != nil {
		return nil, err
	}
	if err := r.bindLog(ctx, h); err != nil {
		return nil, err
	}
	if err := r.bindDecisions(ctx, h, runs); err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

func seal(ctx context.Context, sealer *store.Sealer, day *history.Day) (sealed Day, err error) {
	told := func(run *history.Run) Run {
		return Run{ID: run.ID, Recorded: run.Recorded, Author: run.Author, Outcome: history.Outcome(run)}
	}
	sealed = Day{Date: day.Date, Standing: day.Standing, Off: day.Off, Remarks: day.Remarks()}
	for _, run := range day.Earlier {
		sealed.Earlier = append(sealed.Earlier, told(run))
	}
	if day.Run == nil {
		return sealed, nil
	}
	if err := sealer.CheckRun(ctx, day.Run); err != nil {
		return sealed, fmt.Errorf("%s is damaged: %w; restore the history from a backup, or run the day again", day.Run, err)
	}
	sealed.Run = new(told(day.Run))
	sealed.Run.Seal, err = sealer.Seal(ctx, day.Run)
	return sealed, err
}

func (r *Record) bindJob(ctx context.Context, h *history.History, last *history.Run) error {
	now, err := h.Job.Text()
	if err != nil {
		return err
	}
	then, err := h.JobText(ctx, last)
	if err != nil {
		return err
	}
	r.JobText, r.Stylesheets = string(now), h.Job.Stylesheets()
	if fields := editedFields(then, now); fields != nil {
		r.note("Job edited", "after "+last.String()+", in "+words.List(fields))
	}
	return nil
}

func (r *Record) bindLog(ctx context.Context, h *history.History) error {
	for _, run := range h.Runs {
		r.LastRun = max(r.LastRun, run.ID)
	}
	entries, err := h.Log(ctx)
	if n := len(entries); n > 0 {
		r.LastEntry, r.Log = entries[n-1].Number, entries[n-1].Hash
	}
	return err
}
