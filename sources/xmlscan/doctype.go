package xmlscan

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

var errHiddenDefaults = errors.New("the DTD may give attributes defaults through an entity, " +
	"and entities are never expanded; write the defaults out, as xmllint --noent --dtdattr --dropdtd does")

// doctypeLength measures a DOCTYPE, or returns -1. It also returns where each
// declaration in it starts and ends.
func doctypeLength(text []byte) (length int, declarations [][2]int) {
	depth, start := 0, 0
	for at := 0; at < len(text); {
		length := 1
		switch c := text[at]; c {
		case '"', '\'':
			length = enclosed(text[at:], string(c), string(c))
		case '<':
			length = asideLength(text[at:])
			if length == 0 {
				length = 1
				start = at
				depth++
			}
		case '>':
			depth--
			if depth == 0 {
				return at + 1, declarations
			}
			declarations = append(declarations, [2]int{start, at})
		}
		if length < 0 {
			break
		}
		at += length
	}
	return -1, nil
}

// doctype reads the defaults of attributes from the DOCTYPE at a place, and returns its length.
func (s *Scanner) doctype(at int) int {
	length, declarations := doctypeLength(s.buf[at:s.end])
	declared := map[[2]string]bool{}
	s.defaults = nil
	for _, d := range declarations {
		start, end := at+d[0], at+d[1]
		switch text := s.buf[start:end]; {
		case hasPrefix(text, "<!ATTLIST"):
			s.attributeList(start+len("<!ATTLIST"), end, declared)
		case hasPrefix(text, "<!ENTITY") && bytes.Contains(text, []byte("ATTLIST")):
			s.fail(start, errHiddenDefaults)
		}
	}
	return length
}

// attributeDeclaration matches an attribute's name, its type, and its default with the quotes.
var attributeDeclaration = words.Pattern(
	`^\s+([^\s%]+)\s+(?:[A-Z]*\s*\([^)]*\)|[A-Z]+)\s*(?:#REQUIRED|#IMPLIED|(?:#FIXED\s+)?("[^"]*"|'[^']*'))`,
)

// attributeList reads what follows <!ATTLIST. An attribute's first declaration is the one that holds.
func (s *Scanner) attributeList(at, end int, declared map[[2]string]bool) {
	start := skipSpace(s.buf, at)
	at, _ = nameEnd(s.buf, start)
	element := string(s.buf[start:at])
	for skipSpace(s.buf, at) < end && s.err == nil {
		match := attributeDeclaration().FindSubmatchIndex(s.buf[at:end])
		if match == nil {
			s.badAttributeList(at, end)
			return
		}
		name := string(s.buf[at+match[2] : at+match[3]])
		if key := [2]string{element, name}; !declared[key] {
			declared[key] = true
			if match[4] >= 0 {
				s.setDefault(element, name, at+match[4]+1, at+match[5]-1)
			}
		}
		at += match[1]
	}
}

func (s *Scanner) badAttributeList(at, end int) {
	if strings.Contains(string(s.buf[at:end]), "%") {
		s.fail(at, errHiddenDefaults)
	} else {
		s.malformed(at, "an ATTLIST of its DTD cannot be read")
	}
}

func (s *Scanner) setDefault(element, name string, start, end int) {
	const most = 100 // each is added to every such element
	if s.defaults == nil {
		s.defaults = map[string][]Attr{}
	}
	if len(s.defaults[element]) == most || end-start > table.BlockSize {
		s.fail(start, errors.New("the DTD gives an element too much by default; write the defaults out"))
	}
	s.defaults[element] = append(s.defaults[element], Attr{[]byte(name), s.decode(nil, start, end, true)})
}

// addDefaults gives the element just scanned the attributes that it leaves to the DTD.
func (s *Scanner) addDefaults(element []byte) {
	written := s.attrs[:s.attrCount]
	for _, attr := range s.defaults[string(element)] {
		if slices.ContainsFunc(written, func(other Attr) bool { return bytes.Equal(other.Name, attr.Name) }) {
			continue
		}
		if s.attrCount == len(s.attrs) {
			s.attrs = append(s.attrs, Attr{})
		}
		s.attrs[s.attrCount] = attr
		s.attrCount++
	}
}
