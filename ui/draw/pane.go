package draw

import (
	"strings"

	"github.com/tieout-dev/tieout/ui/theme"
)

// What a pane's frame takes from its width and from its height.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// Pane is a frame with text in its edges.
type Pane struct {
	// Title is at the top left, Corner at the top right and Foot at the bottom right.
	Title, Corner, Foot Line
	Focused             bool
	Scroll              Scroll
}

// Scroll says which part of something long is in view.
type Scroll struct {
	Top, Shown, Total int
}

// Frame draws the pane around lines, at exactly a size.
func (p Pane) Frame(lines []Line, width, height int) []Line {
	style := theme.Border
	if p.Focused {
		style = theme.Accent
	}
	left := Text(style, "│ ")
	right := Text(style, " │")
	thumb := Text(theme.Accent, " ┃")
	inner := height - FrameHeight
	from, to := p.Scroll.thumb(inner)
	framed := []Line{edge(style, "╭", "╮", p.Title, p.Corner, width)}
	for y := range inner {
		var line Line
		if y < len(lines) {
			line = lines[y]
		}
		side := right
		if from <= y && y < to {
			side = thumb
		}
		framed = append(framed, Join(left, line.Fit(width-FrameWidth), side))
	}
	return append(framed, edge(style, "╰", "╯", nil, p.Foot, width))
}

func (s Scroll) thumb(height int) (from, to int) {
	if s.Total <= s.Shown {
		return 0, 0
	}
	size := max(1, height*s.Shown/s.Total)
	from = (height - size) * s.Top / (s.Total - s.Shown)
	return from, from + size
}

func edge(style theme.Style, first, last string, left, right Line, width int) Line {
	padded := func(label Line, room int) Line {
		if label.Width() == 0 || room < 4 {
			return nil
		}
		return Join(Space(1), label.Clip(room-2), Space(1))
	}
	room := width - 4
	right = padded(right, max(room/2, room-left.Width()-3))
	left = padded(left, room-right.Width()-1)
	rule := strings.Repeat("─", max(0, room-left.Width()-right.Width()))
	return Join(Text(style, first+"─"), left, Text(style, rule), right, Text(style, "─"+last))
}

// Beside puts two blocks of the same height side by side.
func Beside(left, right []Line) []Line {
	lines := make([]Line, len(left))
	for y := range lines {
		lines[y] = Join(left[y], right[y])
	}
	return lines
}

// Centre returns lines in the middle of an area, each centred and wrapped.
func Centre(lines []Line, width, height int) []Line {
	var wrapped []Line
	for _, line := range lines {
		for _, part := range line.Wrap(width) {
			wrapped = append(wrapped, Join(Space((width-part.Width())/2), part).Clip(width))
		}
	}
	area := make([]Line, max(height, 0))
	copy(area[max(0, (height-len(wrapped))/2):], wrapped)
	return area
}

// Overlay draws a box over the middle of some lines, which fade, from the line at top.
func Overlay(under, box []Line, top, width int) {
	for y, line := range under {
		faded := Join(line.Fit(width))
		for i := range faded {
			faded[i].style = theme.Muted
		}
		under[y] = faded
		if y >= top && y-top < len(box) {
			over := Join(Space(1), box[y-top], Space(1))
			left := (width - over.Width()) / 2
			if left <= FrameWidth {
				faded = Space(width) // slivers would only clutter
			}
			under[y] = Join(faded.head(left).Fit(left), over, faded.from(left+over.Width()))
		}
	}
}

// Most keeps the first n lines, and shows that there were more.
func Most(lines []Line, n, width int) []Line {
	if len(lines) <= n {
		return lines
	}
	if n <= 0 {
		return nil
	}
	return append(lines[:n-1:n-1], Join(lines[n-1].head(width-1), ellipsis))
}
