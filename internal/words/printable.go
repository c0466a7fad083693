package words

import (
	"strings"
	"unicode"
)

// Printable draws control characters as symbols, so that text from a file can
// never move the cursor, start an escape sequence or reorder a line.
func Printable(text string) string { return strings.Map(PrintableRune, text) }

// PrintableRune is Printable for one character.
func PrintableRune(r rune) rune {
	switch {
	case r == '\n':
		return '↵'
	case r == '\t':
		return '→'
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case r < 0x7f:
		return r
	case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
		return unicode.ReplacementChar
	}
	return r
}
