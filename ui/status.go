package ui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/reading"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// status is what the workbench has to tell.
type status struct {
	message string
	// failure stays until it is dismissed or something else is tried.
	failure error
	// log keeps failures and saved files for the notes.
	log []string
	// warning comes from an edit in the background, and is told when that ends.
	warning atomic.Pointer[string]
}

// Say implements screen.Host.
func (m *model) Say(message string) { m.status.message = message }

// fail shows an error. It calls off a quit, as the analyst believes that their
// work is saved, unless they cancelled it.
func (m *model) fail(err error) {
	cancelled := errors.Is(err, context.Canceled)
	if cancelled {
		err = errors.New(strings.ReplaceAll(err.Error(), context.Canceled.Error(), "it was cancelled"))
	}
	m.status.failure = err
	m.status.log = append(m.status.log, err.Error())
	switch {
	case m.ctx.Err() != nil:
		m.fatal = err
	case !cancelled:
		m.quitting = false
	}
}

func (m *model) failureLines() []draw.Line {
	if m.status.failure == nil {
		return nil
	}
	sign := draw.Text(theme.Bad, " ✗ ")
	text := draw.Text(theme.Bad, m.status.failure.Error())
	if m.set == nil {
		return draw.Most(draw.Hang(sign, text, m.width-1), m.height/4, m.width)
	}
	lines := draw.Hang(sign, text.Add(theme.Muted, "  (esc dismisses)"), m.width-1)
	if len(lines) > m.height/4 {
		lines = append(lines[:m.height/4-1], draw.Text(theme.Accent, "   n").Add(theme.Muted, " shows all of it"))
	}
	return lines
}

// statusLines draws the key if the header has no room for it, any failure, and what there is to tell.
// There is always a line, so that the screen keeps its height.
func (m *model) statusLines() []draw.Line {
	lines := slices.Concat(m.keyAlarm.View(m.width), m.failureLines(), m.news())
	if m.frame.leftOut != nil && (len(lines) == 0 || m.key() != nil) {
		lines = slices.Insert(lines, 0, m.frame.leftOut.Cut(m.width))
	}
	if len(lines) == 0 {
		return []draw.Line{nil}
	}
	return lines
}

// news draws what is being typed, or else a message, or else the activity.
func (m *model) news() []draw.Line {
	if find, ok := m.dialog().(*dialog.Find); ok {
		return find.View(m.width, m.height/6)
	}
	if lines := m.messageLines(); lines != nil {
		return lines
	}
	if line := m.activity(); line != nil {
		return []draw.Line{line.Cut(m.width)}
	}
	return nil
}

// messageLines draws the answer to the last key, if it had one.
func (m *model) messageLines() []draw.Line {
	switch {
	case m.stray != nil:
		return m.stray.view(m.width)
	case m.status.message == "" || m.quitting:
		return nil
	}
	message := draw.Hang(draw.Text(theme.Accent, " › "), draw.Text(theme.Plain, m.status.message), m.width-1)
	return draw.Most(message, 2, m.width)
}

// activity tells of work under way, or else gives the first note.
func (m *model) activity() draw.Line {
	switch {
	case m.loading != nil && m.filling():
		return m.fillingLine()
	case m.loading != nil:
		return m.loading.line(theme.Plain)
	case m.slowTask() != nil && m.quitting:
		return draw.Text(theme.Warning, " … "+m.slowTask().doing+" before quitting; ctrl+c abandons it")
	case m.slowTask() != nil:
		return m.slowTask().line(theme.Plain)
	case m.export.running() && m.quitting:
		return draw.Text(theme.Warning, " … Finishing "+m.export.path+" before quitting; ctrl+c abandons it")
	case m.export.running():
		return m.export.work.line(theme.Muted)
	case len(m.tasks) > 0:
		return draw.Text(theme.Muted, " … Saving")
	}
	return m.noteLine()
}

func (m *model) noteLine() draw.Line {
	notes := m.notes()
	first, found := firstNote(notes)
	if !found && m.review == nil && m.whole.figures.LeftOut() != "" {
		return draw.Text(theme.Muted, " The rates above are "+m.whole.figures.LeftOut()+".")
	}
	if !found {
		return nil
	}
	var hint draw.Line
	if remedies := m.remedies(first); len(remedies) > 0 {
		hint = draw.Text(theme.Accent, "  A").Add(theme.Plain, " "+reading.Describe(remedies[0])).Clip(m.width / 3)
	}
	hint = hint.Add(theme.Accent, "  n").Add(theme.Muted, " "+words.Count(len(notes), "note")+" ")
	return draw.Spread(draw.Join(draw.Space(1), screen.NoteSign(first)).Add(theme.Plain, first.String()), hint, m.width)
}
