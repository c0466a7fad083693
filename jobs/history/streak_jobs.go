package history

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// versions are the job as each run had it. Each text is read once.
type versions struct {
	ctx context.Context
	h   *History
	// read has nil for a text that cannot be read.
	read map[store.Hash]*job.Job
	less map[[2]store.Hash][]string
}

func newVersions(ctx context.Context, h *History) *versions {
	return &versions{ctx: ctx, h: h, read: map[store.Hash]*job.Job{}, less: map[[2]store.Hash][]string{}}
}

// of returns the job of a run, or nil if that cannot be read.
func (v *versions) of(run *Run) *job.Job {
	j, known := v.read[run.Job]
	if !known {
		if text, err := v.h.JobText(v.ctx, run); err == nil {
			j, _ = job.FromText(v.h.Job.Path, text) // tieout check tells of damage
		}
		v.read[run.Job] = j
	}
	return j
}

// worksOn reports whether a date was a business day to the job of a run, or may have been.
func (v *versions) worksOn(run *Run, date time.Time) bool {
	j := v.of(run)
	return j == nil || j.Calendar.IsBusinessDay(date)
}

// lastToWorkOn returns the last recorded run, of the recorded day before a date
// or any since, to whose job that was a business day. It may be nil.
func (v *versions) lastToWorkOn(date time.Time) (last *Run) {
	from := date
	if before := v.h.Before(date); before != nil {
		from = before.Date
	}
	works := map[store.Hash]bool{}
	for _, run := range slices.Backward(v.h.Runs) {
		if run.Date.Before(from) {
			break
		}
		if _, known := works[run.Job]; !known {
			works[run.Job] = v.of(run) != nil && v.worksOn(run, date)
		}
		if works[run.Job] && (last == nil || run.ID > last.ID) {
			last = run
		}
	}
	return last
}

// between says how one run's job compared less than another's.
func (v *versions) between(before, after *Run) []string {
	if before.Damage != nil || after.Damage != nil {
		return nil
	}
	edited := job.EditedStylesheets(before.Stylesheets, after.Stylesheets)
	if before.Job == after.Job {
		return edited
	}
	pair := [2]store.Hash{before.Job, after.Job}
	if _, known := v.less[pair]; !known {
		was, now := v.of(before), v.of(after)
		if was == nil || now == nil {
			v.less[pair] = []string{"the job was edited, and one of its two versions cannot be read"}
		} else {
			v.less[pair] = now.ComparesLessThan(was)
		}
	}
	return slices.Concat(v.less[pair], edited)
}

// loosenedOn says how the job of a day's last run compared less than it had, and whether the streak starts again.
func (v *versions) loosenedOn(day *Day) (sentences []string, restarts bool) {
	var previous *Run
	for _, run := range slices.Backward(v.h.Runs) {
		if run.Date.Before(day.Date) && run.Damage == nil {
			previous = run
			break
		}
	}
	if previous != nil {
		sentences = v.between(previous, day.Run)
		restarts = len(sentences) > 0
	}
	for _, earlier := range day.Earlier {
		since := v.between(earlier, day.Run)
		sentences = appendNew(sentences, since)
		// If the day before was run after the change too, that is where the streak starts, or earlier still.
		restarts = restarts || len(since) > 0 && (previous == nil || previous.ID < earlier.ID)
	}
	return sentences, restarts
}

// asWritten returns the job as its file has it, without any overrides, or nil.
func (v *versions) asWritten() *job.Job {
	text, err := v.h.Job.Text()
	if err != nil {
		return nil
	}
	j, _ := job.FromText(v.h.Job.Path, text)
	return j
}

// pending says how the job's file compares less than it did in the latest run, unless that is after a date.
func (v *versions) pending(asOf time.Time) []string {
	last := v.h.Runs[len(v.h.Runs)-1]
	was, now := v.of(last), v.asWritten()
	if last.Date.After(asOf) || was == nil || now == nil {
		return nil
	}
	return slices.Concat(now.ComparesLessThan(was), job.EditedStylesheets(last.Stylesheets, v.h.Job.Stylesheets()))
}

// eased says how the gate's own settings are easier now than in the runs of some days.
func (v *versions) eased(days []Day) (sentences []string) {
	for _, day := range slices.Backward(days) {
		for _, run := range day.Runs() {
			if was := v.of(run); was != nil {
				sentences = appendNew(sentences, v.h.Job.Gate.EasierThan(was.Gate))
			}
		}
	}
	return sentences
}

func appendNew(sentences, more []string) []string {
	for _, sentence := range more {
		if !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}
