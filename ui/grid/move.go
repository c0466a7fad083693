// Package grid has the lists, tables and scrolling text that screens are made of.
package grid

import (
	"math"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
)

// WheelStep is how many lines one notch of the wheel scrolls.
const WheelStep = 3

// movement returns the keys that move through anything long.
func movement(move func(by int), page *int) keys.Group {
	const far = math.MaxInt32 / 2
	return keys.Group{Title: "Moving", Bindings: []keys.Binding{
		{Keys: "down j", Help: "Down", Do: func() { move(1) }},
		{Keys: "up k", Help: "Up", Do: func() { move(-1) }},
		{Keys: "pgdown ctrl+f", Help: "Down a page", Do: func() { move(*page) }},
		{Keys: "pgup ctrl+b", Help: "Up a page", Do: func() { move(-*page) }},
		{Keys: "ctrl+d", Help: "Down half a page", Do: func() { move(max(1, *page/2)) }},
		{Keys: "ctrl+u", Help: "Up half a page", Do: func() { move(-max(1, *page/2)) }},
		{Keys: "g home", Help: "To the top", Do: func() { move(-far) }},
		{Keys: "G end", Help: "To the bottom", Do: func() { move(far) }},
	}}
}

// Pager scrolls through lines.
type Pager struct {
	Lines       []draw.Line
	top, height int
}

// Keys returns the keys that scroll.
func (p *Pager) Keys() keys.Group { return movement(p.Scroll, &p.height) }

// Scroll moves the view down, or up if lines is negative.
func (p *Pager) Scroll(lines int) { p.ScrollTo(p.top + lines) }

// ScrollTo puts a line at the top, or as near as it can be.
func (p *Pager) ScrollTo(line int) { p.top = max(0, min(line, len(p.Lines)-p.height)) }

// View returns the lines in view, and where they are.
func (p *Pager) View(height int) ([]draw.Line, draw.Scroll) {
	p.height = max(height, 0)
	p.Scroll(0)
	return p.Lines[p.top:min(len(p.Lines), p.top+p.height)], draw.Scroll{Top: p.top, Shown: p.height, Total: len(p.Lines)}
}
