package table

import "bytes"

// Quoting is what a quote at the start of a delimited field turns out to be.
type Quoting uint8

// The meanings of an opening quote.
const (
	// Quoted: it closes at the end of the field.
	Quoted Quoting = iota
	// Literal: it is part of the text, as in `"Big" Joe`.
	Literal
	// Unclosed: it would swallow a separator or a line end without closing its field.
	Unclosed
)

// QuotedField examines the field whose opening quote is text[open]. For a Quoted
// field it returns the position of the closing quote, and of the separator, line
// end or end of text that follows it.
func QuotedField(text []byte, open int, separator string) (closing, end int, quoting Quoting) {
	closing = open + 1
	for {
		next := bytes.IndexByte(text[closing:], '"')
		if next < 0 {
			return 0, 0, Unclosed
		}
		closing += next
		if closing+1 == len(text) || text[closing+1] != '"' {
			break
		}
		closing += 2
	}
	for end = closing + 1; end < len(text); end++ {
		switch c := text[end]; {
		case c == '\n', c == '\r', c == separator[0] && hasPrefix(text[end:], separator):
			return closing, end, Quoted
		case c == ' ', c == '\t':
		case bytes.ContainsAny(text[open:closing], separator+"\r\n"):
			return 0, 0, Unclosed
		default:
			return 0, 0, Literal
		}
	}
	return closing, end, Quoted
}

func hasPrefix(text []byte, prefix string) bool {
	return len(prefix) == 1 && text[0] == prefix[0] || len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
