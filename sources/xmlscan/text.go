package xmlscan

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

// isMarkup reports whether "<" and c start something other than a tag.
func isMarkup(c byte) bool { return c == '!' || c == '?' }

// awkwardText gathers the text before the next tag, through references, CDATA
// and comments, and returns where the tag starts. If the window ends first, it
// returns the end, or one more if that is inside markup.
func (s *Scanner) awkwardText() int {
	s.decoded = s.decoded[:0]
	for at := s.pos; s.err == nil; {
		tag := s.nextTag(at)
		if s.depth == 0 {
			if stray := skipSpace(s.buf, at); stray < tag {
				s.malformed(stray, "there is text outside the root element")
			}
		} else if tag < s.end {
			s.decoded = s.decode(s.decoded, at, tag, false)
		}
		if len(s.decoded) > table.MaxCellBytes {
			s.fail(s.pos, table.ErrCellTooLarge)
		}
		if tag == s.end || !isMarkup(s.buf[tag+1]) {
			s.text = s.decoded
			if tag >= s.plainEnd {
				s.findPlainEnd(tag)
			}
			return tag
		}
		at = s.markup(tag)
		if at < 0 {
			break
		}
	}
	return s.end + 1
}

// markup passes the comment, processing instruction, CDATA section or DOCTYPE
// at a place. It returns the place after it, or -1 if it is not all there.
func (s *Scanner) markup(at int) int {
	rest := s.buf[at:s.end]
	length := asideLength(rest)
	switch {
	case length != 0:
	case hasPrefix(rest, "<![CDATA[") && s.depth > 0:
		length = enclosed(rest, "<![CDATA[", "]]>")
		if length > 0 {
			s.decoded = append(s.decoded, rest[len("<![CDATA["):length-len("]]>")]...)
		}
	case hasPrefix(rest, "<!DOCTYPE") && !s.rooted:
		length = s.doctype(at)
	case len(rest) >= len("<![CDATA[") || bytes.IndexByte(rest, '>') >= 0:
		s.malformed(at, `a "<!" starts nothing that is allowed here`)
	}
	if length <= 0 {
		return -1
	}
	return at + length
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

// enclosed returns the length of text up to and including its closer, or -1.
func enclosed(text []byte, opener, closer string) int {
	n := bytes.Index(text[len(opener):], []byte(closer))
	if n < 0 {
		return -1
	}
	return len(opener) + n + len(closer)
}

// asideLength measures the comment or processing instruction that starts text.
// It is 0 if none does, and -1 if it is unfinished.
func asideLength(text []byte) int {
	switch {
	case hasPrefix(text, "<!--"):
		return enclosed(text, "<!--", "-->")
	case hasPrefix(text, "<?"):
		return enclosed(text, "<?", "?>")
	}
	return 0
}

// decode appends a stretch of the window with its references replaced. In an
// attribute's value, XML makes a written tab or line end a space.
func (s *Scanner) decode(dst []byte, at, end int, attribute bool) []byte {
	for {
		plain, rest, found := bytes.Cut(s.buf[at:end], []byte{'&'})
		dst = append(dst, plain...)
		for i := len(dst) - len(plain); attribute && i < len(dst); i++ {
			if classes[dst[i]] == space {
				dst[i] = ' '
			}
		}
		if !found {
			return dst
		}
		at += len(plain)
		name, _, ended := bytes.Cut(rest, []byte{';'})
		r := reference(name)
		if !ended || r == 0 {
			s.badReference(at, name, ended)
			return dst
		}
		dst = utf8.AppendRune(dst, r)
		at += len("&;") + len(name)
	}
}

// reference returns the character that &name; stands for, or 0.
func reference(name []byte) rune {
	switch string(name) {
	case "amp":
		return '&'
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "quot":
		return '"'
	case "apos":
		return '\''
	}
	digits, numeric := bytes.CutPrefix(name, []byte{'#'})
	base := 10
	if hasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	if !numeric || err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	return rune(code)
}

func (s *Scanner) badReference(at int, name []byte, ended bool) {
	end, _ := nameEnd(s.buf, at+1)
	switch {
	case ended && hasPrefix(name, "#"):
		s.malformed(at, "&%.20s; is not a character", name)
	case ended && len(name) > 0 && end == at+1+len(name):
		const unknown = "the entity &%.80s; is not one of XML's own five, and DTDs are never expanded; " +
			"replace it with its text"
		s.fail(at, fmt.Errorf(unknown, name))
	default:
		s.malformed(at, `a "&" starts no reference (in text it is written &amp;)`)
	}
}
