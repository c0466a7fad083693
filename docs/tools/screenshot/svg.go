//go:build !windows

package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

const cellWidth, cellHeight, margin = 9, 20, 14

const ink, paper = "#dadde1", "#16191f"

// strokes draws the characters of frames and bars from a cell's top left corner.
// As text they would leave gaps, which depend on the reader's font.
var strokes = map[string]struct {
	path  string
	width int
}{
	"─": {"m0 10.5h9", 1}, "━": {"m0 10.5h9", 3}, "│": {"m4.5 0v20", 1}, "┃": {"m4.5 0v20", 3},
	"╭": {"m9 10.5q-4.5 0-4.5 4.5v5", 1}, "╮": {"m0 10.5q4.5 0 4.5 4.5v5", 1},
	"╰": {"m9 10.5q-4.5 0-4.5-4.5v-6", 1}, "╯": {"m0 10.5q4.5 0 4.5-4.5v-6", 1},
}

// document takes a width, a height, the paper's colour, the margin, the backgrounds and the text.
const document = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" ` +
	`font-size="15" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">
<rect width="%[1]d" height="%[2]d" rx="8" fill="%s"/>
<g transform="translate(%d %[4]d)">
<g shape-rendering="crispEdges">
%s</g>
%s</g>
</svg>
`

// svg draws a screen. Every character has its place, so any monospaced font lines up.
func svg(screen *vt.Emulator) string {
	var backgrounds, text strings.Builder
	for y := range screen.Height() {
		for x := 0; x < screen.Width(); {
			style, from := screen.CellAt(x, y).Style, x
			for x < screen.Width() && (screen.CellAt(x, y).Width == 0 || screen.CellAt(x, y).Style.Equal(&style)) {
				x++
			}
			fore := hex(style.Fg, ink)
			back := hex(style.Bg, paper)
			if style.Attrs&uv.AttrReverse != 0 {
				fore, back = back, fore
			}
			if back != paper {
				fmt.Fprintf(&backgrounds, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n",
					from*cellWidth, y*cellHeight, (x-from)*cellWidth, cellHeight, back)
			}
			drawRun(&text, screen, from, x, y, fore, style.Attrs&uv.AttrBold != 0)
		}
	}
	w := screen.Width()*cellWidth + 2*margin
	h := screen.Height()*cellHeight + 2*margin
	return fmt.Sprintf(document, w, h, paper, margin, &backgrounds, &text)
}

// drawRun draws some cells of a line that have one style.
func drawRun(out *strings.Builder, screen *vt.Emulator, from, to, y int, colour string, bold bool) {
	var letters string
	var places []string
	var paths [4]string // by width
	for x := from; x < to; x++ {
		content := screen.CellAt(x, y).Content
		if stroke, ok := strokes[content]; ok {
			paths[stroke.width] += fmt.Sprintf("M%d %d%s", x*cellWidth, y*cellHeight, stroke.path)
		} else if strings.TrimSpace(content) != "" {
			letters += content
			places = append(places, fmt.Sprint(x*cellWidth))
		}
	}
	for width, path := range paths {
		if path != "" {
			fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s" stroke-width="%d"/>`+"\n", path, colour, width)
		}
	}
	weight := ""
	if bold {
		weight = ` font-weight="bold"`
	}
	if letters != "" {
		fmt.Fprintf(out, `<text x="%s" y="%d" fill="%s"%s>%s</text>`+"\n",
			strings.Join(places, " "), y*cellHeight+15, colour, weight, html.EscapeString(letters))
	}
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
