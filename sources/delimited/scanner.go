package delimited

import (
	"bytes"
	"errors"
	"math/bits"

	"github.com/tieout-dev/tieout/internal/table"
)

var errUnclosedQuote = errors.New(
	`a quote opens a field here and does not close at the end of one; close it, and write a quote inside a field as ""`,
)

// scanner finds where rows end, and counts their fields, without splitting them.
// It remembers where the next line end and the next quote are, so that a row
// with no quote costs two vector searches.
type scanner struct {
	text      []byte
	separator string
	pattern   []byte // the separator, as bytes.Count wants it

	// Searches stop at the horizon, or a file without CRs would be searched to
	// its end for every block.
	horizon       int
	lf, cr, quote int
	// stray is set once a field has gone on after its closing quote.
	stray bool
}

// extent is what the scanner learns about a row.
type extent struct {
	end    int // before the line end
	next   int // after it
	fields int
	lines  int
}

func newScanner(text []byte, separator string, start int) *scanner {
	s := &scanner{text: text, separator: separator, pattern: []byte(separator)}
	s.lookFurther(start)
	return s
}

func (s *scanner) lookFurther(from int) {
	s.horizon = min(len(s.text), max(from, s.horizon)+table.BlockSize/4)
	s.lf, s.cr, s.quote = -1, -1, -1
}

func (s *scanner) find(c byte, from int) int {
	if at := bytes.IndexByte(s.text[from:s.horizon], c); at >= 0 {
		return from + at
	}
	return s.horizon
}

// lookFrom finds the next quote and the next line end, which it returns.
func (s *scanner) lookFrom(at int) (end int) {
	if s.lf < at {
		s.lf = s.find('\n', at)
	}
	if s.cr < at {
		s.cr = s.find('\r', at)
	}
	if s.quote < at {
		s.quote = s.find('"', at)
	}
	return min(s.lf, s.cr)
}

// row scans the row at start. On an error, lines counts up to the faulty line.
func (s *scanner) row(start int) (extent, error) {
	row, err := s.measure(start)
	if row.fields > table.MaxColumns && err == nil {
		err = table.ErrTooManyColumns
	}
	return row, err
}

func (s *scanner) measure(start int) (extent, error) {
	row := extent{fields: 1, lines: 1}
	for at, counted := start, start; ; {
		if at >= s.horizon && s.horizon < len(s.text) {
			if at-start > table.MaxRowBytes {
				return row, table.ErrRowTooLarge
			}
			s.lookFurther(at)
		}
		end := s.lookFrom(at)
		switch {
		case s.quote == start && at == start && end < s.horizon && s.countQuoted(s.text[start:end], &row):
			row.end, row.next = end, afterLineEnd(s.text, end)
			return row, nil
		case s.quote < end && s.opensField(start, s.quote):
			row.fields += bytes.Count(s.text[counted:s.quote], s.pattern)
			var err error
			if at, err = s.skipQuoted(s.quote, end, &row); err != nil {
				return row, err
			}
			counted = at
		case s.quote < end:
			at = s.quote + 1
		case end == s.horizon && end < len(s.text):
			at = end
		default:
			row.fields += bytes.Count(s.text[counted:end], s.pattern)
			row.end, row.next = end, afterLineEnd(s.text, end)
			return row, nil
		}
	}
}

// countQuoted counts the fields of a line that is likely to be full of quotes, 64
// bytes at a time. It gives up, for the careful way, unless each quote opens or
// closes a field or is doubled.
func (s *scanner) countQuoted(line []byte, row *extent) bool {
	if len(s.separator) > 1 {
		return false
	}
	fields := 1
	var inside uint64 // all ones if the last window ended within quotes
	mayOpen, mustEnd := uint64(1), uint64(0)
	for {
		quotes := table.Positions(line, '"')
		separators := table.Positions(line, s.separator[0])
		within := quotes
		for shift := 1; shift < 64; shift *= 2 {
			within ^= within << shift
		}
		within ^= inside
		opening := quotes & within
		closing := quotes &^ within
		edges := quotes | separators
		if opening&^(edges<<1|mayOpen) != 0 || (closing<<1|mustEnd)&^(edges|table.EndBit(line)) != 0 {
			return false
		}
		fields += bits.OnesCount64(separators &^ within)
		inside = uint64(int64(within) >> 63)
		mayOpen = edges >> 63
		mustEnd = closing >> 63
		if len(line) < 64 {
			break
		}
		line = line[64:]
	}
	if inside == 0 {
		row.fields = fields
	}
	return inside == 0
}

// opensField reports whether only spaces stand between a quote and the start of its field.
func (s *scanner) opensField(rowStart, quote int) bool {
	for quote > rowStart && s.text[quote-1] == ' ' && s.separator != " " {
		quote--
	}
	return quote == rowStart || bytes.HasSuffix(s.text[rowStart:quote], s.pattern)
}

// skipQuoted passes over a run of quoted fields, and returns where to go on.
// No line ends before lineEnd.
func (s *scanner) skipQuoted(open, lineEnd int, row *extent) (int, error) {
	for {
		_, end, quoting := table.QuotedField(s.text, open, s.separator)
		switch quoting {
		case table.Unclosed:
			return 0, errUnclosedQuote
		case table.Literal:
			s.stray = true
			return open + 1, nil
		}
		if end > lineEnd {
			row.lines += countLines(s.text[open:end])
		}
		open = end + len(s.separator)
		if open >= len(s.text) || s.text[end] != s.separator[0] || s.text[open] != '"' {
			return end, nil
		}
		row.fields++
	}
}

func afterLineEnd(text []byte, end int) int {
	if end+1 < len(text) && text[end] == '\r' && text[end+1] == '\n' {
		return end + 2
	}
	return min(end+1, len(text))
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
