package statement

import (
	"bytes"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

// ofxTag is a tag and the text between it and the next. The text before the first has no name.
type ofxTag struct {
	name string
	line int
	// closes is set for </A>, and empty for <A/>.
	closes, empty bool
	attributes    string
	text          string
}

// ofxScanner reads OFX's SGML and its XML alike, since files that claim the one often have
// the habits of the other. A < or an & that starts no markup is text, as banks rarely escape them.
type ofxScanner struct {
	text *cursor
	// names holds each name once.
	names map[string]string
	// between collects the text after a tag.
	between []byte
}

// longestTag bounds the look ahead from each <.
const (
	longestName = 64
	longestTag  = 1024
)

var ofxEntity = words.Pattern(`&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);`)

// eachTag visits the tags of a text.
func eachTag(text *cursor, visit func(*ofxTag) error) error {
	s := &ofxScanner{text: text, names: map[string]string{}}
	text.line = 1
	for tag := (&ofxTag{line: 1}); ; {
		next, length, err := s.toNextTag()
		if err != nil {
			return err
		}
		if !utf8.Valid(s.between) {
			return onLine(tag.line, input.ErrNotUTF8)
		}
		tag.text = string(bytes.TrimSpace(s.between))
		if err := visit(tag); err != nil {
			return onLine(tag.line, err)
		}
		if length == 0 {
			return nil
		}
		*tag = next
		if err := s.pass(length); err != nil {
			return err
		}
	}
}

func (s *ofxScanner) pass(n int) error {
	s.text.line += bytes.Count(s.text.rest()[:n], []byte("\n"))
	return s.text.pass(n)
}

// toNextTag collects the text up to a tag, and returns that with its length, which is 0 at the end.
func (s *ofxScanner) toNextTag() (tag ofxTag, length int, err error) {
	s.between = s.between[:0]
	for err == nil && !s.text.done() {
		if len(s.between) > table.MaxCellBytes {
			return tag, 0, table.ErrCellTooLarge
		}
		rest := s.text.rest()
		switch {
		case rest[0] != '<':
			err = s.characters(rest)
		case bytes.HasPrefix(rest, []byte("<![CDATA[")):
			err = s.section("<![CDATA[", "]]>", true)
		case bytes.HasPrefix(rest, []byte("<!--")):
			err = s.section("<!--", "-->", false)
		case bytes.HasPrefix(rest, []byte("<?OFX")): // the header of the XML form
			err = s.section("<?OFX", "?>", true)
		case bytes.HasPrefix(rest, []byte("<?xml")):
			err = s.section("<?xml", "?>", false)
		default:
			if tag, length = s.tagAt(rest); length > 0 {
				return tag, length, nil
			}
			s.between = append(s.between, '<')
			err = s.pass(1)
		}
	}
	return tag, 0, err
}

func (s *ofxScanner) characters(rest []byte) error {
	text, _, _ := bytes.Cut(rest, []byte("<"))
	if len(text) > table.MaxCellBytes {
		return table.ErrCellTooLarge
	}
	length := len(text)
	if bytes.IndexByte(text, '&') >= 0 {
		text = ofxEntity().ReplaceAllFunc(text, func(entity []byte) []byte {
			return []byte(html.UnescapeString(string(entity)))
		})
	}
	s.between = append(s.between, text...)
	return s.pass(length)
}

// section passes something between two marks, which may be text.
func (s *ofxScanner) section(start, end string, isText bool) error {
	inside, _, found := bytes.Cut(s.text.rest()[len(start):], []byte(end))
	switch {
	case !found:
		return cutShort(start + " has no " + end)
	case isText && len(inside) > table.MaxCellBytes:
		return table.ErrCellTooLarge
	case isText:
		s.between = append(s.between, inside...)
	}
	return s.pass(len(start) + len(inside) + len(end))
}

// tagAt reads the tag that a text starts with. Its length is 0 if there is none.
func (s *ofxScanner) tagAt(text []byte) (tag ofxTag, length int) {
	end := 1 + bytes.IndexAny(text[1:min(len(text), longestTag)], "<>")
	if text[end] != '>' {
		return tag, 0
	}
	inside := text[1:end]
	inside, tag.closes = bytes.CutPrefix(inside, []byte("/"))
	inside, tag.empty = bytes.CutSuffix(inside, []byte("/"))
	n := 0
	for n < len(inside) && isNameByte(inside[n], n == 0) {
		n++
	}
	attributes := bytes.TrimSpace(inside[n:])
	hasAttributes := !tag.closes && bytes.Contains(attributes, []byte(`="`)) && inside[n] <= ' ' && utf8.Valid(attributes)
	if n == 0 || n > longestName || len(attributes) > 0 && !hasAttributes {
		return tag, 0
	}
	tag.name, tag.attributes, tag.line = s.nameOf(inside[:n]), string(attributes), s.text.line
	return tag, end + 1
}

func isNameByte(c byte, first bool) bool {
	letter := c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z'
	return letter || !first && (c >= '0' && c <= '9' || c == '.' || c == '_' || c == '-' || c == ':')
}

// nameOf returns a name in capitals, as SGML ignores case.
func (s *ofxScanner) nameOf(written []byte) string {
	name, known := s.names[string(written)]
	if !known {
		name = strings.ToUpper(string(written))
		if len(s.names) < table.MaxColumns {
			s.names[string(written)] = name
		}
	}
	return name
}
