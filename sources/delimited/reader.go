package delimited

import (
	"bytes"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// The letters that MySQL and PostgreSQL write after a backslash, and what they stand for.
const (
	escapeLetters = "tnrbfv0Z'"
	escapedBytes  = "\t\n\r\b\f\v\x00\x1a'"
)

// reader reads rows of any style into cells. It is the slow way, for the first
// rows of a file and for those that the scanner cannot take as they stand.
type reader struct {
	style
	text    []byte
	pattern []byte // the separator
	// width is how many fields a row should have, or 0 if that is not known.
	width int

	// bare is set if the last row had a quote in a field that none enclosed.
	bare    bool
	decoded []byte
	ends    []int
	split   []table.Cell
}

func newReader(text []byte, s style, width int) *reader {
	return &reader{style: s, text: text, pattern: []byte(s.separator), width: width}
}

// cells returns those of the last row. They are valid until the next is read.
func (r *reader) cells() []table.Cell {
	r.split = r.split[:0]
	start := 0
	for _, end := range r.ends {
		r.split = append(r.split, table.Cell{Bytes: r.decoded[start:end]})
		start = end
	}
	return r.split
}

// row reads the row at start. One whose quotes are not in order is read as if its
// writer had not doubled them, if that gives it the right width.
func (r *reader) row(start int) (extent, error) {
	for start < len(r.text) && isPadding(r.text[start]) {
		start++
	}
	row, stray, err := r.strict(start)
	// A quote in the middle of a field may be the true end of the one before it.
	overlong := r.width > 0 && row.fields > r.width && r.bare
	if !r.quotes || r.escapes || err == nil && !stray && !overlong {
		return row, err
	}
	end := lineEnd(r.text, start)
	if end-start <= table.MaxRowBytes && r.undoubled(trimPadding(r.text[start:end])) &&
		(r.width == 0 || len(r.ends) == r.width) {
		return extent{end: end, next: afterLineEnd(r.text, end), fields: len(r.ends), lines: 1}, nil
	}
	row, _, err = r.strict(start)
	return row, err
}

// strict reads the row at start by its style alone. stray is set if a field goes on after its closing quote.
func (r *reader) strict(start int) (row extent, stray bool, err error) {
	r.decoded, r.ends, r.bare = r.decoded[:0], r.ends[:0], false
	for at := start; ; at += len(r.pattern) {
		field, end, quoting := r.field(at)
		switch {
		case quoting == table.Unclosed:
			err = errUnclosedQuote
		case end-start > table.MaxRowBytes:
			err = table.ErrRowTooLarge
		case len(r.ends) == table.MaxColumns:
			err = table.ErrTooManyColumns
		}
		if err != nil {
			return extent{lines: 1 + countLines(r.text[start:at])}, stray, err
		}
		if quoting == table.Literal && bytes.IndexByte(field, '"') >= 0 {
			r.bare = true
			stray = stray || r.opening(field) >= 0
		}
		last := !bytes.HasPrefix(r.text[end:], r.pattern)
		if last && quoting != table.Quoted {
			field = trimPadding(field)
		}
		r.add(field, quoting == table.Quoted)
		at = end
		if last {
			end = lineEnd(r.text, end)
			lines := 1 + countLines(r.text[start:end])
			return extent{end: end, next: afterLineEnd(r.text, end), fields: len(r.ends), lines: lines}, stray, nil
		}
	}
}

// opening returns where the quote is that the first field of text opens with, or -1.
func (r *reader) opening(text []byte) int {
	at := 0
	for at < len(text) && text[at] == ' ' && r.separator != " " {
		at++
	}
	if r.quotes && at < len(text) && text[at] == '"' {
		return at
	}
	return -1
}

// field returns the text of the field at start, within any quotes, and where it ends.
func (r *reader) field(start int) (field []byte, end int, quoting table.Quoting) {
	if open := r.opening(r.text[start:]); open >= 0 {
		open += start
		closing, end, quoting := r.quoted(open)
		switch quoting {
		case table.Quoted:
			return r.text[open+1 : closing], end, quoting
		case table.Unclosed:
			return nil, start, quoting
		}
	}
	for end = start; end < len(r.text); end++ {
		c := r.text[end]
		if isLineEnd(c) || c == r.pattern[0] && bytes.HasPrefix(r.text[end:], r.pattern) {
			break
		}
		if c == '\\' && r.escapes && end+1 < len(r.text) {
			end = afterLineEnd(r.text, end+1) - 1
		}
	}
	return r.text[start:end], end, table.Literal
}

// quoted is table.QuotedField for any style.
func (r *reader) quoted(open int) (closing, end int, quoting table.Quoting) {
	if !r.escapes {
		return table.QuotedField(r.text, open, r.separator)
	}
	for at := open + 1; at < len(r.text); at++ {
		switch c := r.text[at]; {
		case c == '\\', c == '"' && at+1 < len(r.text) && r.text[at+1] == '"':
			at++
		case c == '"':
			// From just before it, this is the closing quote of a field with no escapes.
			if closing, end, quoting = table.QuotedField(r.text, at-1, r.separator); quoting == table.Quoted {
				return closing, end, quoting
			}
			return 0, 0, table.Unclosed
		}
	}
	return 0, 0, table.Unclosed
}

// add decodes a field.
func (r *reader) add(field []byte, quoted bool) {
	switch {
	case !quoted && !r.escapes:
		r.decoded = append(r.decoded, field...)
	case quoted || string(field) != `\N`:
		for at := 0; at < len(field); at++ {
			c := field[at]
			if c == '"' && quoted {
				at++
			} else if c == '\\' && r.escapes && at+1 < len(field) {
				at++
				c = unescape(field[at:])
			}
			r.decoded = append(r.decoded, c)
		}
	}
	r.ends = append(r.ends, len(r.decoded))
}

func unescape(after []byte) byte {
	if at := strings.IndexByte(escapeLetters, after[0]); at >= 0 {
		return escapedBytes[at]
	}
	return after[0]
}

// undoubled reads a line whose writer put quotes around each field that has one, and left the inner ones alone.
func (r *reader) undoubled(line []byte) bool {
	r.decoded, r.ends = r.decoded[:0], r.ends[:0]
	for more := true; more; {
		if len(r.ends) == table.MaxColumns {
			return false
		}
		var field []byte
		if open := r.opening(line); open < 0 {
			field, line, more = bytes.Cut(line, r.pattern)
			if bytes.IndexByte(field, '"') >= 0 {
				return false
			}
		} else {
			closing := r.lastQuote(line, open)
			if closing < 0 {
				return false
			}
			field = unquote(line[open : closing+1])
			_, line, more = bytes.Cut(line[closing+1:], r.pattern)
		}
		r.add(field, false)
	}
	return true
}

// lastQuote returns the first quote after open that ends a field, and leaves no stray quote in the next. It may be -1.
func (r *reader) lastQuote(line []byte, open int) int {
	for at := open + 1; at < len(line); at++ {
		if line[at] != '"' {
			continue
		}
		between, _, another := bytes.Cut(line[at+1:], []byte(`"`))
		if r.separator != " " {
			between = bytes.Trim(between, " ")
		}
		ends := bytes.HasPrefix(between, r.pattern)
		if !another && (ends || len(between) == 0) || ends && bytes.HasSuffix(between, r.pattern) {
			return at
		}
	}
	return -1
}

// unquote returns the text of a field that starts and ends with a quote, however those between are written.
func unquote(field []byte) []byte {
	inner := field[1 : len(field)-1]
	quote := []byte(`"`)
	switch quotes := bytes.Count(inner, quote); quotes {
	case bytes.Count(inner, []byte(`\"`)):
		return bytes.ReplaceAll(inner, []byte(`\"`), quote)
	case 2 * bytes.Count(inner, []byte(`""`)):
		return bytes.ReplaceAll(inner, []byte(`""`), quote)
	case 2:
		// In "Big" and "Small", the outer quotes belong to the text.
		if closes, opens := bytes.Index(inner, []byte(`" `)), bytes.Index(inner, []byte(` "`)); 0 < closes && closes < opens {
			return field
		}
	}
	return inner
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// lineEnd returns the first line end from a place on, or the end of the text.
func lineEnd(text []byte, from int) int {
	if at := bytes.IndexAny(text[from:], "\r\n"); at >= 0 {
		return from + at
	}
	return len(text)
}

// isPadding reports whether a byte at the start of a line is no part of it.
func isPadding(c byte) bool { return c == 0 || c == '\f' }

// trimPadding removes the NULs that fill a line to a fixed length. A single one may be data.
func trimPadding(line []byte) []byte {
	if bytes.HasSuffix(line, []byte("\x00\x00")) {
		return bytes.TrimRight(line, "\x00")
	}
	return line
}
