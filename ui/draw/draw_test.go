package draw

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/ui/theme"
)

// plain returns a line's text, with its changed part in brackets.
func plain(line Line) (text string) {
	for _, s := range line {
		if s.style == theme.Changed && s.text != "" {
			s.text = "[" + s.text + "]"
		}
		text += s.text
	}
	return text
}

func TestChangedCharacters(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, c := range []struct{ why, cell, other, want string }{
		{"only what differs is marked", "1250.01", "1250.00", "1250.0[1]"},
		{"characters that share bytes are marked whole", "みずほ", "みづほ", "み[ず]ほ"},
		{"an accent stays on its letter", "cafe\u0301s", "cafes", "caf[e\u0301]s"},
		{"a space that differs is drawn", "a b", "ab", "a[·]b"},
		{"a change far in stays in view", long + "A" + long, long + "B" + long, "…xxx[A]xxxxxx…"},
		{"so does the place of what is lacking", long + "yz", long + "-yz", "…xxxxxxxxxyz"},
	} {
		if got := plain(Against([]byte(c.cell), []byte(c.other)).Excerpt(theme.Changed, 100).Clip(12)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestLayoutKeepsWidthAndText(t *testing.T) {
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("ab  日本é\n\x1b")), 1, 60, -1)
	rapid.Check(t, func(t *rapid.T) {
		line := Against([]byte(texts.Draw(t, "cell")), []byte(texts.Draw(t, "other"))).Line(theme.Highlight)
		width := rapid.IntRange(2, 40).Draw(t, "width")
		if fitted := plain(line.Clip(width).Fit(width)); ansi.StringWidth(fitted) != width {
			t.Fatalf("%q is not %d wide", fitted, width)
		}
		wrapped := ""
		for _, part := range line.Wrap(width) {
			wrapped += plain(part)
			if ansi.StringWidth(plain(part)) != part.Width() || part.Width() > width {
				t.Fatalf("%q claims a width of %d in %d", plain(part), part.Width(), width)
			}
		}
		if strings.ReplaceAll(wrapped, " ", "") != strings.ReplaceAll(plain(line), " ", "") {
			t.Fatalf("wrapping made %q of %q", wrapped, plain(line))
		}
	})
}
