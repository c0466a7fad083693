package dialog

import (
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Form asks for some values. The cursor starts in its first field. With no fields, it asks only for consent.
type Form struct {
	Base
	Title  string
	Fields []*Field
	// About stands above the fields, and Preview below them.
	About, Preview []draw.Line
	// KeepAbout has the fields scroll, where About would otherwise be cut.
	KeepAbout bool
	// Changed, if set, is called when a field's value has changed.
	Changed func(*Field)
	// Verb says what Submit does. If that fails, the form stays open and shows why.
	Verb   string
	Submit func() error
	// Cancelled, if set, is called when the form is closed without that.
	Cancelled func()

	focus   int
	problem error
}

type fieldError struct {
	error
	field *Field
}

// Blame returns err, if there is one, so that the form puts the cursor in this field.
func (f *Field) Blame(err error) error {
	if err == nil {
		return nil
	}
	return fieldError{err, f}
}

// Keys implements Dialog.
func (f *Form) Keys() []keys.Group {
	ends := []keys.Binding{
		{Keys: "enter", Help: "Save", Hint: f.Verb, Do: f.submit},
		{Keys: "esc", Help: "Cancel", Hint: "cancel", Do: f.cancel},
	}
	if len(f.Fields) == 0 {
		return []keys.Group{{Bindings: ends}}
	}
	field := f.Fields[f.focus]
	choose, next := "", ""
	if slices.ContainsFunc(f.Fields, func(other *Field) bool { return other != field && !other.Hidden }) {
		next = "next field"
	}
	if field.choosing() {
		choose = "choose"
	}
	return []keys.Group{{Title: "In a form", Bindings: append([]keys.Binding{
		{Keys: "tab down", Help: "Next field", Hint: next, Do: func() { f.move(1) }},
		{Keys: "shift+tab up", Help: "Previous field", Do: func() { f.move(-1) }},
		{Keys: "right", Help: "Next choice", Hint: choose, Do: func() { f.edit(func() { field.step(1, tea.KeyRight) }) }},
		{Keys: "left", Help: "Previous choice", Do: func() { f.edit(func() { field.step(-1, tea.KeyLeft) }) }},
	}, ends...)}}
}

func (f *Form) cancel() {
	f.Close()
	if f.Cancelled != nil {
		f.Cancelled()
	}
}

// Type implements Dialog.
func (f *Form) Type(key tea.KeyMsg) bool {
	if len(f.Fields) == 0 {
		return false
	}
	f.edit(func() { f.Fields[f.focus].typed(key) })
	return true
}

func (f *Form) edit(change func()) {
	field := f.Fields[f.focus]
	before := field.Value()
	change()
	if field.Value() == before {
		return
	}
	f.problem = nil
	if f.Changed != nil {
		f.Changed(field)
	}
}

func (f *Form) move(by int) {
	for {
		f.focus = (f.focus + by + len(f.Fields)) % len(f.Fields)
		if !f.Fields[f.focus].Hidden {
			return
		}
	}
}

func (f *Form) submit() {
	var blamed fieldError
	f.problem = f.Submit()
	if f.problem == nil {
		f.Close()
	} else if errors.As(f.problem, &blamed) {
		f.Focus(blamed.field)
	}
}

// Focus puts the cursor in a field.
func (f *Form) Focus(field *Field) { f.focus = slices.Index(f.Fields, field) }

// View implements Dialog.
func (f *Form) View(width, height int) []draw.Line {
	width = min(width, Width)
	inner, room := width-draw.FrameWidth, height-draw.FrameHeight
	var below []draw.Line
	if f.problem != nil {
		below = draw.Hang(draw.Text(theme.Bad, "✗ "), draw.Text(theme.Bad, f.problem.Error()), inner)
	} else {
		for _, line := range f.Preview {
			below = append(below, line.Wrap(inner)...)
		}
	}
	if len(below) > 0 {
		below = draw.Most(append([]draw.Line{nil}, below...), room/2, inner)
	}
	kept := 0
	if f.KeepAbout {
		kept = min(len(f.About)+1, room/3)
	}
	fields, more := f.fieldLines(inner, room-len(below)-kept)
	above := draw.Most(f.About, room-len(below)-len(fields)-1, inner)
	if len(above) > 0 && len(fields) > 0 {
		above = append(slices.Clip(above), nil)
	}
	pane := draw.Pane{Title: draw.Text(theme.Strong, f.Title)}
	if more {
		pane.Foot = draw.Text(theme.Muted, "↓ more fields")
	}
	return Box(pane, slices.Concat(above, fields, below), width, height)
}

// fieldLines draws as many fields as fit, the focused one among them, and reports whether more follow.
func (f *Form) fieldLines(width, height int) (shown []draw.Line, more bool) {
	labelWidth := 0
	for _, field := range f.Fields {
		labelWidth = max(labelWidth, min(width/3, draw.Text(theme.Plain, field.Label).Width()+4))
	}
	var lines []draw.Line
	top := 0
	for i, field := range f.Fields {
		label := draw.Text(theme.Muted, "  "+field.Label)
		if i == f.focus {
			label = draw.Text(theme.Accent, "› "+field.Label)
			top = max(0, len(lines)+1-height)
		}
		if !field.Hidden {
			value := field.view(i == f.focus, width-labelWidth).Clip(width - labelWidth)
			lines = append(lines, draw.Join(label.Clip(labelWidth-1).Fit(labelWidth), value))
		}
	}
	return lines[top:min(len(lines), top+height)], top+height < len(lines)
}
