package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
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
}

func (m *model) draw() {
	var lines []draw.Line
	switch {
	case m.width < leastWidth || m.height < leastHeight:
		lines = draw.Centre([]draw.Line{draw.Text(theme.Plain, fmt.Sprintf("The window is too small: tieout needs %d×%d. q quits.", leastWidth, leastHeight))}, m.width, m.height)
	case m.review != nil:
		lines = m.workbench()
	case m.loading != nil && m.loading.ticks > 0: // a quick load shows no flash of progress
		title := draw.Text(theme.Accent, "tieout").Add(theme.Plain, "  comparing "+words.List(m.request.Job.SourceNames()))
		lines = append(draw.Centre([]draw.Line{title, nil, m.loading.view()}, m.width, m.height-1), keys.Footer(m.urgentKeys(), m.width))
	}
	m.frame.text = draw.Render(m.theme, lines)
}

func (m *model) workbench() []draw.Line {
	status, d := m.statusLines(), m.dialog()
	height := m.height - headerHeight - len(status) - 1
	body, groups := m.current.View(m.width, height), m.keys()
	switch _, inline := d.(*dialog.Find); {
	case m.loading != nil:
		groups = m.urgentKeys()
	case inline:
		groups = d.Keys()
	case d != nil:
		// A fixed top keeps the fields still while the lines below them come and go.
		box := d.View(m.width-2, height)
		top := min(height/5, height-len(box))
		draw.Overlay(body, box, top, m.width)
		groups, m.frame.dialogTop = d.Keys(), headerHeight+top
	}
	return slices.Concat([]draw.Line{m.header(), m.tabs()}, body, status, []draw.Line{keys.Footer(groups, m.width)})
}

// header names the job and its sources, in as much detail as fits beside the rates.
func (m *model) header() draw.Line {
	cells := m.review.Result.Cells
	rates := draw.Text(theme.Muted, "  paired ").Add(theme.Strong, cells.Paired().String()).
		Add(theme.Muted, "  overall ").Add(theme.Strong, cells.Overall().String()+" ")
	brand := draw.Text(theme.Accent, " tieout ")
	named := brand.Add(theme.Strong, " "+m.review.Job.Name()+" ")
	for _, line := range []draw.Line{
		draw.Join(named, m.sources(true, " rows")),
		draw.Join(brand, m.sources(true, "")),
		m.sources(true, ""),
		draw.Join(named, m.sources(false, " rows")),
		draw.Join(brand, m.sources(false, " rows")),
		m.sources(false, ""),
	} {
		if line.Width()+rates.Width() <= m.width {
			return draw.Spread(line, rates, m.width)
		}
	}
	return draw.Spread(named.Add(theme.Muted, " "+words.Count(len(m.review.Result.Sources), "source")), rates, m.width)
}

func (m *model) sources(withFiles bool, unit string) draw.Line {
	line := draw.Space(1)
	for i, source := range m.review.Result.Sources {
		if i > 0 {
			line = line.Add(theme.Border, " │ ")
		}
		line = line.Add(theme.Plain, source.Name)
		if n := len(source.Origins); withFiles && n == 1 {
			line = line.Add(theme.Muted, " "+filepath.Base(source.Origins[0].File))
		} else if withFiles {
			line = line.Add(theme.Muted, " "+words.Count(n, "file"))
		}
		line = line.Add(theme.Plain, " "+words.Number(source.Rows)).Add(theme.Muted, unit)
	}
	return line
}

// tabs draws the screens, the key, and how much is left to do.
func (m *model) tabs() draw.Line {
	line := draw.Space(1)
	m.frame.tabEnds = nil
	for i, s := range m.screens {
		if s == m.current {
			line = line.Add(theme.Chip, fmt.Sprintf(" %d %s ", i+1, s.Title()))
		} else {
			line = line.Add(theme.Muted, fmt.Sprintf(" %d ", i+1)).Add(theme.Plain, s.Title()+" ")
		}
		m.frame.tabEnds = append(m.frame.tabEnds, line.Width())
	}
	if names := m.review.Result.KeyNames(); len(names) > 0 {
		line = line.Add(theme.Muted, "  key ").Add(theme.Plain, words.List(names))
	} else {
		line = line.Add(theme.Warning, "  no key")
	}
	outcome := m.review.Outcome
	open := draw.Text(theme.Bad, "  • "+words.Number(outcome.Open)+" open")
	switch {
	case m.review.Status() == review.Empty:
		open = draw.Text(theme.Warning, "  ! empty")
	case outcome.Open == 0:
		open = draw.Text(theme.Muted, "  0 open")
	}
	return draw.Spread(line, open.Add(theme.Good, "  ✓ "+words.Number(outcome.Explained)+" explained "), m.width)
}
