package history

import (
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
)

// DayOff says why a date is no business day.
type DayOff string

// The kinds of day off.
const (
	Holiday DayOff = "holiday"
	Weekend DayOff = "weekend"
)

// Day is one day of a streak, with all that someone who signs it should know.
type Day struct {
	Date time.Time
	// Run is its last, or nil, and Earlier are those that it took the place of.
	Run     *Run
	Earlier []*Run
	// Pruned are its other runs, which only the log still tells of.
	Pruned   []store.ToldRun
	Standing Standing
	// Why explains the standing, unless there is nothing to say.
	Why string
	// InStreak is set unless the streak starts after it.
	InStreak bool

	// Late is by how many business days its first run was overdue. Early is set if that came before its date.
	Late  int
	Early bool

	// Off is set if the job has the day off now. OffAfter is then the last run, of
	// the recorded day before it or any since, whose job did not.
	Off      DayOff
	OffAfter *Run

	// Loosened says how the job compared less than on the recorded day before, or than in an earlier run
	// of this one. Restarts is set if the days before it were run before that change.
	Loosened []string
	Restarts bool

	// Stale are the sources whose rows an earlier day had.
	Stale []Stale
}

// Runs returns those of the day, in the order of recording.
func (d *Day) Runs() []*Run {
	if d.Run == nil {
		return nil
	}
	return append(slices.Clip(d.Earlier), d.Run)
}

// Counts reports whether the day is one of the streak's clean days.
func (d *Day) Counts() bool { return d.InStreak && d.Standing == Clean }

func (d *Day) isPlainWeekend() bool { return d.Off == Weekend && d.Run == nil && d.OffAfter == nil }

// Remarks say all that is to be told of the day in short phrases, the weightiest first.
func (d *Day) Remarks() []string {
	remarks := []string{d.OffRemark(), d.Why}
	switch {
	case d.Restarts:
		remarks = append(remarks, "the job began to compare less")
	case d.Loosened != nil:
		remarks = append(remarks, "run again under a job that compares less")
	}
	if d.Earlier != nil {
		remarks = append(remarks, "run "+words.Count(len(d.Runs()), "time"))
	}
	if _, failed := d.prunedFailure(); d.Pruned != nil && !failed {
		remarks = append(remarks, words.Count(len(d.Pruned), "run")+" pruned")
	}
	remarks = append(remarks, d.TimingRemark())
	if d.Standing != Unchanged && d.Standing != Replaced {
		for _, stale := range d.Stale {
			remarks = append(remarks, stale.String())
		}
	}
	if d.Run != nil && d.Run.Overrides != nil {
		remarks = append(remarks, "given "+strings.Join(d.Run.Overrides, " "))
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
}

// OffRemark says that the day is off, and since when if that was not always so. Of a business day it is empty.
func (d *Day) OffRemark() string {
	switch {
	case d.OffAfter == nil:
		return string(d.Off)
	case d.Off == Holiday:
		return "made a holiday after " + d.OffAfter.String()
	}
	return "made part of the weekend after " + d.OffAfter.String()
}

// TimingRemark is empty for a day that was recorded in time.
func (d *Day) TimingRemark() string {
	switch {
	case d.Early:
		return "recorded before its date"
	case d.Late > 0:
		return "recorded " + words.Count(d.Late, "business day") + " late"
	}
	return ""
}

// Reason explains the day's standing, unless there is nothing to say.
func (d *Day) Reason() string {
	switch {
	case d.Off == "":
		return d.Why
	case !d.Standing.Breaks():
		return strings.TrimSuffix(d.OffRemark()+"; "+d.Why, "; ")
	}
	return d.Why + ", and the day was " + d.OffRemark()
}
