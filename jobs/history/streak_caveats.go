package history

import (
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
)

// Caveat is something about a streak that does not break it, and that someone who signs it should know.
type Caveat struct {
	Label, Text string
}

// Caveats sums up the days of the streak that were not simply run once, in time, on their own feeds.
func (s *Streak) Caveats() (caveats []Caveat) {
	add := func(label, text string) {
		if text != "" {
			caveats = append(caveats, Caveat{Label: label, Text: text})
		}
	}
	add("Run again", s.datesWith(func(d *Day) bool { return d.Earlier != nil }))
	add("Recorded late", s.datesWith(func(d *Day) bool { return d.Late > 0 }))
	add("Recorded early", s.datesWith(func(d *Day) bool { return d.Early }))
	add("Made a day off", s.datesWith(func(d *Day) bool { return d.OffAfter != nil }))
	add("Failed on a day off", s.datesWith(func(d *Day) bool { return d.Standing == Off && d.Why != "" }))
	add("Unchanged", s.datesWith(func(d *Day) bool { return d.Standing == Unchanged }))
	add("A source stale", s.datesWith(func(d *Day) bool { return d.Counts() && d.Stale != nil }))
	if s.Pruned > 0 {
		add("Pruned", words.Count(s.Pruned, "run")+" that had been recorded since the streak began")
	}
	add("Gate eased", words.List(s.Eased))
	if s.Pending != nil {
		add("Job loosened", words.List(s.Pending)+", so the next run starts a new streak")
	}
	return caveats
}

// datesWith lists those of the streak's days that something is true of.
func (s *Streak) datesWith(is func(*Day) bool) string {
	var dates []string
	for _, day := range slices.Backward(s.Days) {
		if day.InStreak && is(&day) {
			dates = append(dates, day.Date.Format(time.DateOnly))
		}
	}
	return words.List(dates)
}
