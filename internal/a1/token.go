package a1

import (
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// token is a word, a sign, something quoted or bracketed, or one corner of a reference.
type token struct {
	text string
	corner
}

// corner is a cell, a column or a row that a formula refers to. It is zero for any other token.
type corner struct {
	hasColumn, hasRow bool
	// column counts from 1. So does row, unless it is relative: then it counts from the formula's own.
	column, row           int
	fixedColumn, fixedRow bool
	relative              bool
	// elsewhere is set if a sheet is named for it, and opens if it is the first corner of a range.
	elsewhere, opens bool
}

func (c *corner) isReference() bool { return c.hasColumn || c.hasRow }

const (
	rowMark    = "{row"
	lastColumn = 16384
)

func appendTokens(tokens []token, formula string) []token {
	for rest := formula; rest != ""; {
		t := token{text: rest[:tokenLength(rest)]}
		rest = rest[len(t.text):]
		// What looks like a cell may be the name of a function, a sheet or a table, as in LOG10(.
		if rest == "" || !strings.ContainsAny(rest[:1], "(![") {
			t.corner = parseCorner(t.text)
		}
		tokens = append(tokens, t)
	}
	for i := range tokens {
		settle(tokens, i)
	}
	return tokens
}

// settle decides a corner by its neighbours. Letters or digits alone are one only in a range of their like.
func settle(tokens []token, i int) {
	t := &tokens[i]
	if !t.isReference() {
		return
	}
	alike := func(other *token) bool { return other.hasColumn == t.hasColumn && other.hasRow == t.hasRow }
	closes := i >= 2 && tokens[i-1].text == ":" && alike(&tokens[i-2])
	t.opens = i+2 < len(tokens) && tokens[i+1].text == ":" && alike(&tokens[i+2])
	t.elsewhere = i >= 1 && tokens[i-1].text == "!" || closes && tokens[i-2].elsewhere
	if t.hasColumn != t.hasRow && !t.opens && !closes {
		t.corner = corner{}
	}
}

func tokenLength(text string) int {
	switch text[0] {
	case '"', '\'':
		return quotedLength(text)
	case '[':
		return bracketedLength(text)
	}
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	if after, marked := strings.CutPrefix(text[n:], rowMark); marked {
		after = strings.TrimPrefix(strings.TrimLeft(after, "+-0123456789"), "}")
		return len(text) - len(after)
	}
	return max(n, 1)
}

func isWordByte(b byte) bool {
	return isLetter(b) || b-'0' < 10 || b >= 0x80 || b == '_' || b == '.' || b == '$' || b == '\\'
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// quotedLength takes a doubled quote for part of the text.
func quotedLength(text string) int {
	for n := 1; n < len(text); n++ {
		if text[n] != text[0] {
			continue
		}
		n++
		if n == len(text) || text[n] != text[0] {
			return n
		}
	}
	return len(text)
}

// bracketedLength allows for brackets within brackets, and for the apostrophe that escapes one.
func bracketedLength(text string) int {
	depth := 0
	for n := 0; n < len(text); n++ {
		switch text[n] {
		case '\'':
			n++
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return n + 1
		}
	}
	return len(text)
}

// parseCorner reads B5, $B$5, B{row-1}, or half of one. It returns zero for any other word.
func parseCorner(word string) (c corner) {
	rest, marked := strings.CutPrefix(word, "$")
	for rest != "" && isLetter(rest[0]) && c.column <= lastColumn {
		c.column = c.column*26 + int((rest[0]|0x20)-'a') + 1
		rest = rest[1:]
	}
	if c.column > 0 {
		c.hasColumn, c.fixedColumn = true, marked
		rest, marked = strings.CutPrefix(rest, "$")
	}
	c.hasRow, c.fixedRow = rest != "" || marked, marked
	ok := true
	if c.hasRow {
		c.row, c.relative, ok = parseRow(rest)
	}
	if !ok || c.column > lastColumn {
		return corner{}
	}
	return c
}

func parseRow(text string) (row int, relative, ok bool) {
	const mostDigits = 7
	if text == rowMark+"}" {
		return 0, true, true
	}
	if distance, marked := strings.CutPrefix(text, rowMark); marked {
		row, err := strconv.Atoi(strings.TrimSuffix(distance, "}"))
		return row, true, err == nil
	}
	if text == "" || text[0] == '0' || len(text) > mostDigits || strings.Trim(text, "0123456789") != "" {
		return 0, false, false
	}
	row, err := strconv.Atoi(text)
	return row, false, err == nil
}

func (t *token) appendTo(dst []byte) []byte {
	if !t.isReference() {
		return append(dst, t.text...)
	}
	if t.fixedColumn {
		dst = append(dst, '$')
	}
	dst = append(dst, table.Letters(t.column-1)...)
	if t.fixedRow {
		dst = append(dst, '$')
	}
	switch {
	case !t.hasRow:
		return dst
	case !t.relative:
		return strconv.AppendInt(dst, int64(t.row), 10)
	}
	dst = append(dst, rowMark...)
	if t.row > 0 {
		dst = append(dst, '+')
	}
	if t.row != 0 {
		dst = strconv.AppendInt(dst, int64(t.row), 10)
	}
	return append(dst, '}')
}
