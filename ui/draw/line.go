// Package draw lays out styled text in lines and panes.
//
// Everything on the screen is a Line, and text becomes one only by way of
// words.Printable, so nothing from a file can reach the terminal as a command.
package draw

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/theme"
)

type span struct {
	text  string
	width int
	style theme.Style
}

// Line is styled text. Its methods leave it unchanged.
type Line []span

// longest is the most bytes that Text keeps: more than any line can show.
const longest = 4096

// Text returns the start of a text as a line.
func Text(style theme.Style, text string) Line {
	if len(text) > longest {
		text = text[:runeStart(text, longest)] + "…"
	}
	return Line{newSpan(style, text)}
}

// Whole returns a text as a line, however long it is.
func Whole(style theme.Style, text string) Line { return Line{newSpan(style, text)} }

func newSpan(style theme.Style, text string) span {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return span{text, len(text), style}
	}
	text = words.Printable(text)
	return span{text, ansi.StringWidth(text), style}
}

// runeStart returns the start of the character that holds a byte.
func runeStart[T string | []byte](text T, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Space returns a blank line of a width.
func Space(width int) Line {
	width = max(width, 0)
	return Line{{strings.Repeat(" ", width), width, theme.Plain}}
}

// Join puts lines end to end.
func Join(lines ...Line) Line { return slices.Concat(lines...) }

// Add returns the line with more text.
func (l Line) Add(style theme.Style, text string) Line { return Join(l, Text(style, text)) }

// Width is the number of terminal columns that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.width
	}
	return width
}

// Select returns the line as the selected one of a list.
func (l Line) Select() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style |= theme.Selected
	}
	return l
}

// split cuts a span after at most width columns, never inside a character.
func (s span) split(width int) (head, tail span) {
	if s.width <= width {
		return s, span{style: s.style}
	}
	at, used := 0, 0
	for at < len(s.text) {
		cluster, w := ansi.FirstGraphemeCluster(s.text[at:], ansi.GraphemeWidth)
		if used+w > width {
			break
		}
		at += len(cluster)
		used += w
	}
	return span{s.text[:at], used, s.style}, span{s.text[at:], s.width - used, s.style}
}

// head returns the first columns of the line.
func (l Line) head(width int) Line {
	for i, s := range l {
		if s.width > width {
			head, _ := s.split(width)
			return append(l[:i:i], head)
		}
		width -= s.width
	}
	return l
}

// from returns the line without its first columns. Half a wide character is a space.
func (l Line) from(column int) Line {
	for i, s := range l {
		if s.width > column {
			head, tail := s.split(column)
			if head.width == column {
				return Join(Line{tail}, l[i+1:])
			}
			head, tail = s.split(column + 1)
			return Join(Space(head.width-column), Line{tail}, l[i+1:])
		}
		column -= s.width
	}
	return nil
}

var ellipsis = Text(theme.Muted, "…")

// Clip cuts a line that is too long. If that would hide its changed characters,
// or the cursor, it cuts the start as well, except for a warning sign there.
func (l Line) Clip(width int) Line {
	total := l.Width()
	switch {
	case total <= width:
		return l
	case width <= 0:
		return nil
	case len(l) > 1 && (l[0].style == theme.Bad || l[0].style == theme.Warning) && l[0].width < width:
		return Join(l[:1], l[1:].Clip(width-l[0].width))
	}
	if at := slices.IndexFunc(l, span.salient); at >= 0 && width > 4 {
		if start := l[:at].Width(); start+min(max(l[at].width, 2), width/2) >= width {
			if skip := min(start-width/4, total-width+1); skip > 0 {
				l = Join(ellipsis, l.from(skip))
			}
		}
	}
	return l.Cut(width)
}

// Cut cuts the end of a line that is too long.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	return Join(l.head(width-1), ellipsis)
}

func (s span) salient() bool {
	return s.style == theme.Changed || s.style == theme.Highlight || s.style == theme.Cursor || s.style == theme.Chip
}

// Tail cuts the start of a line that is too long.
func (l Line) Tail(width int) Line {
	if total := l.Width(); total > width {
		return Join(ellipsis, l.from(total-width+1))
	}
	return l
}

// Fit cuts or pads the line to exactly a width.
func (l Line) Fit(width int) Line {
	if width <= 0 {
		return nil
	}
	l = l.Cut(width)
	if gap := width - l.Width(); gap > 0 {
		return Join(l, Space(gap))
	}
	return l
}

// Spread puts one line at each end of a width. The left one gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return Join(left.Fit(width-right.Width()), right)
}

// Wrap breaks the line into lines of at most a width, between words where it can.
func (l Line) Wrap(width int) []Line {
	width = max(width, 2)
	var lines []Line
	var line Line
	room := width
	for _, s := range l {
		for s.text != "" {
			head, tail := s.split(room)
			cut := strings.Index(head.text, "↵")
			switch space := strings.LastIndexByte(head.text, ' '); {
			case cut >= 0:
				head, tail = s.splitAt(cut + len("↵"))
			case tail.text == "" || tail.text[0] == ' ':
				tail.text = strings.TrimPrefix(tail.text, " ")
				tail.width = max(0, tail.width-1)
			case space >= 0:
				head, tail = s.splitAt(space + 1)
			case len(line) > 0 && strings.HasSuffix(line[len(line)-1].text, " "):
				head, tail = span{}, s
			case head.text == "" && room == width:
				_, size := utf8.DecodeRuneInString(s.text)
				head, tail = s.splitAt(size)
			}
			line = append(line, head)
			room -= head.width
			s = tail
			if cut >= 0 || s.text != "" {
				lines = append(lines, line)
				line = nil
				room = width
			}
		}
	}
	if len(line) > 0 || len(lines) == 0 {
		lines = append(lines, line)
	}
	return lines
}

func (s span) splitAt(at int) (head, tail span) {
	width := ansi.StringWidth(s.text[:at])
	return span{s.text[:at], width, s.style}, span{s.text[at:], s.width - width, s.style}
}

// Hang wraps a line beside a label, which stands before the first part only.
func Hang(label, line Line, width int) []Line {
	lines := line.Wrap(width - label.Width())
	for i := range lines {
		lines[i] = Join(label, lines[i])
		label = Space(label.Width())
	}
	return lines
}

// Render returns lines as a terminal shows them.
func Render(t *theme.Theme, lines []Line) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range line {
			if s.text != "" {
				t.Paint(&out, s.style, s.text)
			}
		}
	}
	return out.String()
}
