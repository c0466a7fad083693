package output

import (
	"bufio"
	"bytes"
	"context"
	"unicode"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

func writeDelimited(ctx context.Context, w *bufio.Writer, t Table, separator byte, raw bool) error {
	encode := func(dst []byte, row []Cell) []byte {
		for i := range row {
			if i > 0 {
				dst = append(dst, separator)
			}
			dst = appendField(dst, row[i].Text, !raw && row[i].formulaLike())
		}
		if len(dst) == 0 {
			dst = append(dst, `""`...) // readers skip a blank line
		}
		return append(dst, '\n')
	}
	w.Write(encode(nil, t.Header()))
	return t.Stream(ctx, w, encode)
}

// Header returns the names of the columns as a row.
func (t Table) Header() []Cell {
	row := make([]Cell, len(t.Columns))
	for i, name := range t.Columns {
		row[i] = TextCell(name)
	}
	return row
}

// formulaLike reports whether a spreadsheet might run the cell's text.
func (c *Cell) formulaLike() bool { return c.Value.Kind != table.Number && FormulaLike(c.Text) }

// FormulaLike reports whether a spreadsheet might run a text. Some trim it first.
func FormulaLike(text []byte) bool {
	switch {
	case len(text) == 0 || '0' <= text[0] && text[0] <= '9' || 'A' <= text[0] && text[0] <= 'z':
		return false
	case text[0] == '\t' || text[0] == '\r':
		return true
	}
	text = bytes.TrimFunc(text, unseen)
	switch first, size := utf8.DecodeRune(text); first {
	case '=', '@', '＝', '＠':
		return true
	case '+', '-', '＋', '－':
		return len(bytes.TrimLeft(text[size:], "0123456789.,")) > 0
	}
	return false
}

// unseen is true of spaces, control characters and invisible marks.
func unseen(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }

func appendField(dst, text []byte, defuse bool) []byte {
	quoted := needsQuotes(text)
	if quoted {
		dst = append(dst, '"')
	}
	if defuse {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for _, c := range text {
		dst = append(dst, c)
		if c == '"' {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// special are the bytes that some reader could take for the end of a field, or for an escape.
var special = [256]byte{'"': 1, '\\': 1, ',': 1, ';': 1, '|': 1, '\t': 1, '\r': 1, '\n': 1}

// needsQuotes counts every usual separator, not just the one in use. A reader
// that guesses another would otherwise start a cell, and perhaps a formula, inside the text.
func needsQuotes(text []byte) bool {
	var found byte
	for _, c := range text {
		found |= special[c]
	}
	if found != 0 {
		return true
	}
	return len(text) > 0 && (text[0] == ' ' || text[len(text)-1] == ' ')
}
