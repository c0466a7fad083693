package ui

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/matches"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/reading"
	"github.com/tieout-dev/tieout/ui/theme"
)

// keys returns the keys of the current screen, and then those of all screens.
func (m *model) keys() []keys.Group { return append(m.current.Keys(), m.commonKeys()...) }

func (m *model) commonKeys() []keys.Group {
	var tabs []keys.Binding
	all := m.tabs()
	for i, s := range all {
		tabs = append(tabs, keys.Binding{Keys: strconv.Itoa(i + 1), Help: "Go to " + s.Title(), Do: func() { m.current = s }})
	}
	if m.current == m.tables && m.whole.figures.Open > 0 {
		tabs[1].Hint = "patterns" // the short way through a migration
	}
	turn := func(by int) func() {
		return func() {
			at := slices.Index(all, m.current)
			m.current = all[(at+by+len(all))%len(all)]
		}
	}
	return []keys.Group{m.tableKeys(), {Title: "Everywhere", Bindings: append(tabs, []keys.Binding{
		{Keys: "tab", Help: "Next screen", Do: turn(1)},
		{Keys: "shift+tab", Help: "Previous screen", Do: turn(-1)},
		m.statementKey(),
		{Keys: "u", Help: "Undo the last tag or edit", Hint: "undo", Do: func() { m.retrace(audit.Undo) }},
		m.redoKey(),
		{Keys: "e", Help: "Export a report", Hint: "export", Do: func() { m.afterMatches(m.openExport) }},
		m.recordKey(),
		{Keys: "r", Help: "Reload the job, its sources and its suppressions", Do: m.reload},
		{Keys: "n", Help: "Read the notes on this comparison", Do: m.openNotes},
		{Keys: "A", Help: "Apply the setting that the first note names", Do: m.applyNote},
		{Keys: "R", Help: "Change how a source is read", Do: m.chooseReading},
		{Keys: "P", Help: "Pair the rows by matching, and save that in the job", Do: m.startMatching},
		{Keys: ":", Help: "Run a command by name", Hint: "commands", Minor: true, Do: m.openPalette},
		{Keys: "?", Help: "Help", Hint: "help", Do: m.openHelp},
		{Keys: "q", Help: "Quit", Hint: "quit", Do: m.quit},
	}...)}, m.keyAlarm.Keys()}
}

func (m *model) chooseReading() {
	if m.review == nil {
		m.Say("R changes how one table is read; enter goes into it.")
		return
	}
	reading.Choose(m, m.review)
}

func (m *model) startMatching() {
	if m.review == nil {
		m.Say("P matches the rows of one table; enter goes into it.")
		return
	}
	matches.TurnOn(m, m.review, func() { m.current = m.matches })
}

// afterMatches does something once the matches that are on their way have changed the result.
func (m *model) afterMatches(do func()) {
	if m.current == m.matches {
		m.afterEdits(do)
	} else {
		do()
	}
}

// urgentKeys act at once, even in a dialog or while other keys wait.
func (m *model) urgentKeys() []keys.Group {
	_, clears := keys.Find(m.tables.LookingKeys(), "esc")
	loading := []keys.Binding{
		{Keys: "esc", Help: "Cancel", Hint: "cancel", Idle: m.filling() && clears, Do: m.cancelLoading},
	}
	finding := m.filling() && m.dialog() != nil
	quit := keys.Binding{Keys: "q", Help: "Quit", Hint: "quit", Do: m.quit}
	if !m.choosing() || m.filling() { // there it may begin the name of a file
		loading = append(loading, quit)
	}
	interrupt := keys.Binding{Keys: "ctrl+c", Help: "Quit; pressed again, abandon an export or edit", Do: m.interrupt}
	off := m.loading == nil || finding
	switch {
	case len(m.held) == 0:
	case m.filling() && m.heldOnlyMove():
		loading = []keys.Binding{quit}
	default: // after other keys these are typed ahead, and may be part of a reason
		off = true
		interrupt.Hint = "quit"
	}
	return []keys.Group{
		{Title: "At any time", Bindings: []keys.Binding{
			interrupt,
			{Keys: "ctrl+z", Help: "Suspend", Do: func() { m.commands = append(m.commands, tea.Suspend) }},
		}},
		{Title: "While loading", Off: off, Bindings: loading},
		{Title: "While an edit compares again", Off: !m.waitsForSlowTask(), Bindings: []keys.Binding{
			{Keys: "esc", Help: "Cancel", Hint: "cancel", Do: func() { m.slowTask().cancel() }},
		}},
	}
}

