// Package picker is a dialog for choosing one item, which typing narrows down.
package picker

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Item is one thing to choose.
type Item struct {
	Group, Label string
	// Note stands at the right: a count, or a key.
	Note string
	// On marks an item that is in force.
	On     bool
	Choose func()
}

// Picker is the dialog.
type Picker struct {
	dialog.Base
	// About stands above the items.
	About []draw.Line
	// Cancelled, if set, is called when the picker is closed with nothing chosen.
	Cancelled func()

	title string
	items []Item

	input               dialog.Input
	shown               []int
	cursor, top, height int
	// above is the number of lines before the items, with the frame.
	above int
}

// New returns a picker with the cursor on the first item.
func New(title string, items []Item) *Picker {
	p := &Picker{title: title, items: items}
	p.narrow()
	return p
}

func (p *Picker) narrow() {
	texts := make([][]string, len(p.items))
	for i, item := range p.items {
		texts[i] = []string{item.Label, item.Group}
	}
	p.shown = search.Rank(p.input.Text(), texts)
	p.cursor = 0
}

// Keys implements dialog.Dialog.
func (p *Picker) Keys() []keys.Group {
	return []keys.Group{{Title: "In a menu", Bindings: []keys.Binding{
		{Keys: "down tab ctrl+n", Help: "Next item", Hint: "next", Do: func() { p.move(1) }},
		{Keys: "up shift+tab ctrl+p", Help: "Previous item", Do: func() { p.move(-1) }},
		{Keys: "pgdown", Help: "Down a page", Do: func() { p.move(p.height) }},
		{Keys: "pgup", Help: "Up a page", Do: func() { p.move(-p.height) }},
		{Keys: "enter", Help: "Choose", Hint: "choose", Do: p.choose},
		{Keys: "esc", Help: "Cancel", Hint: "cancel", Do: p.cancel},
	}}}
}

func (p *Picker) cancel() {
	p.Close()
	if p.Cancelled != nil {
		p.Cancelled()
	}
}

func (p *Picker) move(by int) { p.cursor = max(0, min(p.cursor+by, len(p.shown)-1)) }

func (p *Picker) choose() {
	if len(p.shown) > 0 {
		p.Close()
		p.items[p.shown[p.cursor]].Choose()
	}
}

// Type implements dialog.Dialog.
func (p *Picker) Type(key tea.KeyMsg) bool {
	p.input.Type(key)
	p.narrow()
	return true
}

// Click chooses the item on a line of the dialog.
func (p *Picker) Click(y int) {
	y -= p.above
	if y >= 0 && y < p.height && p.top+y < len(p.shown) {
		p.cursor = p.top + y
		p.choose()
	}
}

// View implements dialog.Dialog.
func (p *Picker) View(width, height int) []draw.Line {
	width = min(width, dialog.Width)
	inner := width - draw.FrameWidth
	hint := ""
	if p.input.Text() == "" {
		hint = "type to narrow"
	}
	var lines []draw.Line
	for _, line := range p.About {
		lines = append(lines, line.Wrap(inner)...)
	}
	lines = draw.Most(lines, height/3, inner)
	if len(lines) > 0 {
		lines = append(lines, nil)
	}
	lines = append(lines, draw.Join(draw.Text(theme.Accent, "› "), p.input.View(hint)), nil)
	p.above = len(lines) + 1
	p.height = max(1, min(len(p.items), height-p.above-1, 30))
	p.top = max(p.cursor-p.height+1, min(p.top, p.cursor))
	rows := make([]draw.Line, p.height)
	rows[0] = draw.Text(theme.Muted, "  nothing matches")

	groupWidth := 0
	for _, item := range p.items {
		if item.Group != "" {
			groupWidth = max(groupWidth, min(inner/3, draw.Text(theme.Plain, item.Group).Width()+2))
		}
	}
	group := ""
	for y, at := range p.shown[p.top:min(len(p.shown), p.top+p.height)] {
		item := p.items[at]
		heading := ""
		tick := "  "
		if item.Group != group {
			group, heading = item.Group, item.Group
		}
		if item.On {
			tick = "✓ "
		}
		left := draw.Text(theme.Muted, heading).Fit(groupWidth).Add(theme.Good, tick).Add(theme.Plain, item.Label)
		line := draw.Spread(left, draw.Text(theme.Muted, " "+item.Note+" "), inner-2)
		rows[y] = draw.Join(draw.Space(2), line)
		if p.top+y == p.cursor {
			rows[y] = draw.Join(draw.Text(theme.Accent, "› "), line).Select()
		}
	}
	pane := draw.Pane{
		Title:  draw.Text(theme.Strong, p.title),
		Scroll: draw.Scroll{Top: p.top, Shown: p.height, Total: len(p.shown)},
	}
	return dialog.Box(pane, append(lines, rows...), width, height)
}
