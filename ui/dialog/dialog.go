// Package dialog has the boxes that open over a screen and take its keys.
package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Dialog takes all input until it is closed.
type Dialog interface {
	Keys() []keys.Group
	// Type is given a key that is bound to nothing, and reports whether the dialog has a place for text.
	Type(tea.KeyMsg) bool
	// View draws the dialog at no more than a size.
	View(width, height int) []draw.Line
	Closed() bool
}

// Width is how wide a dialog is, if there is room.
const Width = 76

// Base is the part that all dialogs share.
type Base struct {
	closed bool
}

// Close ends the dialog.
func (b *Base) Close() { b.closed = true }

// Reopen lets a closed dialog be opened again.
func (b *Base) Reopen() { b.closed = false }

// Closed reports whether the dialog has ended.
func (b *Base) Closed() bool { return b.closed }

// Type takes no text.
func (*Base) Type(tea.KeyMsg) bool { return false }

// Box frames the lines of a dialog.
func Box(pane draw.Pane, lines []draw.Line, width, height int) []draw.Line {
	pane.Focused = true
	return pane.Frame(lines, width, min(height, len(lines)+draw.FrameHeight))
}

// Reader shows a text that may be long.
type Reader struct {
	Base
	Title string
	// Text lays the text out for a width.
	Text func(width int) []draw.Line
	// Actions are further keys.
	Actions []keys.Binding

	pager grid.Pager
	width int
}

// Keys implements Dialog.
func (r *Reader) Keys() []keys.Group {
	closing := keys.Binding{Keys: "esc q enter ? n", Hint: "close", Do: r.Close}
	return []keys.Group{r.pager.Keys(), {Bindings: append([]keys.Binding{closing}, r.Actions...)}}
}

// View implements Dialog.
func (r *Reader) View(width, height int) []draw.Line {
	width = min(width, 2*Width)
	if width != r.width {
		r.width = width
		r.pager.Lines = r.Text(width - draw.FrameWidth)
	}
	lines, scroll := r.pager.View(height - draw.FrameHeight)
	pane := draw.Pane{Title: draw.Text(theme.Strong, r.Title), Scroll: scroll}
	if scroll.Top+scroll.Shown < scroll.Total {
		pane.Foot = draw.Text(theme.Muted, "↓ more")
	}
	return Box(pane, lines, width, height)
}

// Confirm asks before something is replaced or removed. Only y agrees, so that
// a second enter cannot.
type Confirm struct {
	Base
	Title string
	Text  []draw.Line
	// Verb says what Yes does.
	Verb string
	Yes  func()
}

// Keys implements Dialog.
func (c *Confirm) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{
		{Keys: "y Y", Hint: c.Verb, Do: func() { c.Close(); c.Yes() }},
		{Keys: "n N esc q", Hint: "cancel", Do: c.Close},
	}}}
}

// View implements Dialog.
func (c *Confirm) View(width, height int) []draw.Line {
	width = min(width, Width)
	inner := width - draw.FrameWidth
	var lines []draw.Line
	for _, line := range c.Text {
		lines = append(lines, line.Wrap(inner)...)
	}
	pane := draw.Pane{Title: draw.Text(theme.Strong, c.Title), Foot: keys.Footer(c.Keys(), inner)}
	return Box(pane, draw.Most(lines, height-draw.FrameHeight, inner), width, height)
}
