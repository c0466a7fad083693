package table

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unwrap returns a cell without what guards it from a spreadsheet, as in ="00123"
// and '00123, and with full-width figures as ordinary ones.
func (p *Parser) Unwrap(cell Cell) Cell {
	if cell.Type <= TypeText {
		cell.Bytes = p.unwrap(trim(cell.Bytes))
	}
	return cell
}

func (p *Parser) unwrap(text []byte) []byte {
	switch {
	case isConstantFormula(text):
		text = trim(bytes.ReplaceAll(text[2:len(text)-1], []byte(`""`), []byte(`"`)))
	case isGuarded(text):
		text = text[1:]
	}
	if !isWideFigure(text) {
		return text
	}
	start := len(p.buf)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if '！' <= r && r <= '～' {
			p.buf = append(p.buf, byte(r-'！'+'!'))
		} else {
			p.buf = append(p.buf, text[:size]...)
		}
		text = text[size:]
	}
	return p.buf[start:]
}

// isWrapped reports whether unwrap would change some trimmed text, which is not empty.
func isWrapped(text []byte) bool {
	return isConstantFormula(text) || isGuarded(text) || isWideFigure(text)
}

// mayBeWrapped is a test for isWrapped that inlines.
func mayBeWrapped(text []byte) bool {
	return text[0] == '=' || text[0] == '\'' || text[0] >= utf8.RuneSelf || text[len(text)-1] >= utf8.RuneSelf
}

func isConstantFormula(text []byte) bool {
	if len(text) < len(`=""`) || text[0] != '=' || text[1] != '"' || text[len(text)-1] != '"' {
		return false
	}
	inner := text[2 : len(text)-1]
	return bytes.Count(inner, []byte(`"`)) == 2*bytes.Count(inner, []byte(`""`))
}

// isGuarded reports whether an apostrophe stands before a formula, a number or an id. That of '90s or 'A1' is no guard.
func isGuarded(text []byte) bool {
	if len(text) < 2 || text[0] != '\'' || text[len(text)-1] == '\'' {
		return false
	}
	switch text[1] {
	case '=', '+', '-', '@':
		return true
	}
	return (isDigit(text[1]) || isLetter(text[1])) && bytes.ContainsAny(text, "0123456789") &&
		!bytes.ContainsFunc(text, unicode.IsLower)
}

func isWideDigit(r rune) bool { return '０' <= r && r <= '９' }

// isWideFigure reports whether text may be a number, a date or an id of digits, with full-width ones.
// Among words they are as much a part of the text as full-width letters are.
func isWideFigure(text []byte) bool {
	const lead = 0xef // of every full-width form
	isWord := func(r rune) bool { return unicode.IsLetter(r) && !strings.ContainsRune("円元원", r) }
	return len(text) <= LongestSpelled && bytes.IndexByte(text, lead) >= 0 && mayBeWrapped(text) &&
		!bytes.ContainsFunc(text, isWord) && bytes.ContainsFunc(text, isWideDigit)
}
