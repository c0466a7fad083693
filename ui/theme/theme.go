// Package theme names the styles of text, and turns them into escape sequences.
//
// It never asks the terminal for its background. Text is either the terminal's
// own colour, a mid-tone that reads on black and on white, or has a background of its own.
package theme

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Style is the part that a piece of text plays.
type Style uint8

// The styles. Selected may be added to any other.
const (
	Plain Style = iota
	Strong
	Muted
	Border
	Accent
	Good
	Warning
	Bad
	Changed   // differing characters, in a list
	Highlight // differing characters, in a record
	Chip      // the chosen one of several
	Cursor
	styleCount

	Selected Style = 1 << 4
)

// Theme holds the escape sequences that start and end each style.
type Theme struct {
	start, end [2 * Selected]string
}

// Detect returns the theme for a terminal, judging by the environment alone.
func Detect(terminal io.Writer) *Theme {
	return New(termenv.NewOutput(terminal).EnvColorProfile())
}

// New returns the theme for a colour profile. Without colour it still uses bold,
// underline and reverse video.
func New(profile termenv.Profile) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetHasDarkBackground(true) // so that it never asks
	renderer.SetColorProfile(min(profile, termenv.ANSI))
	look := inColour
	if profile == termenv.Ascii {
		look = inMonochrome
	}
	t := &Theme{}
	// Rendering through lipgloss is too slow for every span of a frame, so each style is rendered once.
	for style := range styleCount {
		plain := look(renderer.NewStyle(), style, false).Render("x")
		selected := look(renderer.NewStyle(), style, true).Render("x")
		t.start[style], t.end[style], _ = strings.Cut(plain, "x")
		t.start[style|Selected], t.end[style|Selected], _ = strings.Cut(selected, "x")
	}
	return t
}

// Paint writes text in a style.
func (t *Theme) Paint(out *strings.Builder, style Style, text string) {
	out.WriteString(t.start[style])
	out.WriteString(text)
	out.WriteString(t.end[style])
}

func colour(of256, of16 string) lipgloss.CompleteColor {
	return lipgloss.CompleteColor{TrueColor: of256, ANSI256: of256, ANSI: of16}
}

var (
	grey, blue, green = colour("244", "8"), colour("32", "6"), colour("29", "2")
	amber, red        = colour("136", "3"), colour("167", "1")
	navy, sand, mist  = colour("24", "4"), colour("222", "11"), colour("152", "7")
	black, white      = colour("16", "0"), colour("231", "15")
)

func inColour(s lipgloss.Style, style Style, selected bool) lipgloss.Style {
	switch {
	case style == Highlight:
		return s.Foreground(black).Background(sand)
	case style == Cursor:
		return s.Reverse(true)
	case style == Chip:
		return s.Foreground(white).Background(navy).Bold(true)
	case selected && style == Changed:
		return s.Foreground(sand).Background(navy).Bold(true)
	case selected && style == Muted:
		return s.Foreground(mist).Background(navy)
	case selected:
		return s.Foreground(white).Background(navy)
	}
	tones := map[Style]lipgloss.CompleteColor{
		Muted:   grey,
		Border:  grey,
		Accent:  blue,
		Good:    green,
		Warning: amber,
		Bad:     red,
		Changed: red,
	}
	if tone, ok := tones[style]; ok {
		s = s.Foreground(tone)
	}
	return s.Bold(style == Strong || style == Accent || style == Changed)
}

func inMonochrome(s lipgloss.Style, style Style, selected bool) lipgloss.Style {
	changed := style == Changed || style == Highlight
	return s.Reverse(selected || style == Chip || style == Cursor).
		Underline(changed).
		Bold(changed || style == Strong || style == Accent || style == Bad)
}
