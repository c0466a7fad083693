package ui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

const tickInterval = 80 * time.Millisecond

// loading is a comparison under way.
type loading struct {
	progress table.Progress
	cancel   context.CancelFunc
	ticks    int
	// share is how full the bar is. It never falls, though the expected work may grow.
	share float64
}

// reload waits its turn, so that it reads the list with every edit in it.
func (m *model) reload() {
	m.enqueue(task{run: func(*review.Review) func() { return m.load }})
}

func (m *model) load() {
	if m.quitting {
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	l, old := &loading{cancel: cancel}, m.review
	m.loading = l
	m.Go(func() func() {
		defer cancel()
		var r *review.Review
		var err error
		if old == nil {
			r, err = review.Open(ctx, m.request, &l.progress)
		} else {
			r, err = old.Reload(ctx, &l.progress)
		}
		return func() {
			if m.loading == l {
				m.loaded(r, err)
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
			return func() { l.ticks++; m.tick(ctx, l) }
		}
	})
}

func (m *model) loaded(r *review.Review, err error) {
	first := m.review == nil
	m.loading = nil
	switch {
	case m.ctx.Err() != nil:
		m.quit()
	case err != nil && first:
		m.fatal = err
		m.quit()
	case err != nil:
		m.held = nil
		m.fail(fmt.Errorf("not reloaded: %w", err))
	case first:
		m.show(r)
	default:
		m.Say(fmt.Sprintf("Reloaded: %s open, %s before.", words.Number(r.Outcome.Open), words.Number(m.review.Outcome.Open)))
		m.show(r)
	}
}

// stopLoading does not wait for the load to end: it may be reading a pipe that never does.
func (m *model) stopLoading() {
	m.loading.cancel()
	m.loading = nil
}

func (m *model) cancelLoading() {
	if m.stopLoading(); m.review == nil {
		m.quit()
	} else {
		m.Say("The reload was cancelled.")
	}
}

// view draws the progress on one line.
func (l *loading) view() draw.Line {
	const width = 30
	done, expected := l.progress.Bytes()
	if expected > 0 {
		l.share = max(l.share, min(1, float64(done)/float64(expected)))
	}
	full, spinner := int(l.share*width), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return draw.Text(theme.Accent, string(spinner[l.ticks%len(spinner)])+" "+strings.Repeat("━", full)).
		Add(theme.Border, strings.Repeat("─", width-full)).
		Add(theme.Muted, fmt.Sprintf(" %s of %s MB", words.Number(done/1e6), words.Number(max(done, expected)/1e6)))
}
