package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// Standing is what a day does to the streak.
type Standing string

// The standings. Only Clean advances the streak, and all but it, Unchanged and Off break it.
const (
	Clean Standing = "clean"
	// Unchanged had the inputs of an earlier day, and so may be a dead feed.
	Unchanged Standing = "unchanged"
	// Off is a holiday, or in the weekend.
	Off     Standing = "day off"
	Unclean Standing = "open"
	Empty   Standing = "empty"
	Partial Standing = "partial"
	Missing Standing = "no run"
	Damaged Standing = "damaged"
	// Failed had many tables, of which one could not be compared.
	Failed Standing = "error"
	// Replaced failed, and was then run again with the inputs of another day.
	Replaced Standing = "replaced"
)

// Breaks reports whether a day with this standing ends the streak.
func (s Standing) Breaks() bool { return s != Clean && s != Unchanged && s != Off }

// Streak is the clean business days in a row, up to a date.
type Streak struct {
	// Clean counts them, and Needed is how many the gate asks for.
	Clean, Needed int
	// Days go back from the latest: the streak, the day that broke it, and enough earlier ones to make up
	// Needed, but none before the first run. A day of the weekend is among them only if there is something to tell.
	Days []Day
	// Broken is the day before the streak, and Restarted its first, if the job began to compare
	// less on it. At most one is set, and neither if the streak goes back to the first run.
	Broken, Restarted *Day
	// Pending says how the job's file compares less than it did in the last run, so that the next starts a new streak.
	Pending []string
	// Eased says how the job's file makes the gate easier than it was on some day that is listed, other than by days off.
	Eased []string
	// Pruned counts the runs that were recorded since the first of the streak's, and are gone.
	Pruned int
}

// Passed reports whether the streak is long enough.
func (s *Streak) Passed() bool { return s.Clean >= s.Needed }

func (s *Streak) hasEnded() bool { return s.Broken != nil || s.Restarted != nil }

// Streak counts back from a date. It judges each run as it stood on its day, so a
// later suppression cleans no day. needed is 0 for the job's own number. There is one
// gate for all of many tables.
func (h *History) Streak(ctx context.Context, asOf time.Time, needed int) *Streak {
	if h.whole != nil {
		return h.whole.Streak(ctx, asOf, needed)
	}
	s := &Streak{Needed: cmp.Or(needed, h.Job.Gate.Needed())}
	if len(h.Runs) == 0 {
		return s
	}
	g := newGate(ctx, h)
	businessDays := 0
	for date := asOf; !date.Before(h.Runs[0].Date); date = date.AddDate(0, 0, -1) {
		if s.hasEnded() && businessDays >= s.Needed {
			break
		}
		day := g.judge(date)
		if day.Standing != Off {
			businessDays++
		} else if day.isPlainWeekend() {
			continue
		}
		s.add(day)
	}
	s.Pending = g.versions.pending(asOf)
	s.Eased = g.versions.eased(s.Days)
	s.Pruned = h.prunedSince(s.Days)
	return s
}

// add takes the day before those that the streak has.
func (s *Streak) add(day Day) {
	switch {
	case s.hasEnded():
	case day.Standing.Breaks():
		s.Broken = &day
	default:
		day.InStreak = true
		if day.Standing == Clean {
			s.Clean++
		}
		if day.Restarts {
			s.Restarted = &day
		}
	}
	s.Days = append(s.Days, day)
}

// gate judges the days of a history.
type gate struct {
	*History
	versions *versions
	repeats  *repeats
	// byDate has the runs of each date, in the order of recording.
	byDate map[string][]*Run
	stale  map[*Run][]Stale
	pruned map[string][]store.ToldRun
}

func newGate(ctx context.Context, h *History) *gate {
	g := &gate{
		History:  h,
		versions: newVersions(ctx, h),
		repeats:  newRepeats(ctx, h),
		pruned:   h.prunedByDate(ctx),
		byDate:   map[string][]*Run{},
		stale:    staleIn(h.Days()),
	}
	for _, run := range h.Runs {
		g.byDate[run.Day()] = append(g.byDate[run.Day()], run)
	}
	return g
}

