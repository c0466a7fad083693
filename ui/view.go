package ui

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

const (
	headerHeight            = 2
	leastWidth, leastHeight = 50, 16
)

// frame is what was last drawn, and where the things in it are that can be clicked.
type frame struct {
	text      string
	tabEnds   []int
	dialogTop int
	// leftOut is what the header had no room for.
	leftOut draw.Line
}

func (m *model) draw() {
	var lines []draw.Line
	switch {
	case m.width < leastWidth || m.height < leastHeight:
		message := fmt.Sprintf("The window is too small: tieout needs %d×%d. q quits.", leastWidth, leastHeight)
		lines = draw.Centre([]draw.Line{draw.Text(theme.Plain, message)}, m.width, m.height)
	case m.review != nil || m.whole != nil:
		lines = m.workbench()
	default:
		lines = m.opening()
	}
	m.frame.text = draw.Render(m.theme, lines)
}

func (m *model) workbench() []draw.Line {
	header := m.header()
	status := m.statusLines()
	d := m.dialog()
	height := m.height - headerHeight - len(status) - 1
	body := m.current.View(m.width, height)
	groups := m.keys()
	_, inline := d.(*dialog.Find)
	switch {
	case m.filling() && inline:
		groups = d.Keys()
	case m.filling() && len(m.held) == 0:
		groups = append(m.tables.LookingKeys(), m.urgentKeys()...)
	case m.loading != nil, m.waitsForSlowTask():
		groups = m.urgentKeys()
	case inline:
		groups = d.Keys()
	case d != nil:
		m.overlay(body, d)
		groups = d.Keys()
	}
	return slices.Concat(header, body, status, m.footer(groups))
}

func (m *model) footer(groups []keys.Group) []draw.Line {
	if m.stray != nil {
		groups = strayKeys
	}
	return []draw.Line{keys.Footer(groups, m.width)}
}

// overlay draws a dialog over the body. A fixed top keeps its fields still while the lines below them come and go.
func (m *model) overlay(body []draw.Line, d dialog.Dialog) {
	box := d.View(m.width-2, len(body))
	top := min(len(body)/5, len(body)-len(box))
	draw.Overlay(body, box, top, m.width)
	m.frame.dialogTop = headerHeight + top
}
