package output

import (
	"bufio"
	"bytes"
	"context"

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
func (c *Cell) formulaLike() bool {
	if len(c.Text) == 0 {
		return false
	}
	switch c.Text[0] {
	case '=', '@', '\t', '\r':
		return true
	case '+', '-':
		return c.Value.Kind != table.Number && len(bytes.TrimLeft(c.Text[1:], "0123456789.,")) > 0
	}
	return false
}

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

// special are the bytes that some reader could take for the end of a field.
var special = [256]byte{'"': 1, ',': 1, ';': 1, '|': 1, '\t': 1, '\r': 1, '\n': 1}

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
