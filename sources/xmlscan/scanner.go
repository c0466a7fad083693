// Package xmlscan reads XML as a stream of tags, without allocating.
//
// It refuses a document whose structure is broken, and never fetches a DTD or
// expands an entity. It lets through faults that leave the meaning clear, such as
// a control character in text, because real feeds have them.
package xmlscan

import (
	"bytes"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
)

// Token is what Next found.
type Token uint8

// An empty element such as <a/> gives a Start and then an End.
const (
	Done Token = iota // the end of the document, or an error
	Start
	End

	// short means that the window ends before the tag does.
	short
)

// Attr is an attribute. Its name includes any prefix.
type Attr struct {
	Name, Value []byte
}

// Scanner reads one document. The bytes that it returns are valid until it is
// next advanced.
type Scanner struct {
	window

	tag       int // where the current tag starts
	text      []byte
	attrs     []Attr
	attrCount int
	// Text and attribute values that differ from how they are written are kept here.
	decoded, values []byte
	// defaults are the attributes that the document's own DTD gives to elements.
	defaults map[string][]Attr

	depth     int
	open      [table.MaxNesting]element
	kept      [table.MaxNesting][]byte // names of open elements that have left the window
	selfEnded bool                     // the current tag was <a/>, and its End is due
	rooted    bool
	err       error
}

// element is the name of an open element.
type element struct {
	name  []byte
	local int // where the name starts after its prefix
}

// New returns a scanner of UTF-8 text.
func New(r io.Reader) *Scanner { return newSized(r, windowSize) }

func newSized(r io.Reader, size int) *Scanner {
	return &Scanner{window: window{source: r, buf: make([]byte, size+padding), line: 1}}
}

// Next advances to the next tag. After Done, call Err.
func (s *Scanner) Next() Token {
	if s.selfEnded {
		s.selfEnded, s.text = false, nil
		s.depth--
		return End
	}
	for {
		// Most text is plain, and stands between two tags of the root's content.
		buf, at := s.buf, s.pos
		if buf[at] != '<' {
			at = s.nextTag(at)
		}
		s.text = buf[s.pos:at]
		if at >= s.plainEnd || isMarkup(buf[at+1]) || s.depth == 0 {
			at = s.awkwardText()
		}
		token := short
		switch {
		case s.err != nil:
			return Done
		case at >= s.end:
		case buf[at+1] == '/':
			token = s.endTag(at)
		default:
			token = s.startTag(at)
		}
		if token != short {
			return token
		}
		if !s.more() {
			return Done
		}
	}
}

// more moves the window on, and reports whether there is more to scan.
func (s *Scanner) more() bool {
	switch {
	case s.stopped == nil:
		for i := range s.open[:s.depth] {
			s.kept[i] = append(s.kept[i][:0], s.open[i].name...)
			s.open[i].name = s.kept[i]
		}
		s.slide()
		s.tag = 0
		return true
	case s.stopped != io.EOF: //nolint:errorlint // Readers return io.EOF itself.
		s.fail(s.end, s.stopped)
	case s.depth > 0:
		s.malformed(s.end, "it ends before <%s> is closed", s.open[s.depth-1].name)
	case !s.rooted:
		s.malformed(s.end, "it has no complete element")
	case s.awkwardText() != s.end:
		s.malformed(s.end, "it ends inside a tag or comment")
	}
	return false
}

// Name returns the name of the element just started, without its prefix.
func (s *Scanner) Name() []byte {
	e := &s.open[s.depth-1]
	return e.name[e.local:]
}

// FullName returns the name of the element just started, with any prefix.
func (s *Scanner) FullName() []byte { return s.open[s.depth-1].name }

// Attrs returns the attributes of the element just started.
func (s *Scanner) Attrs() []Attr { return s.attrs[:s.attrCount] }

// Attr returns the value of the attribute with the given local name, or nil.
func (s *Scanner) Attr(name string) []byte {
	for _, attr := range s.Attrs() {
		if prefix, local := SplitName(attr.Name); string(local) == name && string(prefix) != "xmlns" {
			return attr.Value
		}
	}
	return nil
}

// SplitName divides a name such as xsi:nil at its colon.
func SplitName(name []byte) (prefix, local []byte) {
	if colon := bytes.IndexByte(name, ':'); colon > 0 && colon < len(name)-1 {
		return name[:colon], name[colon+1:]
	}
	return nil, name
}

// Text returns the character data between the previous tag and this one.
func (s *Scanner) Text() []byte { return s.text }

// Depth is the number of open elements.
func (s *Scanner) Depth() int { return s.depth }

// Leave advances until no more than depth elements are open.
func (s *Scanner) Leave(depth int) {
	for s.depth > depth && s.err == nil {
		s.Next()
	}
}

// Line returns the line on which the current tag starts.
func (s *Scanner) Line() int { return s.lineAt(s.tag) }

// Err returns the *Error that stopped the scanner, if one did.
func (s *Scanner) Err() error { return s.err }
