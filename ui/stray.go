package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// stray is text that has nowhere to go. A character that did nothing may have been meant to open a
// field, so those after it are not taken for keys: the u of a formula would undo a saved edit.
type stray struct {
	// why says what did nothing.
	why string
	// typed starts with the character that did.
	typed []rune
}

// leavingKeys end stray text, and then do what they always do. Any other key could be part of typing.
var leavingKeys = []tea.KeyType{tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown, tea.KeyTab, tea.KeyShiftTab}

// dispatch does what a key is bound to on the screen. If that is nothing, it says so.
func (m *model) dispatch(key tea.KeyMsg) {
	binding, bound := keys.Find(m.keys(), key.String())
	if !bound || key.Paste {
		m.dropOnScreen(key)
		return
	}
	binding.Do()
	if refusal := m.status.message; binding.Asks && refusal != "" && m.dialog() == nil {
		m.drop(key, refusal)
	}
}

func (m *model) dropOnScreen(key tea.KeyMsg) {
	if title := m.screenOfTable(key.String()); title != "" {
		m.Say(title + " is a screen of one table; enter goes into it.")
		return
	}
	m.drop(key, doesNothing(key, m.whereItWorks(key)))
}

// whereItWorks names the other part of this screen that has a key, or else the screens that have it.
func (m *model) whereItWorks(key tea.KeyMsg) string {
	if key.Type != tea.KeyRunes || key.Paste {
		return ""
	}
	has := func(group keys.Group) bool { return group.Has(key.String()) }
	for _, group := range m.current.Keys() {
		if group.Where != "" && has(group) {
			return group.Where
		}
	}
	var titles []string
	for _, tab := range m.tabs() {
		if tab != m.current && slices.ContainsFunc(tab.Keys(), has) {
			titles = append(titles, tab.Title())
		}
	}
	inTable := func(s screen.Screen) bool { return slices.ContainsFunc(s.Keys(), has) }
	switch {
	case titles != nil:
		return "on " + words.List(titles)
	case m.overviewing() && slices.ContainsFunc(m.screens, inTable):
		return "inside a table"
	}
	return ""
}

func doesNothing(key tea.KeyMsg, elsewhere string) string {
	if key.Paste {
		return "Pasted text does nothing here."
	}
	text := keys.Label(key.String()) + " does nothing here"
	if elsewhere != "" {
		text += "; it works " + elsewhere
	}
	return text + "."
}

// drop says why a key did nothing. A character starts stray text.
func (m *model) drop(key tea.KeyMsg, why string) {
	if key.Type != tea.KeyRunes {
		m.Say(why)
		return
	}
	m.status.message = ""
	m.stray = &stray{why: why, typed: slices.Clone(key.Runes)}
}

// takeStray adds a key to the stray text or ends that, and reports whether the key is used up.
func (m *model) takeStray(key tea.KeyMsg) bool {
	s := m.stray
	switch {
	case s == nil:
		return false
	case slices.Contains(leavingKeys, key.Type):
		m.stray = nil
		return false
	case key.Type == tea.KeyEsc, key.Type == tea.KeyBackspace && len(s.typed) <= 1:
		m.stray = nil
	case key.Type == tea.KeyEnter:
		m.stray = nil
		m.Say(s.why + " What you typed was ignored.")
	case key.Type == tea.KeyBackspace:
		s.typed = s.typed[:len(s.typed)-1]
	default:
		s.typed = append(s.typed, key.Runes...)
	}
	return true
}

// view draws why the text has nowhere to go, and the end of it.
func (s *stray) view(width int) []draw.Line {
	why := draw.Hang(draw.Text(theme.Warning, " ! "), draw.Text(theme.Plain, s.why), width-1)
	line := draw.Text(theme.Warning, "   Typing is ignored until esc: ")
	end := s.typed[max(0, len(s.typed)-width):]
	typed := draw.Text(theme.Muted, string(end)).Tail(width - line.Width() - 1)
	return append(draw.Most(why, 2, width), draw.Join(line, typed))
}

// strayKeys stand in the footer while text is stray.
var strayKeys = []keys.Group{{Bindings: []keys.Binding{{Keys: "esc", Hint: "back to the keys"}}}}