func (g *gate) judge(date time.Time) Day {
	day := Day{Date: date, Pruned: g.pruned[date.Format(time.DateOnly)]}
	if runs := g.byDate[date.Format(time.DateOnly)]; runs != nil {
		last := len(runs) - 1
		day.Run = runs[last]
		day.Earlier = append(day.Earlier, runs[:last]...)
		day.Late, day.Early = g.timing(runs[0])
		day.Stale = g.stale[day.Run]
		day.Loosened, day.Restarts = g.versions.loosenedOn(&day)
	}
	day.Standing, day.Why = g.standing(&day)
	if g.Job.Calendar.IsBusinessDay(date) {
		return day
	}
	day.Off = Weekend
	if g.Job.Calendar.IsHoliday(date) {
		day.Off = Holiday
	}
	day.OffAfter = g.versions.lastToWorkOn(date)
	// To list a day after it has failed excuses nothing.
	wasWorked := slices.ContainsFunc(day.Runs(), func(run *Run) bool { return g.versions.worksOn(run, date) })
	if _, failed := day.prunedFailure(); failed && day.OffAfter != nil {
		wasWorked = true
	}
	if !wasWorked || !day.Standing.Breaks() {
		if day.Run == nil || !day.Standing.Breaks() {
			day.Why = ""
		}
		day.Standing = Off
	}
	return day
}

// standing is what a day would have as a business day.
func (g *gate) standing(day *Day) (Standing, string) {
	if last, failed := day.prunedFailure(); failed {
		return Unclean, fmt.Sprintf("its last run, number %d, failed and was pruned", last.ID)
	}
	if day.Run == nil {
		return Missing, "no run is recorded"
	}
	if standing, why := standingOf(day.Run); standing != Clean {
		return standing, why
	}
	if standing, why := g.ofInputs(day); standing != Clean {
		return standing, why
	}
	if last := g.Before(day.Date); last != nil && last.Job != day.Run.Job && day.Loosened == nil {
		return Clean, "the job was edited after " + last.Day()
	}
	return Clean, ""
}

// standingOf judges a run by itself.
func standingOf(run *Run) (Standing, string) {
	switch {
	case run.Damage != nil:
		return Damaged, "its run is damaged"
	case run.Status == string(suppress.Failed):
		return Failed, run.Partial
	case run.Status == string(suppress.Empty):
		return Empty, "no source had a row"
	case run.Open > 0:
		why := words.Count(run.Open, "difference") + words.Pick(run.Open, " was open", " were open")
		if ofMany(run) {
			why += ", in " + OpenIn(run)
		}
		return Unclean, why
	case run.Partial != "":
		return Partial, run.Partial
	}
	return Clean, ""
}

// IsClean reports whether a run, by itself, would advance the streak.
func IsClean(run *Run) bool {
	standing, _ := standingOf(run)
	return standing == Clean
}

// Outcome says in a few words how a run ended.
func Outcome(run *Run) string {
	_, why := standingOf(run)
	return cmp.Or(why, "nothing was open")
}

// Recap is the outcome of a run, after its number.
func Recap(run *Run) string { return fmt.Sprintf("in run %d, %s", run.ID, Outcome(run)) }

// timing says by how many business days a run came after the day on which it was due, or that it came before its date.
func (g *gate) timing(run *Run) (late int, early bool) {
	if run.Damage != nil {
		return 0, false
	}
	recorded := words.Day(run.Recorded.In(cmp.Or(g.Job.Watch.Zone, time.Local)))
	// A day's feeds are often compared the next morning.
	due := g.Job.Calendar.Add(run.Date, g.Job.Watch.Lag+1)
	return max(0, g.Job.Calendar.Between(due, recorded)), recorded.Before(run.Date)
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
