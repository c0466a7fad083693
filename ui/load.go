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

// loading is work under way that keys wait for, such as a comparison.
type loading struct {
	doing    string
	progress *table.Progress
	ctx      context.Context
	cancel   context.CancelFunc
	ticks    int
	// share is how full the bar is. Within a stage it never falls, though the expected work may grow.
	share float64
	stage string
	// arrived is set for the first load.
	arrived *arrivals
}

func newLoading(ctx context.Context, doing string) *loading {
	l := &loading{doing: doing, progress: new(table.Progress)}
	l.ctx, l.cancel = context.WithCancel(ctx)
	return l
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
	l := newLoading(m.ctx, doing)
	m.loading = l
	m.Go(func() func() {
		defer l.cancel()
		finish, err := work(l.ctx, l.progress)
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
	m.tick(l)
}

// tick redraws the progress until the load ends.
func (m *model) tick(l *loading) {
	m.Go(func() func() {
		select {
		case <-l.ctx.Done():
			return func() {}
		case <-time.After(screen.Tick):
			return func() {
				l.ticks++
				m.fillIn(l)
				m.tick(l)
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
	if stage := l.progress.Stage(); stage != l.stage {
		l.stage, l.share = stage, 0
	}
	done, expected := l.progress.Bytes()
	return l.bar(done, expected, strings.TrimSpace(l.progress.Megabytes()+" "+l.stage))
}

// line names the work, and draws its progress.
func (l *loading) line(style theme.Style) draw.Line {
	return draw.Join(draw.Text(style, " "+l.doing+" "), l.view())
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
		return line.Add(theme.Muted, label)
	}
	return line.Add(theme.Accent, strings.Repeat("━", full)).
		Add(theme.Border, strings.Repeat("─", width-full)).
		Add(theme.Muted, " "+label)
}
