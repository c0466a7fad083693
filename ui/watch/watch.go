// Package watch runs jobs unattended: when their feeds arrive, or on a schedule.
//
// It looks at the folders every so often and asks for no notifications, which
// network drives do not send. What has been run is read from the history, so a
// restart loses nothing and repeats nothing.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/reports/publish"
)

const (
	defaultSettle  = 10 * time.Second
	defaultCatchUp = 7
	day            = 24 * time.Hour
)

// Options say how to watch.
type Options struct {
	// Settle, if set, takes the place of each job's own.
	Settle time.Duration
	// Once ends the watch when nothing is left that could be run now.
	Once   bool
	Author string
	// Log gets a line for each event, and the output of the jobs' commands.
	Log io.Writer
	Now func() time.Time
}

// Summary is how the runs of a watch ended.
type Summary struct {
	Open, Failed bool
}

// Watch watches jobs until ctx ends.
func Watch(ctx context.Context, jobs []*job.Job, options Options) (Summary, error) {
	// Runs take turns, since each one uses every core and the whole memory budget.
	var turn sync.Mutex
	var watchers []*watcher
	for _, j := range jobs {
		w, err := newWatcher(j, options, &turn)
		if err != nil {
			return Summary{}, err
		}
		defer w.close()
		watchers = append(watchers, w)
	}
	var group sync.WaitGroup
	for _, w := range watchers {
		group.Go(func() { w.loop(ctx) })
	}
	group.Wait()
	var all Summary
	for _, w := range watchers {
		all.Open = all.Open || w.summary.Open
		all.Failed = all.Failed || w.summary.Failed
	}
	return all, nil
}

// check fails if nothing would ever start a run of the job.
func check(j *job.Job) error {
	if j.Watch.Schedule == nil && !slices.ContainsFunc(feedsOf(j), func(s *job.Source) bool { return s.URL == "" }) {
		return fmt.Errorf("%s: the job reads only databases, so nothing arrives; "+
			`give it a schedule, as in schedule: "10 1 * * 1-5"`, j.Path)
	}
	// A variable that is not set would look like a feed that never comes.
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		if _, err := j.Expand(strings.Join(source.Patterns, " "), time.Time{}); err != nil {
			return fmt.Errorf("%s: source %s: %w", j.Path, words.Quote(source.Name), err)
		}
	}
	return publish.CheckJob(j)
}

func (w *watcher) loop(ctx context.Context) {
	if !w.Once {
		how := "its feeds to arrive"
		if schedule := w.job.Watch.Schedule; schedule != nil {
			how = "its schedule, next at " + schedule.Next(w.wall(w.Now())).Format("2006-01-02 15:04")
		}
		w.log("watching for " + how)
	}
	for {
		settling := w.poll(ctx)
		if ctx.Err() != nil || w.Once && !settling {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(2*time.Second, max(10*time.Millisecond, w.settle()/10))):
		}
	}
}

func (w *watcher) settle() time.Duration { return cmp.Or(w.Settle, w.job.Watch.Settle, defaultSettle) }

// wall returns the time on the job's wall at a moment, written as UTC.
func (w *watcher) wall(moment time.Time) time.Time {
	_, offset := moment.In(cmp.Or(w.job.Watch.Zone, time.Local)).Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

// dateAt returns the as-of date of feeds that arrive at a time on the wall.
func (w *watcher) dateAt(wall time.Time) time.Time {
	date := words.Day(wall)
	for range w.job.Watch.Lag {
		date = w.job.Calendar.Before(date)
	}
	return date
}

func (w *watcher) log(message string) {
	fmt.Fprintln(w.Log, w.Now().Format(time.RFC3339), words.Printable(w.job.Name()+": "+message))
}
