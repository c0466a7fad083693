package dialog

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Input is a line of text being typed. The zero Input is empty and ready.
type Input struct {
	editor *textinput.Model
	// offered is text that the analyst has not touched. Typing replaces it, and
	// any other key starts to edit it.
	offered string
}

// Offer sets the text.
func (in *Input) Offer(text string) { in.editor, in.offered = nil, text }

// Text returns the text.
func (in *Input) Text() string {
	if in.editor == nil {
		return in.offered
	}
	return in.editor.Value()
}

// Type edits the text.
func (in *Input) Type(key tea.KeyMsg) {
	if in.editor == nil {
		editor := textinput.New()
		editor.Cursor.SetMode(cursor.CursorStatic)
		editor.Focus()
		if key.Type != tea.KeyRunes {
			editor.SetValue(in.offered)
		}
		in.editor = &editor
	}
	*in.editor, _ = in.editor.Update(key) // its commands only blink and run clipboard programs
}

// View draws the text with its cursor, followed by a faint hint.
func (in *Input) View(hint string) draw.Line {
	if in.editor == nil && in.offered != "" {
		return draw.Text(theme.Selected, in.offered).Add(theme.Cursor, " ")
	}
	text, at := []rune(in.Text()), 0
	if in.editor != nil {
		at = in.editor.Position()
	}
	before, rest, style := draw.Text(theme.Plain, string(text[:at])), text[at:], theme.Plain
	if len(rest) == 0 {
		rest, style = []rune(hint+" "), theme.Muted
	}
	return before.Add(theme.Cursor, string(rest[:1])).Add(style, string(rest[1:]))
}

// Find is the line on which a search is typed. It is drawn in place of the
// status line, so that the hits stay in view.
type Find struct {
	Base
	Input Input
	Hint  string
	// Changed is called with each new text, and Move for the arrow keys.
	Changed func(text string)
	Move    func(by int)
}

// Keys implements Dialog.
func (f *Find) Keys() []keys.Group {
	return []keys.Group{{Title: "Finding", Bindings: []keys.Binding{
		{Keys: "down ctrl+n", Help: "Next hit", Do: func() { f.Move(1) }},
		{Keys: "up ctrl+p", Help: "Previous hit", Do: func() { f.Move(-1) }},
		{Keys: "enter", Help: "Keep the hits and go back to the list", Hint: "keep the hits", Do: f.Close},
		{Keys: "esc", Help: "Stop finding", Hint: "cancel", Do: func() { f.Close(); f.Changed("") }},
	}}}
}

// Type implements Dialog.
func (f *Find) Type(key tea.KeyMsg) {
	before := f.Input.Text()
	if f.Input.Type(key); f.Input.Text() != before {
		f.Changed(f.Input.Text())
	}
}

// View implements Dialog.
func (f *Find) View(width, _ int) []draw.Line {
	hint := ""
	if f.Input.Text() == "" {
		hint = f.Hint
	}
	return []draw.Line{draw.Join(draw.Text(theme.Accent, " / "), f.Input.View(hint).Clip(width-3))}
}
