package ui

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestTextAfterADroppedKeyChangesNothing(t *testing.T) {
	for why, keys := range map[string][]string{
		"a formula in the record view": {"enter", "=amount > 1", "enter"},
		"a formula with a correction":  {"enter", "=ax", "left", "backspace", "mount", "enter"},
		"a find where there is none":   {"History", "/undo", "enter"},
		"a find in the help":           {"Suppressions", "?", "/nd", "enter"},
		"a reason with nothing to tag": {"/zzz", "enter", "tour bug", "enter"},
		"an answer in words":           {"W", "okay", "enter"},
	} {
		t.Run(why, func(t *testing.T) {
			d := open(t, "id", legacy, replica).press("ta", "enter").burst(keys...).settle()
			d.saved("1 amount|pinned|KNOWN|a").shows("What you typed was ignored").logged("tag ana")
		})
	}
}

func TestADroppedKeySaysSo(t *testing.T) {
	d := open(t, "id", legacy, replica).press("ta", "enter", "enter", "=")
	d.shows("= does nothing here; it works in the list", "Typing is ignored until esc", "esc back to the keys")
	d.press("u").shows("esc: =u").press("esc").hides("does nothing").press("esc")
	d.press("K").shows("it works on Columns").press("down").shows("2 of 4").hides("does nothing")
	d.press("z", "backspace", "esc").shows("esc does nothing here")
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("u"), Paste: true})
	d.settle().shows("Pasted text does nothing").saved("1 amount|pinned|KNOWN|a").press("esc", "u").saved()
}

func TestEveryCharacterHasAnAnswerOnEveryScreen(t *testing.T) {
	base := open(t, "id", legacy, replica).press("ta", "enter")
	moving := strings.Split("jkgGhl1234567q", "")
	for _, place := range []string{"1", "enter", "2", "3", "4", "5", "6", "7"} {
		for key := '!'; key <= '~'; key++ {
			d := drive(t, base.set.Request)
			d.loading, d.pending = nil, nil
			d.show(base.set)
			before := d.press(place).View()
			if d.burst(string(key)); len(d.tasks) > 0 || d.loading != nil || slices.Contains(moving, string(key)) {
				continue // an edit is left unsaved, so that every key starts from the same list
			}
			if d.settle().View() == before {
				t.Errorf("%c is silent after %s", key, place)
			}
		}
	}
}
