package history

import (
	"cmp"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// Standing is what a business day does to the streak.
type Standing string

// The standings. Only Clean advances the streak, and all but it and Unchanged break it.
const (
	Clean Standing = "clean"
	// Unchanged had the inputs of the day before, and so may be a dead feed.
	Unchanged Standing = "unchanged"
	Unclean   Standing = "open"
	Empty     Standing = "empty"
	Partial   Standing = "partial"
	Missing   Standing = "no run"
	Damaged   Standing = "damaged"
	// Failed had many tables, of which one could not be compared.
	Failed Standing = "error"
)

// Breaks reports whether a day with this standing ends the streak.
func (s Standing) Breaks() bool { return s != Clean && s != Unchanged }

// Day is one business day.
type Day struct {
	Date time.Time
	// Run is its last, or nil.
	Run      *Run
	Standing Standing
	// Why explains the standing, unless there is nothing to say.
	Why string
}

// Streak is the clean business days in a row, up to a date.
type Streak struct {
	// Clean counts them, and Needed is how many the gate asks for.
	Clean, Needed int
	// Days go back from the latest: the streak, the day that broke it, and enough
	// earlier ones to make up Needed, but none before the first run.
	Days []Day
	// Broken is the day before the streak, or nil if that is before the first run.
	Broken *Day
}

// Passed reports whether the streak is long enough.
func (s *Streak) Passed() bool { return s.Clean >= s.Needed }

// Streak counts back from a date. It judges each run as it stood on its day, so a
// later suppression cleans no day. needed is 0 for the job's own number. There is one
// gate for all of many tables.
func (h *History) Streak(asOf time.Time, needed int) *Streak {
	if h.whole != nil {
		return h.whole.Streak(asOf, needed)
	}
	s := &Streak{Needed: cmp.Or(needed, h.Job.Gate.Needed())}
	date := h.Job.Calendar.Before(asOf.AddDate(0, 0, 1))
	for len(h.Runs) > 0 && !date.Before(h.Runs[0].Date) {
		if s.Broken != nil && len(s.Days) >= s.Needed {
			break
		}
		day := h.judge(date)
		s.Days = append(s.Days, day)
		switch {
		case s.Broken != nil:
		case day.Standing.Breaks():
			s.Broken = &day
		case day.Standing == Clean:
			s.Clean++
		}
		date = h.Job.Calendar.Before(date)
	}
	return s
}

func (h *History) judge(date time.Time) Day {
	run := h.On(date)
	day := func(standing Standing, why string) Day { return Day{date, run, standing, why} }
	switch {
	case run == nil:
		return day(Missing, "no run is recorded")
	case run.Damage != nil:
		return day(Damaged, "its run is damaged")
	case run.Status == string(suppress.Failed):
		return day(Failed, run.Partial)
	case run.Status == string(suppress.Empty):
		return day(Empty, "no source had a row")
	case run.Open > 0:
		why := words.Count(run.Open, "difference") + words.Pick(run.Open, " was open", " were open")
		if ofMany(run) {
			why += ", in " + OpenIn(run)
		}
		return day(Unclean, why)
	case run.Partial != "":
		return day(Partial, run.Partial)
	}
	last := h.Before(date)
	for _, earlier := range []*Run{last, h.On(h.Job.Calendar.Before(date))} {
		unchanged := earlier != nil && earlier.Delivery == run.Delivery && run.Delivery != (store.Hash{})
		if unchanged && !h.Job.Gate.AllowUnchanged {
			return day(Unchanged, "its inputs were those of "+earlier.Day()+" byte for byte, so a feed may be dead")
		}
	}
	if last != nil && last.Job != run.Job {
		return day(Clean, "the job was edited after "+last.Day())
	}
	return day(Clean, "")
}

// OpenIn names the worst of the tables in which a run of many left something open, and counts the rest.
func OpenIn(run *Run) string {
	if run.Tables == nil {
		return ""
	}
	var names []string
	for _, name := range run.Tables.FirstOpen {
		names = append(names, words.Quote(name))
	}
	if more := run.Tables.Open - len(names); more > 0 {
		names = append(names, words.Number(more)+" more")
	}
	return words.List(names)
}

// LastDue returns the last date, up to asOf, whose run should be there by now. Today's may yet come.
func (h *History) LastDue(asOf, today time.Time) time.Time {
	if asOf.Equal(today) && cmp.Or(h.whole, h).On(asOf) == nil {
		return h.Job.Calendar.Before(asOf)
	}
	return asOf
}
