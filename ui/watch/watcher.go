package watch

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/reports/publish"
	"github.com/tieout-dev/tieout/suppress"
)

// watcher watches one job.
type watcher struct {
	Options
	job   *job.Job
	turn  *sync.Mutex
	lock  *flock.Flock
	state *state

	// history is closed, and serves only for its list of runs.
	history *history.History
	// inputs has those of the runs of many tables that were asked for since it was read.
	inputs                 map[int][]store.Input
	jobStamp, historyStamp string
	// trouble is why the job or its history cannot be read now.
	trouble string
	// attempts are by date, or by the number of a run that is still to be published.
	attempts map[string]*attempt
	summary  Summary
}

// attempt is what is known of one delivery while its files, and the job, stay the same.
type attempt struct {
	stamp string
	// notBefore is when it will have settled, or may be tried again.
	notBefore time.Time
	failures  int
	// repeat is set once it has been run, or proves to be a copy of what was.
	repeat bool
}

// postpone counts a failure. A bad feed stays bad until it changes, but a database or a disk may come back.
func (a *attempt) postpone(from time.Time) {
	const firstWait, mostDoublings = time.Minute, 6
	a.notBefore = from.Add(firstWait << min(a.failures, mostDoublings))
	a.failures++
}

func newWatcher(j *job.Job, options Options, turn *sync.Mutex) (*watcher, error) {
	if err := check(j); err != nil {
		return nil, err
	}
	if _, err := atomicfile.StateFolder(j.Path); err != nil {
		return nil, err
	}
	lock := atomicfile.NewLock(atomicfile.StatePath(j.Path, j.Name()+".watch.lock"))
	held, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%s: cannot lock the job: %w; check that you may write to its folder", j.Path, err)
	}
	if !held {
		return nil, fmt.Errorf("%s: the job is being watched already; stop the other tieout watch first", j.Path)
	}
	return &watcher{
		Options:  options,
		job:      j,
		turn:     turn,
		lock:     lock,
		attempts: map[string]*attempt{},
		state:    loadState(atomicfile.StatePath(j.Path, j.Name()+".watch.json")),
	}, nil
}

func (w *watcher) close() { _ = w.lock.Unlock() } // the end of the process frees it too

func stampOf(paths ...string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp + "."
}

// refresh reads the job and the list of runs again if they changed.
func (w *watcher) refresh(ctx context.Context) error {
	if stamp := stampOf(append(w.job.Files(), w.job.ChoicesPath(), w.job.MatchesPath())...); stamp != w.jobStamp {
		j, err := audit.Load(ctx, w.job.Path)
		if err == nil {
			err = check(j)
		}
		if err != nil {
			return err
		}
		w.job, w.jobStamp = j, stamp
	}
	if stamp := stampOf(w.job.HistoryPath()); stamp != w.historyStamp {
		h, err := history.Open(ctx, w.job)
		if err != nil {
			return err
		}
		h.Close()
		w.history, w.historyStamp = h, stamp
		w.inputs = map[int][]store.Input{}
	}
	return nil
}

// inputsOf returns what a run read. One of which that cannot be told read nothing, so its day is run again.
func (w *watcher) inputsOf(run *history.Run) []store.Input {
	if run.Tables == nil {
		return run.Inputs
	}
	if w.inputs[run.ID] == nil {
		ctx := context.Background()
		if h, err := history.Open(ctx, w.job); err == nil {
			defer h.Close()
			w.inputs[run.ID], _ = h.InputsOf(ctx, run)
		}
	}
	return w.inputs[run.ID]
}

// poll does whatever is due, and reports whether some delivery is still settling.
func (w *watcher) poll(ctx context.Context) (settling bool) {
	if err := w.refresh(ctx); err != nil {
		if ctx.Err() == nil && err.Error() != w.trouble {
			w.fail(ctx, w.dateAt(w.wall(w.Now())), err.Error(), err)
		}
		w.trouble = err.Error()
		return false
	}
	w.trouble = ""
	w.resume(ctx)
	now := w.Now()
	due := w.due(now)
	attempts := map[string]*attempt{unpublished: w.attempts[unpublished]}
	for _, d := range w.late(now, due) {
		date := d.date.Format(time.DateOnly)
		message := date + " is late: still waiting for " + words.List(d.missing)
		isNews := w.state.remember("late "+date, now)
		if isNews {
			w.log(message)
			w.call(ctx, event{date: d.date, result: "late", message: message})
		}
	}
	var ready *delivery
	for _, d := range due {
		name := d.date.Format(time.DateOnly)
		stamp := d.stamp() + w.jobStamp
		if d.missing != nil {
			stamp = "waiting for " + words.List(d.missing)
		} else if d.retry != nil {
			stamp += " again"
		}
		a := w.attempts[name]
		if a == nil || a.stamp != stamp {
			a = &attempt{stamp: stamp}
			switch {
			case failed(d.retry):
				a.postpone(d.retry.Recorded)
			case d.retry != nil: // a tag may have released it
			case d.missing == nil && d.files != nil:
				a.notBefore = now.Add(w.settle())
			case d.missing != nil && d.newest().After(now.Add(-day)):
				w.log(name + ": " + stamp)
			}
		}
		attempts[name] = a
		if d.missing == nil && !a.repeat {
			// Days are run in order, so one that is still settling holds back those after it.
			if !now.Before(a.notBefore) && ready == nil && !settling {
				ready = d
			}
			settling = settling || a.failures == 0
		}
	}
	w.attempts = attempts
	if ready != nil {
		w.run(ctx, ready, attempts[ready.date.Format(time.DateOnly)])
	}
	return settling
}

