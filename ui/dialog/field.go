package dialog

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Field is one line of a form.
type Field struct {
	Label string
	// Hint stands in an empty field.
	Hint string
	// Options are gone through with the arrow keys, and complete what is typed.
	Options []string
	// Fixed allows nothing but the options.
	Fixed  bool
	Hidden bool

	input   Input
	initial string
	// spelt is what has been typed of a fixed option.
	spelt string
}

// With gives the field its first value.
func (f *Field) With(value string) *Field {
	f.initial = value
	f.input.Offer(value)
	return f
}

// Value returns what the field holds, as it is shown.
func (f *Field) Value() string {
	if option, ok := f.completion(); ok {
		return option
	}
	return strings.TrimSpace(f.input.Text())
}

// Edited reports whether the value is no longer the first one.
func (f *Field) Edited() bool { return f.Value() != strings.TrimSpace(f.initial) }

// completion returns the option that the typed text is, or else the first that it starts.
func (f *Field) completion() (string, bool) {
	typed := strings.ToLower(f.input.Text())
	if typed == "" || f.input.editor == nil || slices.Contains(f.Options, f.input.Text()) {
		return "", false
	}
	for _, matches := range []func(option, typed string) bool{strings.EqualFold, strings.HasPrefix} {
		at := slices.IndexFunc(f.Options, func(option string) bool { return matches(strings.ToLower(option), typed) })
		if at >= 0 {
			return f.Options[at], true
		}
	}
	return "", false
}

// choosing reports whether the arrow keys go through the options, and not through the text.
func (f *Field) choosing() bool {
	return len(f.Options) > 0 && (f.input.editor == nil || f.input.Text() == "")
}

func (f *Field) step(by int, key tea.KeyType) {
	if !f.choosing() {
		f.input.Type(tea.KeyMsg{Type: key})
		return
	}
	at := slices.Index(f.Options, f.input.Text())
	if at < 0 && by < 0 {
		at = 0
	}
	f.input.Offer(f.Options[(at+by+len(f.Options))%len(f.Options)])
}

func (f *Field) typed(key tea.KeyMsg) {
	switch {
	case !f.Fixed:
		f.input.Type(key)
	case key.Type == tea.KeySpace:
		f.step(1, tea.KeyRight)
	case key.Type == tea.KeyRunes:
		f.spell(string(key.Runes))
	}
}

// spell chooses the option that the letters so far start, or else the one that the latest start.
func (f *Field) spell(letters string) {
	for _, start := range []string{f.spelt + letters, letters} {
		starts := func(option string) bool { return strings.HasPrefix(strings.ToLower(option), strings.ToLower(start)) }
		if at := slices.IndexFunc(f.Options, starts); at >= 0 {
			f.spelt = start
			f.input.Offer(f.Options[at])
			return
		}
	}
}

func (f *Field) view(focused bool, width int) draw.Line {
	text := f.input.Text()
	switch {
	case f.Fixed || focused && f.choosing() && slices.Contains(f.Options, text):
		return f.chips(focused, width)
	case focused && text == "":
		return f.input.View(f.Hint)
	case focused:
		option, _ := f.completion()
		rest := []rune(option)
		return f.input.View(string(rest[min(len(rest), len([]rune(text))):]))
	case text == "":
		return draw.Text(theme.Muted, f.Hint)
	}
	return draw.Text(theme.Plain, f.Value())
}

// chips draws the options, from as far along as it takes for the chosen one to fit a width.
func (f *Field) chips(focused bool, width int) draw.Line {
	const signs = 6
	var line draw.Line
	from, chosen := 0, slices.Index(f.Options, f.input.Text())
	for from < chosen && draw.Text(theme.Plain, strings.Join(f.Options[from:chosen+1], "  ")).Width()+signs > width {
		from++
		line = draw.Text(theme.Muted, "… ")
	}
	for _, option := range f.Options[from:] {
		switch {
		case option != f.input.Text():
			line = append(line, draw.Text(theme.Muted, option+"  ")...)
		case focused:
			line = line.Add(theme.Chip, "‹"+option+"›").Add(theme.Plain, "  ")
		default:
			line = line.Add(theme.Plain, "‹"+option+"›  ")
		}
	}
	return line
}
