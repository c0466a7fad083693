package dialog

import (
	"cmp"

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
	text := []rune(in.Text())
	at := 0
	if in.editor != nil {
		at = in.editor.Position()
	}
	before := draw.Text(theme.Plain, string(text[:at]))
	rest := text[at:]
	style := theme.Plain
	if len(rest) == 0 {
		rest = []rune(hint + " ")
		style = theme.Muted
	}
	return before.Add(theme.Cursor, string(rest[:1])).Add(style, string(rest[1:]))
}

// Find is the line on which a search is typed. It is drawn in place of the
// status line, so that the hits stay in view.
type Find struct {
	Base
	Input Input
	// Prompt stands before the text, and is / unless set.
	Prompt, Hint string
	// Changed is called with each new text, and Move for the arrow keys.
	Changed func(text string)
	Move    func(by int)
	// Problem is what is wrong with the text. It stands above the line, or else Remark does, if set.
	Problem error
	Remark  func() draw.Line
}

// Keys implements Dialog.
func (f *Find) Keys() []keys.Group {
	return []keys.Group{{Title: "Finding", Bindings: []keys.Binding{
		{Keys: "down ctrl+n", Help: "Next hit", Do: func() { f.Move(1) }},
		{Keys: "up ctrl+p", Help: "Previous hit", Do: func() { f.Move(-1) }},
		{Keys: "enter", Help: "Keep the hits and go back to the list", Hint: "keep the hits", Do: f.keep},
		{Keys: "esc", Help: "Stop finding", Hint: "cancel", Do: func() { f.Close(); f.Changed("") }},
	}}}
}

// keep refuses a text that is wrong, or the hits of an earlier one would pass for its own.
func (f *Find) keep() {
	if f.Problem == nil {
		f.Close()
	}
}

// Type implements Dialog.
func (f *Find) Type(key tea.KeyMsg) bool {
	before := f.Input.Text()
	f.Input.Type(key)
	if f.Input.Text() != before {
		f.Changed(f.Input.Text())
	}
	return true
}

// View implements Dialog.
func (f *Find) View(width, height int) (lines []draw.Line) {
	if f.Problem != nil {
		lines = draw.Hang(draw.Text(theme.Bad, " ✗ "), draw.Text(theme.Bad, f.Problem.Error()), width-1)
	} else if f.Remark != nil {
		lines = draw.Hang(draw.Space(3), f.Remark(), width-1)
	}
	hint := ""
	if f.Input.Text() == "" {
		hint = f.Hint
	}
	prompt := draw.Text(theme.Accent, " "+cmp.Or(f.Prompt, "/")+" ")
	return append(draw.Most(lines, height-1, width), draw.Join(prompt, f.Input.View(hint).Clip(width-3)))
}
