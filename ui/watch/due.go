package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// due returns the deliveries that are to be run, oldest first, whether or not they are complete.
func (w *watcher) due(now time.Time) []*delivery {
	switch {
	case w.job.Watch.Schedule != nil:
		return w.scheduled(now)
	case w.dated():
		return w.arrived(now)
	}
	return w.overwritten(now)
}

func (w *watcher) dated() bool { return slices.ContainsFunc(feedsOf(w.job), (*job.Source).Dated) }

// lastRecorded returns the run that was recorded last, or nil.
func (w *watcher) lastRecorded() *history.Run {
	if len(w.history.Runs) == 0 {
		return nil
	}
	return slices.MaxFunc(w.history.Runs, func(a, b *history.Run) int { return a.ID - b.ID })
}

// recently is how far back a delivery is looked for whatever has been run.
func (w *watcher) recently(now time.Time) time.Time {
	return now.Add(-day * time.Duration(cmp.Or(w.job.Watch.CatchUp, defaultCatchUp)))
}

// horizon is the first date to catch up on: a recent one, or the last that was run if that is longer ago.
func (w *watcher) horizon(now time.Time) time.Time {
	horizon := words.Day(w.wall(w.recently(now)))
	if n := len(w.history.Runs); n > 0 && w.history.Runs[n-1].Damage == nil && w.history.Runs[n-1].Date.Before(horizon) {
		return w.history.Runs[n-1].Date
	}
	return horizon
}

// arrived is due for feeds that have the date in their names.
func (w *watcher) arrived(now time.Time) (due []*delivery) {
	today := w.dateAt(w.wall(now))
	horizon := w.horizon(now)
	dates := []time.Time{today}
	for _, feed := range feedsOf(w.job) {
		for _, found := range w.job.DatedFiles(feed) {
			// A whole archive may lie in the folder, so a file must be recent by its date or by its time.
			if !found.Date.Before(horizon) || found.Modified.After(w.recently(now)) {
				dates = append(dates, found.Date)
			}
		}
	}
	slices.SortFunc(dates, time.Time.Compare)
	// Numbers are never reused, so a gap in them shows that runs were pruned.
	pruned := len(w.history.Runs) > 0 && w.lastRecorded().ID > len(w.history.Runs)
	for _, date := range slices.CompactFunc(dates, time.Time.Equal) {
		d := deliveryOf(w.job, date)
		run := w.history.On(date)
		switch {
		case run != nil && !date.Equal(today) && !slices.ContainsFunc(w.renewed(d, run), w.isDated):
			// An undated feed has moved on since, which is no reason to run an old day again.
			due = append(due, d.retrying(run)...)
		case run != nil && w.renewed(d, run) == nil:
			due = append(due, d.retrying(run)...)
		case run == nil && pruned && date.Before(w.history.Runs[0].Date) && d.newest().Before(w.lastRecorded().Recorded):
		default:
			due = append(due, w.awaitRenewal(d, w.job.Watch.WaitFor))
		}
	}
	return due
}

func (w *watcher) isDated(name string) bool {
	source, err := w.job.Source(name)
	return err == nil && source.Dated()
}

// overwritten is due for feeds that keep their names. A new day needs every one to
// be renewed, or today's would be compared with yesterday's.
func (w *watcher) overwritten(now time.Time) []*delivery {
	d := deliveryOf(w.job, w.dateAt(w.wall(now)))
	if run := w.history.On(d.date); run != nil && w.renewed(d, run) == nil {
		return d.retrying(run)
	}
	daily := w.job.Watch.WaitFor
	if daily == nil {
		for _, feed := range feedsOf(w.job) {
			daily = append(daily, feed.Name)
		}
	}
	return []*delivery{w.awaitRenewal(d, daily)}
}

// awaitRenewal counts some feeds as missing from the first run of a new day, until they are renewed.
func (w *watcher) awaitRenewal(d *delivery, names []string) *delivery {
	last := w.lastRecorded()
	if last == nil || w.history.On(d.date) != nil {
		return d
	}
	renewed := w.renewed(d, last)
	for _, f := range d.files {
		if slices.Contains(names, f.Source) && !slices.Contains(renewed, f.Source) && !slices.Contains(d.missing, f.Source) {
			d.missing = append(d.missing, f.Source)
		}
	}
	return d
}

// scheduled is due for a job with a schedule. A time that was missed is made up
// for under its own date if the feeds have dates. Otherwise only the present can
// be read, and that is run once, as of today.
func (w *watcher) scheduled(now time.Time) (due []*delivery) {
	wall := w.wall(now)
	from := words.Day(wall)
	if len(w.history.Runs) > 0 {
		// Nothing was missed before the job first ran.
		first := slices.MinFunc(w.history.Runs, func(a, b *history.Run) int { return a.ID - b.ID })
		from = slices.MaxFunc([]time.Time{words.Day(w.wall(first.Recorded)), w.horizon(now)}, time.Time.Compare)
	}
	// slots has the last time that has come for each date.
	slots := map[time.Time]time.Time{}
	dated := w.dated()
	var dates []time.Time
	schedule := w.job.Watch.Schedule
	for slot := schedule.Next(from.Add(-time.Second)); !slot.IsZero() && !slot.After(wall); slot = schedule.Next(slot) {
		date := w.dateAt(wall)
		if dated {
			date = w.dateAt(slot)
		}
		if !w.job.Calendar.IsHoliday(words.Day(slot)) {
			slots[date] = slot
			dates = append(dates, date)
		}
	}
	for _, date := range slices.CompactFunc(dates, time.Time.Equal) {
		run := w.history.On(date)
		if !dated {
			run = w.lastRecorded()
		}
		hadItsRun := run != nil && !w.wall(run.Recorded).Before(slots[date])
		run = w.history.On(date)
		if hadItsRun && !failed(run) && !held(run) {
			continue
		}
		d := deliveryOf(w.job, date)
		if !hadItsRun && (run == nil || d.databases) || w.renewed(d, run) != nil {
			due = append(due, w.awaitRenewal(d, w.job.Watch.WaitFor))
		} else {
			due = append(due, d.retrying(run)...)
		}
	}
	return due
}

// late returns the deliveries that should have been complete by now. With a
// schedule, those are the ones that are due.
func (w *watcher) late(now time.Time, due []*delivery) (late []*delivery) {
	wall := w.wall(now)
	if w.job.Watch.Schedule != nil {
		return slices.DeleteFunc(slices.Clone(due), func(d *delivery) bool {
			return d.missing == nil || d.date.Equal(w.dateAt(wall)) && wall.Sub(words.Day(wall)) < w.job.Watch.Due
		})
	}
	// Without a time of day, a feed is late once its day is over.
	arrival := w.job.Calendar.Before(words.Day(wall.Add(-cmp.Or(w.job.Watch.Due, day))).Add(day))
	date := w.dateAt(arrival)
	expected := len(w.history.Runs) > 0 && date.After(w.history.Runs[0].Date) ||
		w.job.Watch.Due > 0 && arrival.Equal(words.Day(wall))
	if !expected || w.history.On(date) != nil {
		return nil
	}
	d := deliveryOf(w.job, date)
	if !w.dated() {
		if due == nil {
			return nil // a later delivery has come since
		}
		d.missing = due[0].missing
	}
	if d.missing == nil {
		return nil
	}
	return []*delivery{d}
}
