package xmlscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/tieout-dev/tieout/internal/table"
)

// Classes of byte. Every byte of a character beyond ASCII counts as a letter.
const (
	inName = 1 << iota
	startsName
	colon
	space
)

var classes = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c >= 0x80 || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z':
			classes[c] = inName | startsName
		case c == ':':
			classes[c] = inName | startsName | colon
		case c == '-' || c == '.' || '0' <= c && c <= '9':
			classes[c] = inName
		case c == ' ' || c == '\t' || c == '\n':
			classes[c] = space
		}
	}
	return classes
}()

// nameEnd returns where the name at a place ends, and the classes of its bytes.
func nameEnd(buf []byte, at int) (end int, seen uint8) {
	for ; classes[buf[at]]&inName != 0; at++ {
		seen |= classes[buf[at]]
	}
	return at, seen
}

// sameName compares names of one length. Workbooks have millions of one letter.
func sameName(a, b []byte) bool { return a[0] == b[0] && (len(a) == 1 || string(a) == string(b)) }

func skipSpace(buf []byte, at int) int {
	for classes[buf[at]] == space {
		at++
	}
	return at
}

// startTag scans the start tag at a place.
func (s *Scanner) startTag(tag int) Token {
	buf := s.buf
	if classes[buf[tag+1]]&startsName == 0 {
		return s.unexpected(tag+1, `a "<" starts no tag (in text it is written &lt;)`)
	}
	at, seen := nameEnd(buf, tag+1)
	name := buf[tag+1 : at]
	s.attrCount = 0
	if buf[at] != '>' {
		at = s.attributes(at)
		if s.err != nil {
			return Done
		}
		if buf[at] == '/' && buf[at+1] == '>' {
			s.selfEnded = true
			at++
		} else if buf[at] != '>' {
			return s.unexpected(min(at+1, s.end), "a tag is not closed properly")
		}
	}
	if s.depth == 0 || s.depth == len(s.open) {
		if !s.admit(tag) {
			s.selfEnded = false
			return Done
		}
	}
	if s.defaults != nil {
		s.addDefaults(name)
	}
	e := &s.open[s.depth]
	e.name, e.local = name, 0
	if seen&colon != 0 {
		_, local := SplitName(name)
		e.local = len(name) - len(local)
	}
	s.depth++
	s.tag, s.pos = tag, at+1
	return Start
}

// admit judges an element that is outermost or too deep.
func (s *Scanner) admit(tag int) bool {
	if s.depth > 0 {
		s.fail(tag, table.ErrTooDeep)
	} else if s.rooted {
		s.malformed(tag, "a second root element follows the first")
	}
	s.rooted = true
	return s.err == nil
}

// attributes scans those of a tag, and returns the place after them.
func (s *Scanner) attributes(at int) int {
	buf := s.buf
	s.values = s.values[:0]
	for {
		start := skipSpace(buf, at)
		if classes[buf[start]]&startsName == 0 {
			return start
		}
		at, _ = nameEnd(buf, start+1)
		name := buf[start:at]
		if buf[at] == '=' && buf[at+1] == '"' {
			at += 2
		} else {
			at = s.openingQuote(at)
			if at >= s.end {
				return s.end
			}
		}
		quote, stops := buf[at-1], uint64(0)
		for start = at; stops == 0; at += bits.TrailingZeros64(stops) / 8 {
			stops = valueStops(binary.LittleEndian.Uint64(buf[at:at+8]), quote)
		}
		value := buf[start:at]
		if buf[at] != quote || len(value) > table.MaxCellBytes {
			value, at = s.awkwardValue(start)
			if at >= s.end {
				return s.end
			}
		}
		at++
		if s.attrCount == len(s.attrs) && !s.growAttrs(at) {
			return s.end
		}
		// Setting the fields one by one avoids a slow copy through the stack.
		attr := &s.attrs[s.attrCount]
		attr.Name, attr.Value = name, value
		s.attrCount++
	}
}

func (s *Scanner) growAttrs(at int) bool {
	if len(s.attrs) == table.MaxColumns {
		s.fail(at, table.ErrTooManyColumns)
		return false
	}
	s.attrs = append(s.attrs, Attr{})
	return true
}

// openingQuote returns where a value starts, given where its attribute's name ends.
func (s *Scanner) openingQuote(at int) int {
	at = skipSpace(s.buf, at)
	if s.buf[at] == '=' {
		at = skipSpace(s.buf, at+1)
		if s.buf[at] == '"' || s.buf[at] == '\'' {
			return at + 1
		}
	}
	s.unexpected(at, "an attribute has no quoted value")
	return s.end
}

// valueStops marks the first byte of a word that ends a value or needs attention.
func valueStops(word uint64, quote byte) uint64 {
	quotes := word ^ ones*uint64(quote)
	tags := word ^ ones*'<'
	references := word ^ ones*'&'
	return ((quotes - ones) | (tags - ones) | (references - ones) | (word - ones*' ')) &^ word & highs
}

// awkwardValue decodes an attribute's value, and returns where its closing quote is.
func (s *Scanner) awkwardValue(start int) ([]byte, int) {
	raw, _, closed := bytes.Cut(s.buf[start:s.end], s.buf[start-1:start])
	if n := bytes.IndexByte(raw, '<'); n >= 0 {
		s.malformed(start+n, `an attribute's value lacks its closing quote, or holds a "<"`)
	}
	if !closed || s.err != nil {
		return nil, s.end
	}
	from := len(s.values)
	s.values = s.decode(s.values, start, start+len(raw), true)
	if len(s.values)-from > table.MaxCellBytes {
		s.fail(start, table.ErrCellTooLarge)
	}
	if s.err != nil {
		return nil, s.end
	}
	return s.values[from:], start + len(raw)
}

// endTag scans the end tag at a place.
func (s *Scanner) endTag(tag int) Token {
	if s.depth == 0 {
		return s.malformed(tag, "an end tag closes nothing")
	}
	buf, name := s.buf, s.open[s.depth-1].name
	at := tag + 2 + len(name)
	if at >= s.end || buf[at] != '>' || !sameName(buf[tag+2:at], name) {
		end, _ := nameEnd(buf, tag+2)
		at = skipSpace(buf, end)
		if buf[at] != '>' {
			return s.unexpected(at, "a tag is not closed properly")
		}
		if found := buf[tag+2 : end]; !bytes.Equal(found, name) {
			return s.malformed(tag, "<%.80s> is closed by </%.80s>", name, found)
		}
	}
	s.depth--
	s.tag, s.pos = tag, at+1
	return End
}
