package reports

import (
	"bytes"
	"fmt"
	"strings"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

const family = "go"

// pen is a way of drawing text. Its size is in points.
type pen struct {
	size   float64
	bold   bool
	colour string
}

var (
	titlePen   = pen{18, true, output.Navy}
	headingPen = pen{11, true, output.Navy}
	bodyPen    = pen{9, false, output.Ink}
	labelPen   = pen{9, false, output.Muted}
	smallPen   = pen{7, false, output.Muted}
)

const millimetresPerPoint = 25.4 / 72

// height is that of a line.
func (with pen) height() float64 { return with.size * millimetresPerPoint * 1.3 }

// typeface knows which characters the fonts have, and how wide each is.
type typeface struct {
	fonts    map[bool]*sfnt.Font // by boldness
	advances map[glyph]float64
	// substituted is set once a character had to be written as its number.
	substituted bool
}

type glyph struct {
	r    rune
	bold bool
}

func loadTypeface(doc *fpdf.Fpdf) (*typeface, error) {
	t := &typeface{fonts: map[bool]*sfnt.Font{}, advances: map[glyph]float64{}}
	for style, file := range map[string][]byte{"": goregular.TTF, "B": gobold.TTF} {
		font, err := sfnt.Parse(file)
		if err != nil {
			return nil, err
		}
		t.fonts[style == "B"] = font
		doc.AddUTF8FontFromBytes(family, style, bytes.Clone(file)) // it writes into what it is given
	}
	return t, doc.Error()
}

// advance is the width of a character as a share of the font's size, or 0 if the font lacks it.
func (t *typeface) advance(g glyph) float64 {
	width, known := t.advances[g]
	if !known {
		const size = 1000
		if index, _ := t.fonts[g.bold].GlyphIndex(nil, g.r); index != 0 && g.r < 0xfffd {
			advance, _ := t.fonts[g.bold].GlyphAdvance(nil, index, fixed.I(size), 0)
			width = float64(advance.Round()) / size
		}
		t.advances[g] = width
	}
	return width
}

// drawable writes each character that the fonts lack as its number. That keeps
// two values apart, where a row of empty boxes would look the same.
func (t *typeface) drawable(text string) string { return t.spelled(visible(text)) }

// verbatim is drawable for a line whose spaces are meant. A space is narrow, so it doubles those that indent.
func (t *typeface) verbatim(line string) string {
	indent := len(line) - len(strings.TrimLeft(line, " "))
	return line[:indent] + t.spelled(words.Printable(line))
}

func (t *typeface) spelled(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		switch {
		case t.advance(glyph{r, false}) > 0:
			out.WriteRune(r)
		case r == '↵':
			out.WriteRune('¶')
		case r == '␣':
			out.WriteRune('▫')
		default:
			if r >= '␀' && r < '␠' {
				r -= '␀' // the control character that it pictures
			}
			fmt.Fprintf(&out, "[%U]", r)
			t.substituted = true
		}
	}
	return out.String()
}

func (t *typeface) measure(with pen, text string) float64 {
	width := 0.0
	for _, r := range text {
		width += t.advance(glyph{r, with.bold})
	}
	return width * with.size * millimetresPerPoint
}

// wrap breaks text into lines of a width, after spaces and underscores where it can. There is always one line.
func (t *typeface) wrap(with pen, text string, width float64) []string {
	var lines []string
	start, space, used := 0, 0, 0.0
	for at, r := range text {
		used += t.measure(with, string(r))
		if used > width+0.01 && at > start {
			end := at
			if space > start {
				end = space
			}
			lines = append(lines, text[start:end])
			start = end
			used = t.measure(with, text[start:at]+string(r))
		}
		if r == ' ' || r == '_' {
			space = at + 1
		}
	}
	return append(lines, text[start:])
}
