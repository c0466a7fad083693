package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// wordKeys move through or delete a word of the text in a dialog.
var wordKeys = []string{"alt+b", "alt+f", "alt+d", "alt+backspace", "alt+left", "alt+right"}

// keystrokes takes apart keys that arrived together. Pasted text stays text.
func (m *model) keystrokes(key tea.KeyMsg) []tea.KeyMsg {
	typing := m.dialog() != nil || m.stray != nil
	if key.Paste || typing && slices.Contains(wordKeys, key.String()) {
		return []tea.KeyMsg{key}
	}
	var strokes []tea.KeyMsg
	// A key that closely follows esc looks like one pressed with alt.
	if key.Alt {
		strokes = append(strokes, tea.KeyMsg{Type: tea.KeyEsc})
		key.Alt = false
	}
	if key.Type == tea.KeyCtrlJ {
		key.Type = tea.KeyEnter
	}
	if key.Type != tea.KeyRunes {
		return append(strokes, key)
	}
	special := map[rune]tea.KeyType{' ': tea.KeySpace, '\t': tea.KeyTab, '\r': tea.KeyEnter, '\n': tea.KeyEnter}
	for i, r := range key.Runes {
		kind, ok := special[r]
		if !ok {
			kind = tea.KeyRunes
		}
		if r != '\n' || i == 0 || key.Runes[i-1] != '\r' {
			strokes = append(strokes, tea.KeyMsg{Type: kind, Runes: []rune{r}})
		}
	}
	return strokes
}

// receive handles input now, or holds it until the work before it is done, so
// that the same keys do the same however fast they are typed.
func (m *model) receive(msg tea.Msg) {
	key, isKey := msg.(tea.KeyMsg)
	if isKey {
		wasUrgent := keys.Dispatch(m.urgentKeys(), key.String())
		if wasUrgent {
			return
		}
	}
	switch {
	case m.quitting:
	case !m.waiting() && len(m.held) == 0, m.looksOn(msg):
		m.handle(msg)
	case isKey:
		m.held = append(m.held, msg)
	}
}

// release handles the held input, as far as nothing makes it wait again.
func (m *model) release() {
	for len(m.held) > 0 && !m.waiting() {
		next := m.held[0]
		m.held = m.held[1:]
		m.handle(next)
	}
}

func (m *model) waiting() bool {
	switch {
	case m.loading != nil || m.set == nil && m.dialog() == nil:
		return true
	case slices.ContainsFunc(m.tasks, func(t task) bool { return t.foreseenBy != m.current }):
		return true
	}
	return m.dialog() == nil && m.current.Busy()
}

func (m *model) handle(msg tea.Msg) {
	key, isKey := msg.(tea.KeyMsg)
	if !isKey {
		m.mouse(msg.(tea.MouseMsg))
		return
	}
	m.status.message = ""
	if m.takeStray(key) {
		return
	}
	switch d := m.dialog(); {
	case d != nil:
		m.handleIn(d, key)
	case key.Type == tea.KeyEsc && m.status.failure != nil:
		m.status.failure = nil
	default:
		m.dispatch(key)
	}
}

func (m *model) handleIn(d dialog.Dialog, key tea.KeyMsg) {
	if m.set == nil {
		m.status.failure = nil
	}
	if !key.Paste && keys.Dispatch(d.Keys(), key.String()) {
		return
	}
	if taken := d.Type(key); !taken {
		m.drop(key, doesNothing(key, ""))
	}
}

func (m *model) mouse(mouse tea.MouseMsg) {
	wheel := 0
	switch mouse.Button {
	case tea.MouseButtonWheelDown:
		wheel = 1
	case tea.MouseButtonWheelUp:
		wheel = -1
	}
	if mouse.Action != tea.MouseActionPress || wheel == 0 && mouse.Button != tea.MouseButtonLeft {
		return
	}
	m.stray = nil
	d := m.dialog()
	if find, ok := d.(*dialog.Find); ok {
		find.Close()
		d = nil
	}
	switch clickable, ok := d.(interface{ Click(y int) }); {
	case d != nil && wheel > 0:
		keys.Dispatch(d.Keys(), "down")
	case d != nil && wheel < 0:
		keys.Dispatch(d.Keys(), "up")
	case ok:
		clickable.Click(mouse.Y - m.frame.dialogTop)
	case d != nil:
	case mouse.Y >= headerHeight:
		m.current.Mouse(screen.Mouse{X: mouse.X, Y: mouse.Y - headerHeight, Wheel: wheel * grid.WheelStep})
	case mouse.Y == headerHeight-1 && wheel == 0:
		if at := slices.IndexFunc(m.frame.tabEnds, func(end int) bool { return mouse.X < end }); at >= 0 {
			m.current = m.tabs()[at]
		}
	}
}