func (m *model) waitsForSlowTask() bool {
	return m.slowTask() != nil && m.tasks[0].foreseenBy != m.current && m.loading == nil
}

func (m *model) interrupt() {
	if m.quitting && m.export.running() {
		m.export.work.cancel()
	}
	m.cancelTasks(m.quitting)
	m.quit()
}

func (m *model) openPalette() {
	var items []picker.Item
	for _, binding := range keys.Active(m.keys()) {
		items = append(items, picker.Item{Label: binding.Help, Note: binding.Labels()[0], Choose: binding.Do})
	}
	m.Open(picker.New("Commands", items))
}

const legend = "• open   ✓ explained   ? to be investigated   ↺ its suppression has lapsed   " +
	"◔ waits for approval   ≈ has a suggested match   + marked   ▸ a tag of many entries   " +
	"≠ differs   ◆ outlier   ★ golden value   " +
	"3d~ 3 days old, values changed   = every cell agrees   ✗ could not be compared   " +
	"# key   ~ served to match   - ignored   ∅ empty   · stray space   ␣ special space   ◌ invisible character"

func (m *model) openHelp() {
	groups := m.keys()
	m.Open(&dialog.Reader{Title: "Keys", Text: func(width int) []draw.Line {
		var blocks [][]draw.Line
		for _, group := range groups {
			if !group.Off {
				blocks = append(blocks, helpBlock(group, columnWidth(width)))
			}
		}
		lines := append(inColumns(blocks, width), draw.Text(theme.Strong, "Signs"))
		var signs []draw.Line
		for sign := range strings.SplitSeq(legend, "   ") {
			symbol, meaning, _ := strings.Cut(sign, " ")
			signs = append(signs, draw.Text(theme.Accent, " "+symbol).Add(theme.Plain, " "+meaning).Fit(34))
		}
		for row := range slices.Chunk(signs, max(1, width/34)) {
			lines = append(lines, draw.Join(row...))
		}
		return lines
	}})
}

func helpBlock(group keys.Group, width int) []draw.Line {
	lines := []draw.Line{draw.Text(theme.Strong, group.Title)}
	for _, binding := range group.Bindings {
		labels := draw.Text(theme.Accent, " "+strings.Join(binding.Labels(), " ")).Fit(16)
		lines = append(lines, draw.Hang(labels, draw.Text(theme.Plain, binding.Help), width)...)
	}
	return append(lines, nil)
}

// columnWidth returns the width of a column of help. There are two if there is room.
func columnWidth(width int) int {
	const narrowest = 68
	if width < 2*narrowest {
		return width
	}
	return width/2 - 1
}

// inColumns puts blocks one under the other, in the columns that a width has.
func inColumns(blocks [][]draw.Line, width int) []draw.Line {
	all := slices.Concat(blocks...)
	if columnWidth(width) == width {
		return all
	}
	half := 0
	for i := 0; half < len(all)/2; i++ {
		half += len(blocks[i])
	}
	lines := make([]draw.Line, half)
	widths := grid.Widths{columnWidth(width), columnWidth(width)}
	all = append(all, make([]draw.Line, half)...)
	for y := range lines {
		lines[y] = widths.Row([]draw.Line{all[y], all[half+y]})
	}
	return lines
}
