package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf8"
)

// maxDocumentDepth bounds how often the bytes of a document or of a list are copied. A deeper one is text.
const maxDocumentDepth = 100

// document reads a cell as JSON, in its one spelling: no white space, sorted keys,
// and one way to write each string and each number.
func (p *Parser) document(r *Reading, cell Cell, text []byte) (Value, bool) {
	if !json.Valid(text) {
		return Value{}, false
	}
	d := documentReader{parser: p, reading: r, rest: text, untyped: cell.Type == TypeList}
	spelled := d.value(0)
	switch {
	case d.tooDeep:
		return Value{}, false
	case spelled[0] == 't' || spelled[0] == 'f':
		return Value{Bool, spelled}, true
	case (spelled[0] == '-' || isDigit(spelled[0])) && !bytes.ContainsAny(spelled, "eE"):
		return Value{Number, spelled}, true
	}
	return Value{Text, spelled}, true
}

// documentReader respells JSON that is known to be valid.
type documentReader struct {
	parser  *Parser
	reading *Reading
	rest    []byte
	// untyped is set for a list cell, which has its numbers and booleans in quotes.
	untyped bool
	tooDeep bool
}

// peek moves to the next token, and returns its first byte.
func (d *documentReader) peek() byte {
	d.rest = bytes.TrimLeft(d.rest, " \t\r\n,:")
	return d.rest[0]
}

func (d *documentReader) take(n int) []byte {
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *documentReader) value(depth int) []byte {
	switch d.peek() {
	case '{', '[':
		return d.container(depth)
	case '"':
		return d.quoted()
	}
	end := bytes.IndexAny(d.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(d.rest)
	}
	word := d.take(end)
	if number, ok := d.parser.number(word, true); ok {
		return number
	}
	return word
}

// container keeps every member of an object, even of one that repeats a key.
func (d *documentReader) container(depth int) []byte {
	opening := d.take(1)
	isObject := opening[0] == '{'
	d.tooDeep = d.tooDeep || depth == maxDocumentDepth
	type member struct{ key, value []byte }
	var members []member
	for !d.tooDeep && d.peek() != '}' && d.peek() != ']' {
		var m member
		if isObject {
			m.key = append(d.quoted(), ':')
		}
		m.value = d.value(depth + 1)
		members = append(members, m)
	}
	if d.tooDeep {
		return nil
	}
	if isObject {
		slices.SortStableFunc(members, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	} else if d.reading.AnyOrder {
		slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.value, b.value) })
	}
	spelled := slices.Clone(opening)
	for i, m := range members {
		if i > 0 {
			spelled = append(spelled, ',')
		}
		spelled = append(append(spelled, m.key...), m.value...)
	}
	return append(spelled, d.take(1)...)
}

// quoted returns a string in memory of its own.
func (d *documentReader) quoted() []byte {
	end := 1
	for d.rest[end] != '"' {
		if d.rest[end] == '\\' {
			end++
		}
		end++
	}
	written := d.take(end + 1)
	text := written[1:end]
	if bytes.IndexByte(text, '\\') >= 0 {
		var decoded string
		_ = json.Unmarshal(written, &decoded) // it is valid
		text = []byte(decoded)
	}
	if bytes.ContainsRune(text, utf8.RuneError) {
		return slices.Clone(written) // decoding makes all broken characters one
	}
	if d.untyped && len(text) > 0 {
		if number, ok := d.parser.number(text, false); ok {
			return slices.Clone(number)
		}
		if string(text) == "true" || string(text) == "false" {
			return slices.Clone(text)
		}
	}
	return appendQuoted(nil, d.parser.text(text, d.reading.FoldCase))
}

// appendQuoted appends a JSON string with no more escapes than it needs.
func appendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < 0x10:
			dst = strconv.AppendUint(append(dst, `\u000`...), uint64(c), 16)
		case c < ' ':
			dst = strconv.AppendUint(append(dst, `\u00`...), uint64(c), 16)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