const unpublished = "unpublished"

// newSession returns the session of one run, and a function that gives back all that the run took.
func (w *watcher) newSession() (session *review.Session, end func()) {
	session = &review.Session{Author: w.Author, Today: words.Day(w.wall(w.Now()))}
	return session, func() {
		session.Close()
		debug.FreeOSMemory()
	}
}

func (w *watcher) run(ctx context.Context, d *delivery, a *attempt) {
	w.turn.Lock()
	defer w.turn.Unlock()
	if deliveryOf(w.job, d.date).stamp() != d.stamp() {
		return // it moved while another job had its turn
	}
	scheduled := w.job.Watch.Schedule != nil && d.databases
	run := w.history.On(d.date)
	wasRun := run != nil && !failed(run) && (d.retry != nil || !scheduled && d.sameBytes(ctx, run, w.inputsOf(run)))
	switch {
	case wasRun && !held(run):
		a.repeat = true
		return
	case wasRun:
		a.postpone(w.Now())
		if !w.released(ctx, d, run) {
			return
		}
	case d.retry != nil && !w.mended(ctx, d.retry, a):
		return
	}
	w.state.Started = &started{Date: d.date}
	if last := w.lastRecorded(); last != nil {
		w.state.Started.After = last.ID
	}
	session, end := w.newSession()
	defer end()
	var outcome *publish.Outcome
	err := w.state.save()
	if err == nil {
		outcome, err = publish.Run(ctx, session, reconcile.Request{Job: w.job, AsOf: d.date}, w.Now(), nil)
	}
	if outcome != nil {
		a.repeat = !scheduled && d.retry == nil
		a = &attempt{stamp: w.jobStamp}
		w.attempts[unpublished] = a
	}
	w.conclude(ctx, d.date, a, outcome, err)
}

// resume publishes a run that a failure or a stop left recorded but unpublished.
func (w *watcher) resume(ctx context.Context) {
	s := w.state.Started
	if s == nil {
		return
	}
	at := slices.IndexFunc(w.history.Runs, func(run *history.Run) bool {
		return run.ID > s.After && run.Date.Equal(s.Date)
	})
	if at < 0 || w.history.On(s.Date) != w.history.Runs[at] {
		w.state.Started = nil // it was not recorded, or has been run again since
		return
	}
	a := w.attempts[unpublished]
	if a == nil || a.stamp != w.jobStamp {
		a = &attempt{stamp: w.jobStamp}
	}
	w.attempts[unpublished] = a
	if !w.Now().Before(a.notBefore) {
		w.turn.Lock()
		defer w.turn.Unlock()
		session, end := w.newSession()
		defer end()
		outcome, err := publish.Republish(ctx, session, reconcile.Request{Job: w.job, AsOf: s.Date}, w.history.Runs[at].ID)
		w.conclude(ctx, s.Date, a, outcome, err)
	}
}

// conclude logs how an attempt ended, and calls the job's command.
func (w *watcher) conclude(ctx context.Context, date time.Time, a *attempt, outcome *publish.Outcome, err error) {
	w.historyStamp = "" // a coarse clock may not show that it changed
	switch {
	case err != nil && ctx.Err() != nil:
		return
	case err != nil:
		a.postpone(w.Now())
		w.fail(ctx, date, a.stamp, err)
		return
	}
	run := outcome.Run
	message := fmt.Sprintf("%s: %s, %s", run, run.Status, outcome.Standing())
	if held(run) {
		message += "; held: " + words.Count(run.OpenChecks, "check") + " failed"
	}
	if failures := outcome.Failures(); failures != nil {
		w.summary.Failed = true
		message += "; " + failures.Error()
	}
	w.log(message)
	for _, n := range append(outcome.AllNotes(), outcome.Remarks...) {
		w.log("note: " + n.String())
	}
	for _, name := range outcome.Published {
		w.log("wrote " + name)
	}
	w.summary.Open = w.summary.Open || !suppress.Status(run.Status).Clean()
	w.call(ctx, event{date: date, result: run.Status, message: message, outcome: outcome})
	if ctx.Err() == nil {
		w.state.Started = nil
		_ = w.state.save() // at worst a restart publishes it again
	}
}

// fail logs a failure, and calls the job's command the first time that the same thing fails.
func (w *watcher) fail(ctx context.Context, date time.Time, what string, err error) {
	w.summary.Failed = true
	message := date.Format(time.DateOnly) + " failed: " + err.Error()
	w.log(message)
	hash := strconv.FormatUint(xxh3.HashString(what), 16)
	isNews := w.state.remember("failed "+date.Format(time.DateOnly)+" "+hash, w.Now())
	if isNews {
		w.call(ctx, event{date: date, result: "error", message: message})
	}
}
