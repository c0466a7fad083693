// Package history is the screen of a job's recorded runs.
package history

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Screen. The rows of its list are positions in the
// history's runs, latest first. One past the last stands for the sources as they are now.
type Screen struct {
	host   screen.Host
	review *review.Review
	// live is the last review that was not a recorded run, if there was one.
	live *review.Review

	past   screen.Lazy[*compare.Result, past]
	ages   screen.Lazy[agesOf, aged]
	signed screen.Lazy[signedIn, string]
	panes  screen.Panes
	// listed is the history that the list shows.
	listed past
}

// past is a job's list of runs. Its file is closed: each question opens it anew.
type past struct {
	*history.History
	// streak is counted back from asOf.
	streak *history.Streak
	asOf   time.Time
	err    error
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "History" }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool {
	_, ready := s.load()
	return !ready
}

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) {
	mouse.Y -= s.summaryHeight()
	s.panes.Mouse(mouse)
}

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	s.review = r
	if r.Run == nil {
		s.live = r
	}
}

// Holds implements screen.Holder.
func (s *Screen) Holds() *compare.Result {
	if s.live == nil {
		return nil
	}
	return s.live.Result
}

// withHistory opens a job's history for one question. A job with no file has no runs.
func withHistory(ctx context.Context, j *job.Job, question func(*history.History) error) error {
	if j.Path == "" {
		return question(&history.History{Job: j})
	}
	h, err := history.Open(ctx, j)
	if err != nil {
		return err
	}
	defer h.Close()
	return question(h)
}

// load returns the runs once they are read, and keeps the list up to date with them.
func (s *Screen) load() (p past, ready bool) {
	r := s.review
	p, ready = s.past.Get(s.host, r.Result, func() (p past) {
		p.err = withHistory(context.Background(), r.Job, func(h *history.History) error {
			p.History = h
			// A day that has no run yet, and is not over, has broken nothing.
			p.asOf = h.LastDue(r.AsOf, r.Session.Today)
			p.streak = h.Streak(context.Background(), p.asOf, 0)
			return nil
		})
		return p
	})
	if ready && p.History != s.listed.History {
		s.listed = p
		s.panes.List.Rows = nil
		if p.err == nil && len(p.Runs) > 0 {
			rows := screen.Positions(len(p.Runs) + 1)
			slices.Reverse(rows)
			s.panes.List.SetRows(rows, slices.IndexFunc(rows, s.isShown))
		}
	}
	return p, ready
}

// run returns the run in a row, or nil for now.
func (s *Screen) run(row int) *history.Run {
	if row == len(s.listed.Runs) {
		return nil
	}
	return s.listed.Runs[row]
}

// isShown reports whether a row is the review that the workbench shows.
func (s *Screen) isShown(row int) bool {
	if s.run(row) == nil {
		return s.review.Run == nil
	}
	return s.review.Run != nil && s.run(row).ID == s.review.Run.ID
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	const where = "once a run is recorded"
	return []keys.Group{{Title: "History", Off: len(s.panes.List.Rows) == 0, Where: where, Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the run", Hint: "open", Do: s.withRow(func(row int) {
			s.open(row, func() { s.host.Browse(browse.Filter{}.With(browse.ByState, browse.StateOpen)) })
		})},
		{
			Keys: "f",
			Help: "Show what is new, recurring, changed or resolved in it",
			Hint: "what changed",
			Do:   s.withRow(s.openStates),
		},
		{Keys: "H", Help: "Follow one field over time", Hint: "field", Do: s.withRow(func(int) { s.openFieldForm() })},
		{
			Keys: "s",
			Help: "Read the scorecard of the sources",
			Hint: "scorecard",
			Do:   s.withRow(func(int) { s.openScorecard() }),
		},
		{
			Keys:  "d",
			Help:  "Read the days of the streak",
			Hint:  "days",
			Minor: true,
			Do:    s.withRow(func(int) { s.openDays() }),
		},
		{Keys: "i", Help: "Read all its details", Do: s.withRow(func(row int) { s.host.Open(s.details(row).Reader()) })},
	}}, s.panes.List.Movement()}
}

func (s *Screen) withRow(do func(row int)) func() { return s.panes.With(s.host, "run", do) }

// open has the workbench show a row's review, and then does something.
func (s *Screen) open(row int, then func()) {
	if s.isShown(row) {
		then()
		return
	}
	session := s.review.Session
	live := s.live
	run := s.run(row)
	request := s.review.Request
	request.Notes = nil
	request.Recorded = nil
	request.AsOf = session.Today
	doing := "Comparing the sources"
	if run != nil {
		request = request.OfRun(history.Selector{Run: run.ID})
		doing = "Opening " + run.String()
	}
	s.host.Await(doing, func(ctx context.Context, progress *table.Progress) (finish func(), err error) {
		var r *review.Review
		if run == nil && live != nil {
			r, err = live.Reload(ctx, progress)
		} else {
			r, err = tableset.OpenTable(ctx, session, request, progress)
		}
		return func() {
			s.host.Switch(r)
			then()
		}, err
	})
}
