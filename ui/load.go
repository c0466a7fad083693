package ui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

const tickInterval = 80 * time.Millisecond

// loading is work under way that keys wait for, such as a comparison.
type loading struct {
	doing    string
	progress table.Progress
	cancel   context.CancelFunc
	ticks    int
	// share is how full the bar is. It never falls, though the expected work may grow.
	share float64
	// arrived is set for the first load.
	arrived *arrivals
}

// reload waits its turn, so that it reads the list with every edit in it.
func (m *model) reload() {
	m.enqueue(task{run: func(*tableset.Set) func() { return m.loadAgain }})
}

func (m *model) loadAgain() {
	if m.quitting {
		return
	}
	old := m.set
	m.Await("Reloading", func(ctx context.Context, progress *table.Progress) (func(), error) {
		s, err := old.Reload(ctx, progress)
		if err != nil {
			return nil, fmt.Errorf("not reloaded: %w", err)
		}
		return func() {
			m.Say("Reloaded: " + screen.OpenNow(old, s))
			m.show(s)
		}, nil
	})
}

func (m *model) load() {
	request := m.request
	request.KeepMatched = true
	arrived := new(arrivals)
	doing := "Comparing " + words.List(request.Job.SourceNames())
	m.Await(doing, func(ctx context.Context, progress *table.Progress) (func(), error) {
		s, err := arrived.open(ctx, m.session, request, progress)
		if u := m.session.Unmapped(ctx, request, err, progress); u != nil {
			return func() { m.offerMapping(u, err) }, nil
		}
		return func() { m.opened(s, err) }, nil
	})
	m.loading.arrived = arrived
}

// Await implements screen.Host.
func (m *model) Await(doing string, work func(context.Context, *table.Progress) (finish func(), err error)) {
	ctx, cancel := context.WithCancel(m.ctx)
	l := &loading{doing: doing, cancel: cancel}
	m.loading = l
	m.Go(func() func() {
		defer cancel()
		finish, err := work(ctx, &l.progress)
		return func() {
			if m.loading != l {
				return
			}
			m.loading = nil
			switch {
			case m.ctx.Err() != nil:
				m.quit()
			case err != nil:
				m.held = nil
				m.fail(err)
			default:
				finish()
			}
		}
	})
	m.tick(ctx, l)
}

// tick redraws the progress until the load ends.
func (m *model) tick(ctx context.Context, l *loading) {
	m.Go(func() func() {
		select {
		case <-ctx.Done():
			return func() {}
		case <-time.After(tickInterval):
			return func() {
				l.ticks++
				m.fillIn(l)
				m.tick(ctx, l)
			}
		}
	})
}

// stopLoading does not wait for the load to end: it may be reading a pipe that never does.
func (m *model) stopLoading() {
	m.loading.cancel()
	m.loading = nil
	m.dropUnfinished()
}

func (m *model) cancelLoading() {
	m.Say(m.loading.doing + " was cancelled.")
	m.stopLoading()
	if m.choosing() {
		m.start.Offer()
	}
}

// view draws the progress on one line.
func (l *loading) view() draw.Line {
	done, expected := l.progress.Bytes()
	megabytes := fmt.Sprintf("%s of %s MB", words.Number(done/1e6), words.Number(max(done, expected)/1e6))
	return l.bar(done, expected, megabytes)
}

func (l *loading) bar(done, expected int64, label string) draw.Line {
	const width = 30
	if expected > 0 {
		l.share = max(l.share, min(1, float64(done)/float64(expected)))
	}
	full := int(l.share * width)
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	line := draw.Text(theme.Accent, string(spinner[l.ticks%len(spinner)])+" ")
	if expected == 0 {
		return line
	}
	return line.Add(theme.Accent, strings.Repeat("━", full)).
		Add(theme.Border, strings.Repeat("─", width-full)).
		Add(theme.Muted, " "+label)
}
