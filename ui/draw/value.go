package draw

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/ui/theme"
)

// Value is a cell to be drawn, with the bytes From:To set apart as changed.
type Value struct {
	Bytes    []byte
	From, To int
}

// Against returns a cell with the part marked in which it differs from another.
func Against(cell, other []byte) Value {
	shorter := min(len(cell), len(other))
	const stride = 256
	from, end := 0, 0
	for from+stride <= shorter && bytes.Equal(cell[from:from+stride], other[from:from+stride]) {
		from += stride
	}
	for from < shorter && cell[from] == other[from] {
		from++
	}
	for from+end+stride <= shorter && bytes.HasSuffix(other[:len(other)-end], cell[len(cell)-end-stride:len(cell)-end]) {
		end += stride
	}
	for from+end < shorter && cell[len(cell)-1-end] == other[len(other)-1-end] {
		end++
	}
	to := len(cell) - end
	for from > 0 && (joined(cell, from) || joined(other, from)) {
		from--
	}
	for joined(cell, to) {
		to++
	}
	return Value{cell, from, to}
}

// joined reports whether a byte belongs with the one before it: it is inside a
// character, or starts an accent.
func joined(text []byte, at int) bool {
	if at >= len(text) {
		return false
	}
	r, _ := utf8.DecodeRune(text[at:])
	return !utf8.RuneStart(text[at]) || unicode.IsMark(r)
}

// Excerpt draws the value, or about most bytes of it around the change.
func (v Value) Excerpt(changed theme.Style, most int) Line {
	if len(v.Bytes) <= most {
		return v.Line(changed)
	}
	start := runeStart(v.Bytes, max(0, v.From-most/4))
	end := runeStart(v.Bytes, min(len(v.Bytes), start+most))
	line := Value{v.Bytes[start:end], v.From - start, min(v.To, end) - start}.Line(changed)
	if start > 0 {
		line = Join(ellipsis, line)
	}
	if end < len(v.Bytes) {
		line = Join(line, ellipsis)
	}
	return line
}

// Line draws the whole value so that nothing in it is invisible.
func (v Value) Line(changed theme.Style) Line {
	if len(v.Bytes) == 0 {
		return Text(theme.Muted, "∅")
	}
	var line Line
	var run strings.Builder
	text := string(v.Bytes)
	style := theme.Plain
	onlySpaces := strings.TrimSpace(text[v.From:v.To]) == ""
	for at, r := range text {
		inChange := v.From <= at && at < v.To
		shown := visible(r, inChange && onlySpaces || stray(text, at))
		next := theme.Plain
		switch {
		case inChange:
			next = changed
		case shown != r:
			next = theme.Muted
		}
		if (next != style || at == v.From) && run.Len() > 0 {
			line = append(line, newSpan(style, run.String()))
			run.Reset()
		}
		if v.From == v.To && at == v.From && at > 0 {
			line = append(line, span{style: changed}) // so that Clip keeps the place in view
		}
		style = next
		run.WriteRune(shown)
	}
	line = append(line, newSpan(style, run.String()))
	if v.From == len(text) {
		line = append(line, span{style: changed})
	}
	return line
}

// stray reports whether a space at a position would go unnoticed.
func stray(text string, at int) bool {
	return at == 0 || at == len(text)-1 || text[at-1] == ' ' || text[at+1] == ' '
}

func visible(r rune, stray bool) rune {
	const joiner = '\u200d' // holds emoji together
	switch {
	case r == ' ' && stray:
		return '·'
	case r < utf8.RuneSelf:
		return r
	case unicode.Is(unicode.Zs, r):
		return '␣'
	case unicode.Is(unicode.Cf, r) && r != joiner:
		return '◌'
	}
	return r
}

// Data draws a text from a source, such as a key, in which nothing is marked.
func Data(text string) Line {
	return Value{Bytes: []byte(text[:runeStart(text, min(len(text), longest))])}.Excerpt(theme.Plain, longest/4)
}
