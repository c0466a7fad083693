package jsonfeed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

var errEncoding = errors.New("the text is not valid UTF-8; name the file's encoding with --encoding")

// fault is an error at a place in the text.
type fault struct {
	at  int
	err error
}

func (f *fault) Error() string { return f.err.Error() }
func (f *fault) Unwrap() error { return f.err }

// scanner reads JSON from text that is all in memory. After a fault it stands
// at the end of the text, so every loop stops, and the first fault is kept.
type scanner struct {
	text  []byte
	at    int
	depth int
	// decoded holds strings that have escapes.
	decoded []byte
	extents map[int]extent // by where a value starts; may be nil
	err     error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = &fault{s.at, err}
	}
	s.at = len(s.text)
}

func (s *scanner) expected(what string) {
	rest := s.text[s.at:]
	found, size := utf8.DecodeRune(rest)
	switch {
	case len(rest) == 0:
		s.fail(fmt.Errorf("the JSON ends where %s should be; get a complete copy of the file", what))
	case found == 0 || found == utf8.RuneError && size == 1:
		s.fail(errEncoding)
	default:
		const malformed = "the JSON is malformed: %q stands where %s should be; get a complete, sound copy of the file"
		s.fail(fmt.Errorf(malformed, found, what))
	}
}

// peek passes white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; uint(s.at) < uint(len(s.text)); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// pass passes some bytes, and reports whether there were any and they came next.
func (s *scanner) pass(next []byte) bool {
	if len(next) == 0 || !bytes.HasPrefix(s.text[s.at:], next) {
		return false
	}
	s.at += len(next)
	return true
}

// ended reports whether only white space is left.
func (s *scanner) ended() bool { return s.peek() == 0 && s.at == len(s.text) }

// enter passes the bracket that opens an object or array, and reports whether anything is in it.
func (s *scanner) enter(closer byte) bool {
	s.depth++
	if s.depth > table.MaxNesting {
		s.fail(table.ErrTooDeep)
		return false
	}
	s.at++
	return s.peek() != closer || s.more(closer)
}

// more passes the comma or closing bracket after a value, and reports whether it was a comma.
func (s *scanner) more(closer byte) bool {
	switch s.peek() {
	case ',':
		s.at++
		return true
	case closer:
		s.at++
		s.depth--
	default:
		s.expected(`"," or "` + string(closer) + `"`)
	}
	return false
}

// name reads a member's name and its colon.
func (s *scanner) name() []byte {
	if s.peek() != '"' {
		s.expected("a name in double quotes")
		return nil
	}
	name := s.quoted()
	if s.peek() != ':' {
		s.expected(`":"`)
		return nil
	}
	s.at++
	return name
}

// scalar reads a value that starts with c and is no object or array.
func (s *scanner) scalar(c byte) ([]byte, table.Type) {
	switch c {
	case '"':
		return s.quoted(), table.TypeText
	case 't':
		return s.word("true"), table.TypeBool
	case 'f':
		return s.word("false"), table.TypeBool
	case 'n':
		s.word("null")
		return nil, table.Untyped
	}
	return s.number(), table.TypeNumber
}

func (s *scanner) word(word string) []byte {
	start := s.at
	end := min(s.at+len(word), len(s.text))
	if string(s.text[start:end]) != word {
		s.expected("a value")
		return nil
	}
	s.at = end
	return s.text[start:end]
}

func (s *scanner) number() []byte {
	start := s.at
	s.accept('-')
	if !s.accept('0') {
		s.digits("a value")
	}
	if s.accept('.') {
		s.digits("a digit")
	}
	if s.accept('e') || s.accept('E') {
		if !s.accept('+') {
			s.accept('-')
		}
		s.digits("a digit")
	}
	return s.text[start:s.at]
}

func (s *scanner) accept(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

func (s *scanner) digits(what string) {
	text, at := s.text, s.at
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	if at == s.at {
		s.expected(what)
		return
	}
	s.at = at
}

// quoted reads a string. Most are ASCII without escapes, and are found eight bytes at a time.
func (s *scanner) quoted() []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	text, start := s.text, s.at+1
	at := start
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		stops := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ') | word) & highs
		if stops != 0 {
			at += bits.TrailingZeros64(stops) / 8
			if text[at] == '"' {
				s.at = at + 1
				return text[start:at]
			}
			break
		}
	}
	s.at = at
	return s.awkwardString(start)
}

// awkwardString finishes a string that began at start.
func (s *scanner) awkwardString(start int) []byte {
	from := len(s.decoded)
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == '"':
			last := s.text[start:s.at]
			s.at++
			if len(s.decoded) == from {
				return last
			}
			s.decoded = append(s.decoded, last...)
			return s.decoded[from:]
		case c == '\\':
			s.decoded = append(s.decoded, s.text[start:s.at]...)
			s.decoded = utf8.AppendRune(s.decoded, s.escape())
			start = s.at
		case c < ' ':
			s.expected("a closing quote")
		case c < utf8.RuneSelf:
			s.at++
		default:
			if _, size := utf8.DecodeRune(s.text[s.at:]); size > 1 {
				s.at += size
			} else {
				s.fail(errEncoding)
			}
		}
	}
	s.expected("a closing quote")
	return nil
}

// escape reads a backslash and what follows it.
func (s *scanner) escape() rune {
	const written, meant = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	r := s.code()
	if r < 0 {
		s.at++
		for i := range len(written) {
			if s.accept(written[i]) {
				return rune(meant[i])
			}
		}
		s.expected("an escape")
	}
	if utf16.IsSurrogate(r) {
		// Half a pair is refused, since replacing it would make unequal strings equal.
		r = utf16.DecodeRune(r, s.code())
		if r == utf8.RuneError {
			s.fail(errors.New(`a \u escape gives only half of a character; repair the text where it was cut`))
		}
	}
	return r
}

// code reads an escape of the form \u0041, or returns -1.
func (s *scanner) code() rune {
	const length = len(`\u0041`)
	rest := s.text[s.at:]
	if len(rest) < length || rest[0] != '\\' || rest[1] != 'u' {
		return -1
	}
	code, err := strconv.ParseUint(string(rest[2:length]), 16, 16)
	if err != nil {
		return -1
	}
	s.at += length
	return rune(code)
}
